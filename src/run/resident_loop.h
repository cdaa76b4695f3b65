// A run style or minimizer that can keep the atoms on the device, and owns them while it does.
#pragma once

#include <algorithm>
#include <memory>

#include "integrate.h"
#include "min.h"
#include "pair/driver.h"
#include "resident/residence.h"
#include "update.h"

namespace gale {

class ResidentLoop : public DeviceLoop {
 protected:
  // Whether the pair style or a sub-style is GALE's, wherever it is going to run.
  static bool has_own_pair(LAMMPS_NS::LAMMPS *lmp) {
    return !PairDriver::all_of(lmp->force->pair).empty();
  }

  // A run and a minimization never need their systems at once, and each takes much memory.
  static void release_systems(LAMMPS_NS::LAMMPS *lmp) {
    for (auto *loop : {dynamic_cast<ResidentLoop *>(lmp->update->integrate),
                       dynamic_cast<ResidentLoop *>(lmp->update->minimize)}) {
      if (loop != nullptr) loop->residence_.reset();
    }
  }

  ResidentSystem &system() const { return residence_->system(); }

  // It outlasts the steps: `run ... pre no` goes on with it, and the pair style's per-atom
  // quantities are read from it.
  std::unique_ptr<Residence> residence_;
};

}  // namespace gale
