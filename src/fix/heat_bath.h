// The Langevin bath of a fix.
#pragma once

#include <cmath>
#include <utility>

#include "force.h"
#include "interface/langevin.h"
#include "resident/noise_stream.h"

namespace gale {

class HeatBath : public NoiseStream {
 public:
  // That of the present step, which may have come `again`.
  LangevinBath at(LAMMPS_NS::LAMMPS *lmp, bool again, std::uint32_t seed, double temperature,
                  double period, double spin_scale) {
    const LAMMPS_NS::Force &units = *lmp->force;
    // A uniform deviate has the variance 1/12, hence 24 where the theorem has 2.
    const double variance =
        24 * units.boltz * temperature / (period * lmp->update->dt * units.mvv2e);
    return {lmp->update->ntimestep,
            seed,
            stream(lmp, again),
            1 / (period * units.ftm2v),
            std::sqrt(variance) / units.ftm2v,
            spin_scale};
  }

  // For a fix that draws once in each step, and not at set-up.
  LangevinBath for_next_step(LAMMPS_NS::LAMMPS *lmp, int seed, double temperature, double period) {
    const LAMMPS_NS::bigint step = lmp->update->ntimestep;
    return at(lmp, step <= std::exchange(last_step_, step), seed, temperature, period, 0);
  }

 private:
  LAMMPS_NS::bigint last_step_ = -1;
};

}  // namespace gale
