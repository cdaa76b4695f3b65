// The random numbers of a style. It chooses its streams so that no noise is used twice.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <random>

#include "atom.h"
#include "base/instance.h"
#include "domain.h"
#include "update.h"

namespace gale {

// Within one LAMMPS a count tells the streams apart. A later one, that goes on from a restart or a
// data file, starts from another step or from other velocities.
class NoiseStream {
 public:
  // For init(). Only the signs of a few velocities count, which rounding and ranks leave the same.
  void look_at_atoms(LAMMPS_NS::LAMMPS *lmp) {
    const LAMMPS_NS::Atom &atom = *lmp->atom;
    const double at_rest = 1e-12 * lmp->domain->xprd / lmp->update->dt;
    int signs = 0;
    const LAMMPS_NS::bigint stride = std::max<LAMMPS_NS::bigint>(atom.natoms / bits, 1);
    for (int i = 0; atom.tag_enable != 0 && i < atom.nlocal; ++i) {
      const LAMMPS_NS::bigint place = atom.tag[i] - 1;
      if (place % stride == 0 && place / stride < bits && atom.v[i][0] > at_rest)
        signs += 1 << place / stride;
    }
    MPI_Allreduce(MPI_IN_PLACE, &signs, 1, MPI_INT, MPI_SUM, lmp->world);
    signs_ = signs;
  }

  // That of the present step, which may have come `again`.
  std::uint32_t stream(LAMMPS_NS::LAMMPS *lmp, bool again) {
    if (stream_ && !again) return *stream_;
    const auto step = static_cast<std::uint64_t>(lmp->update->ntimestep);
    std::seed_seq mixer{std::uint64_t{instance_of(lmp).noise_streams++}, std::uint64_t{signs_},
                        step, step >> 32};
    std::uint32_t stream = 0;
    mixer.generate(&stream, &stream + 1);
    return stream_.emplace(stream);
  }

 private:
  static constexpr int bits = 31;

  std::uint32_t signs_ = 0;
  std::optional<std::uint32_t> stream_;
};

}  // namespace gale
