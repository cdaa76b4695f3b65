// One step of a resident run.
#pragma once

#include <functional>

#include "run/stepper.h"

namespace gale {

class VerletStep : protected LAMMPS_NS::Pointers {
 public:
  VerletStep(LAMMPS_NS::LAMMPS *lmp, Stepper &stepper) : Pointers(lmp), stepper_(stepper) {}

  // `goes_on` tells whether another step will follow.
  void take(int eflag, int vflag, const std::function<bool()> &goes_on);

 private:
  bool next_step_only_queues(std::initializer_list<Hook> hooks);
  void finish_as_planned(const std::function<bool()> &goes_on);

  Stepper &stepper_;
  Instance &instance_ = instance_of(lmp);
  bool opened_ = false;  // the next step, by its initial_integrate
};

}  // namespace gale
