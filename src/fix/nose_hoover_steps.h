// The two halves of a Nose-Hoover step, with the chains and the barostat on the device.
#pragma once

#include "fix/thermometer.h"
#include "fix_nh.h"
#include "resident/arrays.h"

namespace gale {

class NoseHooverSteps : public Regulated {
 public:
  NoseHooverSteps(LAMMPS_NS::LAMMPS *lmp, LAMMPS_NS::FixNH &fix, bool turns)
      : lmp_(lmp), fix_(fix), turns_(turns), thermometer_(lmp) {}

  bool serve(ResidentSystem &system);
  // These do nothing, and return false, where the stock hook has to.
  bool open(ResidentSystem &system);
  bool close(ResidentSystem &system);

  RegulatorState state() const override;
  void adopt(const Regulator &regulator) override;

 private:
  bool has_whole_virial() const;
  bool is_isotropic() const;

  void cool_atoms(ResidentSystem &system, Regulation::Outcome outcome);
  void cool_box(ResidentSystem &system);
  void push_box(ResidentSystem &system);
  void move_box(ResidentSystem &system);
  void adopt_box(const Box &box);

  LAMMPS_NS::LAMMPS *lmp_;
  LAMMPS_NS::FixNH &fix_;
  bool turns_;  // ellipsoids
  Thermometer thermometer_;
  Revision judged_;
  bool opening_ = false;  // a step, which the device has yet to count
  bool serves_ = false, box_has_moved_ = false;
};

}  // namespace gale
