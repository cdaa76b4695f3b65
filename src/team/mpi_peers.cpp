#include "team/mpi_peers.h"

#include <dlfcn.h>

#include <numeric>

#include "base/instance.h"
#include "base/messages.h"
#include "comm.h"
#include "error.h"
#include "team/gpu_aware_mpi.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

GpuAware awareness_of_this_mpi() {
  std::string library(MPI_MAX_LIBRARY_VERSION_STRING, 0);
  int length = 0;
  MPI_Get_library_version(library.data(), &length);
  auto *query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support"));
  return gpu_awareness(library, query != nullptr ? std::optional(query() == 1) : std::nullopt);
}

class MpiPeers : public Peers {
 public:
  MpiPeers(MPI_Comm drivers, Instance &instance, GpuAware aware)
      : comm_(drivers), instance_(instance), aware_(aware) {
    MPI_Comm_size(comm_, &count_);
    MPI_Comm_rank(comm_, &self_);
  }
  MpiPeers(const MpiPeers &) = delete;
  MpiPeers &operator=(const MpiPeers &) = delete;
  ~MpiPeers() override { free_communicator(comm_); }

  int count() const override { return count_; }
  int self() const override { return self_; }

  void gather(const void *own, void *all, std::size_t bytes_each) override {
    const int bytes = static_cast<int>(bytes_each);
    MPI_Allgather(const_cast<void *>(own), bytes, MPI_BYTE, all, bytes, MPI_BYTE, comm_);
  }

  std::vector<int> swap_counts(const std::vector<int> &counts) override {
    std::vector<int> theirs(count_);
    MPI_Alltoall(const_cast<int *>(counts.data()), 1, MPI_INT, theirs.data(), 1, MPI_INT, comm_);
    return theirs;
  }

  void swap(Messages out, Messages in, std::size_t item_bytes) override {
    const std::size_t items = std::accumulate(out.counts.begin(), out.counts.end(), std::size_t{0});
    instance_.traffic.halo.bytes += static_cast<double>(items * item_bytes);
    swap_parcels(comm_, out.data, parcels(out.counts), in.data, parcels(in.counts), item_bytes);
  }

  bool swaps_device_memory() const override {
    return aware_ != GpuAware::no && instance_.settings.direct.value_or(aware_ == GpuAware::yes);
  }

  Profile *profile() override {
    return instance_.settings.profile ? &instance_.traffic.halo.profile : nullptr;
  }

 private:
  MPI_Comm comm_;
  Instance &instance_;
  GpuAware aware_;
  int count_ = 0, self_ = 0;
};

}  // namespace

std::unique_ptr<Peers> make_peers(LAMMPS *lmp, bool drives, const GpuSeat *seat) {
  GpuAware aware = GpuAware::yes;
  if (seat != nullptr) {
    const GpuAware own = awareness_of_this_mpi();
    // Ranks that cannot see each other's GPUs, as under Slurm's --gpus-per-task, may abort in MPI.
    if (on_any_rank(lmp->world, own != GpuAware::yes || !seat->sees_the_others))
      aware = GpuAware::perhaps;
    if (on_any_rank(lmp->world, own == GpuAware::no)) aware = GpuAware::no;
  }
  if (aware == GpuAware::no && settings_of(lmp).direct == true) {
    lmp->error->all(FLERR,
                    "GALE cannot use 'direct on': this MPI library has no support for CUDA, or has "
                    "it switched off");
  }
  MPI_Comm comm{};
  MPI_Comm_split(lmp->world, drives ? 0 : MPI_UNDEFINED, lmp->comm->me, &comm);
  if (!drives) return nullptr;
  return std::make_unique<MpiPeers>(comm, instance_of(lmp), aware);
}

}  // namespace gale
