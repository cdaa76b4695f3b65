// The thermostats and barostats that the device carries on, and the way of their numbers back.
#pragma once

#include <map>
#include <vector>

#include "interface/regulator.h"

namespace gale {

class Residence;

// The stock members of such a fix are current only after Regulators::hear().
class Regulated {
 public:
  virtual ~Regulated() noexcept(false) {}
  virtual RegulatorState state() const = 0;  // of its members
  virtual void adopt(const Regulator &regulator) = 0;
};

class Regulators {
 public:
  explicit Regulators(Residence &residence) : residence_(residence) {}

  // For a regulation that is about to be queued. It sends the fix's state, if the host has changed
  // that.
  void expect(const Regulation &regulation);
  bool knows(const Regulated &fix) const { return heard_.count(&fix) > 0; }
  void forget(Regulated &fix);  // which goes on by its stock code

  void hear(Regulated &fix);
  void hear_all();
  // After a barostat's step or a minimizer's decision, this comes before anything on the host looks
  // at the box.
  void await_box();
  bool box_is_unheard() const { return box_mover_ != nullptr; }

  // Whether a barostat reads the virial on the device.
  bool need_virial() const { return need_virial_; }
  void ask_for_virial() { need_virial_ = true; }

 private:
  Residence &residence_;
  std::map<const Regulated *, RegulatorState> heard_;
  std::vector<Regulated *> unheard_;  // in an order that all ranks share
  Regulated *box_mover_ = nullptr;
  bool need_virial_ = false;
};

}  // namespace gale
