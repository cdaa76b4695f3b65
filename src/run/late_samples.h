// Lets averages sample a step while the device is at the next one, so that it need not stand still.
//
// That serves those that read only energies, pressures and plain temperatures, on the steps when
// they write nothing. The device keeps these results, and the fixes' own code is then called as if
// the step were still on.
#pragma once

#include <vector>

#include "plan/plan.h"
#include "resident/residence.h"

namespace gale {

class LateSamples : protected LAMMPS_NS::Pointers {
 public:
  LateSamples(LAMMPS_NS::LAMMPS *lmp, Residence &residence)
      : Pointers(lmp), residence_(residence) {}

  bool suits(const Task &task) const;  // that is due
  // In place of their end_of_step(). Until take(), fixes may only queue work.
  void put_off(const std::vector<const Task *> &tasks);
  void take();
  // Whether one that waits is going to sample the next step too, which it does not show yet.
  bool go_on_at_once() const;

 private:
  Residence &residence_;
  std::vector<const Task *> waiting_;
  LAMMPS_NS::bigint step_ = 0, last_energy_ = 0, last_virial_ = 0;
};

}  // namespace gale
