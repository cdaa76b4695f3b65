// Finding the back ends, and a GPU for each rank.
#pragma once

#include <exception>
#include <new>
#include <string>

#include "atom.h"
#include "base/instance.h"
#include "comm.h"
#include "error.h"
#include "exceptions.h"
#include "interface/backend.h"
#include "lammps.h"
#include "update.h"

namespace gale {

// Loads the module on first use, and throws if it cannot.
Backend &backend(Device device);

// This rank's GPU. Collective; throws if there is none.
int gpu_of_this_rank(LAMMPS_NS::LAMMPS *lmp);

// Gives every rank a GPU, which only the first of those that share it opens. Collective; returns
// why that failed, the same on all, or nothing.
std::string open_gpus(LAMMPS_NS::LAMMPS *lmp);

// This rank's seat, or null if `module` is not that of a GPU.
const GpuSeat *seat_in(LAMMPS_NS::LAMMPS *lmp, const Backend &module);

// Where this rank computes the forces of the host's atoms, in place of `module`. One that shares
// the GPU of another opens it only `for_steps`, and if that fails or is not so takes the host back
// end.
Backend &backend_for_own_atoms(LAMMPS_NS::LAMMPS *lmp, Backend &module, bool for_steps);

// Runs `work`, and turns a failure of the engine into a LAMMPS error that ends every rank.
template <class Work>
auto guarded(LAMMPS_NS::LAMMPS *lmp, const Work &work) -> decltype(work()) {
  try {
    return work();
  } catch (const LAMMPS_NS::LAMMPSException &) {
    throw;
  } catch (const std::bad_alloc &) {
    lmp->error->one(FLERR,
                    "GALE, rank {}, step {}: out of host memory, with {} atoms and ghosts of {} "
                    "types (tables grow as the square of that). Use fewer of either, more memory, "
                    "or 'gale device stock'",
                    lmp->comm->me, lmp->update->ntimestep, lmp->atom->nlocal + lmp->atom->nghost,
                    lmp->atom->ntypes);
  } catch (const std::exception &failure) {
    lmp->error->one(FLERR, "GALE, rank {}, step {}: {}", lmp->comm->me, lmp->update->ntimestep,
                    failure.what());
  }
}

}  // namespace gale
