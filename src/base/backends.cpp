#include "base/backends.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <utility>

#include "base/gpu_map.h"
#include "base/modules.h"
#include "base/node.h"
#include "universe.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

Backend &load(const std::string &file) {
  return *reinterpret_cast<BackendEntry *>(open_sibling(file, backend_entry))();
}

// This rank's number among all on its node, and their count, as the MPI launcher has told them.
std::pair<int, int> as_launched() {
  for (const auto &[rank, ranks] :
       {std::pair{"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
        {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
        {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
        {"PMI_LOCAL_RANK", "PMI_LOCAL_SIZE"},
        {"SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE"}}) {
    const char *number = std::getenv(rank);
    const char *count = std::getenv(ranks);
    if (number != nullptr && count != nullptr)
      return {std::strtol(number, nullptr, 10), std::strtol(count, nullptr, 10)};
  }
  return {0, 0};
}

// The identities of the visible GPUs. Throws if there are none.
const std::vector<std::size_t> &visible_gpus() {
  static const std::vector<std::size_t> all = [] {
    Backend &cuda = backend(Device::cuda);
    std::vector<std::size_t> found(cuda.devices().size());
    for (std::size_t gpu = 0; gpu < found.size(); ++gpu)
      found[gpu] = std::hash<std::string>()(cuda.device_identity(static_cast<int>(gpu)));
    return found;
  }();
  return all;
}

int choose_gpu(LAMMPS *lmp, const Node &node) {
  const std::vector<int> &chosen = settings_of(lmp).gpus;
  const int opened = backend(Device::cuda).opened_device();
  if (chosen.empty() && opened >= 0) return opened;
  const Universe &universe = *lmp->universe;
  const std::vector<int> sizes(universe.procs_per_world,
                               universe.procs_per_world + universe.nworlds);
  const auto [on_node, of_node] = as_launched();
  const PlaceOnNode place =
      place_among(sizes, universe.iworld, node.rank, node.ranks, universe.me - on_node, of_node);
  return gpu_for_rank(place, static_cast<int>(visible_gpus().size()), chosen);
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
  static const bool built = std::filesystem::exists(module_folder() / "libgale_cuda.so");
  if (!built)
    throw std::runtime_error("this GALE was built without nvcc, and has no CUDA back end");
  static Backend &cuda = load("libgale_cuda.so");
  return cuda;
}

int gpu_of_this_rank(LAMMPS *lmp) { return choose_gpu(lmp, Node(lmp)); }

std::string open_gpus(LAMMPS *lmp) {
  const Node node(lmp);
  GpuSeat &seat = instance_of(lmp).gpu = {};
  const auto on_all_ranks = [&](const auto &step) {
    std::string complaint;
    try {
      step();
    } catch (const std::exception &failure) {
      complaint = failure.what();
    }
    return first_complaint(lmp, complaint);
  };
  std::string complaint = on_all_ranks([&] { seat.number = choose_gpu(lmp, node); });
  if (!complaint.empty()) return complaint;

  const std::vector<std::size_t> &visible = visible_gpus();
  seat.module = &backend(Device::cuda);
  seat.identity = visible[seat.number];
  const std::vector<std::size_t> taken = node.gather(seat.identity);
  seat.first = std::find(taken.begin(), taken.end(), seat.identity) - taken.begin() == node.rank;
  seat.sees_the_others = std::all_of(taken.begin(), taken.end(), [&](std::size_t gpu) {
    return std::count(visible.begin(), visible.end(), gpu) > 0;
  });
  return on_all_ranks([&] {
    // For a GPU that is open already this only checks that it is the chosen one, and sound.
    if (seat.first || seat.module->opened_device() >= 0) seat.module->open(seat.number);
  });
}

const GpuSeat *seat_in(LAMMPS *lmp, const Backend &module) {
  const GpuSeat &seat = instance_of(lmp).gpu;
  return seat.module == &module ? &seat : nullptr;
}

Backend &backend_for_own_atoms(LAMMPS *lmp, Backend &module, bool for_steps) {
  GpuSeat &seat = instance_of(lmp).gpu;
  if (seat.module != &module || seat.first) return module;
  if (for_steps && !seat.refused) {
    try {
      module.open(seat.number);
      return module;
    } catch (const std::runtime_error &failure) {
      seat.refused = true;
      lmp->error->warning(FLERR, "GALE computes the pair forces of rank {} on the CPU: {}",
                          lmp->comm->me, failure.what());
    }
  }
  Backend &host = backend(Device::host);
  host.open(0);
  return host;
}

}  // namespace gale
