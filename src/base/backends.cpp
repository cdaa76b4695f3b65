#include "base/backends.h"

#include "base/gpu_map.h"
#include "base/modules.h"
#include "universe.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

Backend &load(const std::string &file) {
  return *reinterpret_cast<BackendEntry *>(open_sibling(file, backend_entry))();
}

PlaceOnNode place_on_node(LAMMPS *lmp) {
  PlaceOnNode place{0, 1, lmp->universe->root_proc[lmp->universe->iworld]};
#ifndef MPI_STUBS
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(lmp->world, MPI_COMM_TYPE_SHARED, lmp->comm->me, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &place.rank);
  MPI_Comm_size(node, &place.ranks);
  MPI_Comm_free(&node);
#endif
  return place;
}

// The text of the first rank that has one.
std::string first_complaint(LAMMPS *lmp, std::string text) {
  const int ranks = lmp->comm->nprocs;
  int mine = text.empty() ? ranks : lmp->comm->me;
  int first = 0;
  MPI_Allreduce(&mine, &first, 1, MPI_INT, MPI_MIN, lmp->world);
  if (first == ranks) return {};
  int length = static_cast<int>(text.size());
  MPI_Bcast(&length, 1, MPI_INT, first, lmp->world);
  text.resize(length);
  MPI_Bcast(text.data(), length, MPI_CHAR, first, lmp->world);
  return first > 0 ? fmt::format("on rank {}, {}", first, text) : text;
}

}  // namespace

Backend &backend(Device device) {
  if (device == Device::host) {
    static Backend &host = load("libgale_host.so");
    return host;
  }
#ifdef GALE_HAS_CUDA
  static Backend &cuda = load("libgale_cuda.so");
  return cuda;
#else
  throw std::runtime_error("this GALE was built without nvcc, and has no CUDA back end");
#endif
}

int gpu_of_this_rank(LAMMPS *lmp) {
  const PlaceOnNode place = place_on_node(lmp);
  Backend &cuda = backend(Device::cuda);
  const std::vector<int> &chosen = settings_of(lmp).gpus;
  if (chosen.empty() && cuda.opened_device() >= 0) return cuda.opened_device();
  return gpu_for_rank(place, static_cast<int>(cuda.devices().size()), chosen);
}

std::string open_gpus(LAMMPS *lmp) {
  std::string complaint;
  try {
    const int gpu = gpu_of_this_rank(lmp);
    backend(Device::cuda).open(gpu);
  } catch (const std::exception &failure) {
    complaint = failure.what();
  }
  return first_complaint(lmp, complaint);
}

}  // namespace gale
