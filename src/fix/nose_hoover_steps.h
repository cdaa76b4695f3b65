// The two halves of a Nose-Hoover step, with the chains and the barostat on the device.
#pragma once

#include "fix/thermometer.h"
#include "fix_nh.h"
#include "resident/arrays.h"

namespace gale {

class NoseHooverSteps : public Regulated {
 public:
  // A `plain` fix moves its atoms by operations alone.
  NoseHooverSteps(LAMMPS_NS::LAMMPS *lmp, LAMMPS_NS::FixNH &fix, bool plain)
      : lmp_(lmp), fix_(fix), plain_(plain), thermometer_(lmp) {}

  bool serve(ResidentSystem &system);
  // These do nothing, and return false, where the stock hook has to.
  bool open(ResidentSystem &system);
  bool close(ResidentSystem &system);
  bool only_push() const { return only_push_; }                  // as serve() has found
  Factor factor() const { return {fix_.factor_eta, outcome_}; }  // for nh_v_temp()

  RegulatorState state() const override;
  void adopt(const Regulator &regulator) override;

 private:
  bool is_isotropic() const;

  void cool_atoms(ResidentSystem &system, Regulation::Outcome outcome);
  void cool_box(ResidentSystem &system);
  void push_box(ResidentSystem &system);
  void move_box(ResidentSystem &system);
  void adopt_box(const Box &box);

  LAMMPS_NS::LAMMPS *lmp_;
  LAMMPS_NS::FixNH &fix_;
  bool plain_;
  int outcome_ = Factor::known;
  Thermometer thermometer_;
  Revision judged_;
  bool opening_ = false;  // a step, which the device has yet to count
  bool serves_ = false, only_push_ = false, box_has_moved_ = false;
};

}  // namespace gale
