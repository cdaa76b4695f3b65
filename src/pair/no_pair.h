// What takes the pair style's place on an engine under `pair_style none` or `zero`: a term that
// lists no pairs, and so just clears the forces.
#pragma once

#include <string>
#include <utility>

#include "pair/placement.h"
#include "pointers.h"
#include "resident/device_style.h"
#include "stock/data.h"

namespace gale {

class NoPair : protected LAMMPS_NS::Pointers, public DevicePair {
 public:
  using Pointers::Pointers;
  static NoPair &of(LAMMPS_NS::LAMMPS *lmp);

  // While `run` or `minimize` takes steps without pair forces. Other commands leave them to stock.
  bool asked = false;
  // A command of `run ... every` may have brought a pair style meanwhile.
  bool wanted() const;

  static constexpr const char *not_set_up = "the last set-up was not for the device";

  // At each init() of GALE's loops, which comes before that of the fixes.
  void choose();
  // True once after a choice that was wanted.
  bool take_new_choice() { return std::exchange(new_choice_, false); }
  void leave_to_stock(const std::string &reason) { placement_ = {Device::stock, reason}; }
  const Placement &placement() const { return placement_; }

  bool on_engine() const override { return placement_.device != Device::stock; }
  Backend &module() const override { return module_for(lmp, placement_.device); }
  std::int64_t serial() const override { return serial_; }
  PairSpec spec() override;
  ListRules list_rules() const override;
  Request begin_evaluation(int eflag, int vflag) override { return request_for(lmp, eflag, vflag); }
  void begin_tally(int eflag, int vflag) override;
  void publish(const Totals &totals) override;

 private:
  Placement placement_{Device::stock, not_set_up};
  std::int64_t serial_ = 0;
  bool new_choice_ = false;
};

}  // namespace gale
