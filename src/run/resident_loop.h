// A run style or minimizer that can keep the atoms on the device, and owns them while it does.
#pragma once

#include <algorithm>
#include <memory>

#include "compute/temperature.h"
#include "force.h"
#include "integrate.h"
#include "min.h"
#include "pair/driver.h"
#include "pair/no_pair.h"
#include "resident/residence.h"
#include "update.h"

namespace gale {

class ResidentLoop : public DeviceLoop {
 protected:
  // Ahead of the stock class's init().
  static void begin_init(LAMMPS_NS::LAMMPS *lmp) {
    release_systems(lmp);
    NoPair &no_pair = NoPair::of(lmp);
    no_pair.choose();
    // A pair style of GALE's has yet to choose where it runs.
    if (no_pair.on_engine() || !PairDriver::all_of(lmp->force->pair).empty())
      move_temperature_to_gale(lmp, "thermo_temp");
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
