#include "team/team.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <thread>

#include "base/backends.h"
#include "comm.h"
#include "team/mpi_peers.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

constexpr int word_tag = 1;

}  // namespace

std::vector<int> engines_of_ranks(LAMMPS *lmp, const Backend &module, bool just_one) {
  const int ranks = lmp->comm->nprocs;
  std::vector<int> engines(ranks);
  if (ranks == 1 || just_one) return engines;
  const GpuSeat *seat = seat_in(lmp, module);
  const int asked = settings_of(lmp).engines;
  if (asked > 0 || seat == nullptr) {
    const std::int64_t count = asked > 0 ? std::min(asked, ranks) : ranks;
    for (int rank = 0; rank < ranks; ++rank) engines[rank] = static_cast<int>(rank * count / ranks);
    return engines;
  }
  std::size_t own = seat->identity;
  std::vector<std::size_t> devices(ranks);
  MPI_Allgather(&own, sizeof own, MPI_BYTE, devices.data(), sizeof own, MPI_BYTE, lmp->world);
  std::map<std::size_t, int> numbers;
  for (int rank = 0; rank < ranks; ++rank) {
    engines[rank] =
        numbers.try_emplace(devices[rank], static_cast<int>(numbers.size())).first->second;
  }
  return engines;
}

Team::Team(LAMMPS *lmp, std::vector<int> engine_of_rank, const Backend &module)
    : rank_(lmp->comm->me), engine_of_rank_(std::move(engine_of_rank)) {
  for (int rank = 0; rank < ranks(); ++rank) {
    if (engine_of(rank) == engines()) {
      drivers_.push_back(rank);
    } else if (engine_of(rank) == engine()) {
      followers_.push_back(rank);
    }
  }
  const GpuSeat *seat = seat_in(lmp, module);
  if (seat != nullptr && drives()) seat->module->open(seat->number);
  if (engines() > 1 || settings_of(lmp).profile) peers_ = make_peers(lmp, drives(), seat);
  if (ranks() > 1) MPI_Comm_dup(lmp->world, &everyone_);
}

Team::~Team() {
  if (ranks() > 1) free_communicator(everyone_);
}

void Team::swap(const void *out, const std::vector<Parcel> &to, void *in,
                const std::vector<Parcel> &from, std::size_t item_bytes) {
  swap_parcels(everyone_, out, to, in, from, item_bytes);
}

std::uint32_t Team::unite(std::uint32_t bits) {
  if (ranks() == 1) return bits;
#ifndef MPI_STUBS
  MPI_Allreduce(MPI_IN_PLACE, &bits, 1, MPI_UINT32_T, MPI_BOR, everyone_);
#endif
  return bits;
}

std::vector<int> Team::swap_counts(std::vector<int> counts) {
  if (ranks() == 1) return counts;
  std::vector<int> theirs(ranks());
  MPI_Alltoall(counts.data(), 1, MPI_INT, theirs.data(), 1, MPI_INT, everyone_);
  return theirs;
}

void Team::tell(const void *data, std::size_t bytes) {
  for (const int follower : followers_) {
    MPI_Send(data, static_cast<int>(bytes), MPI_BYTE, follower, word_tag, everyone_);
  }
}

// MPI's own wait would keep a core busy that the driving rank may need. A barostat needs every rank
// at each step, so a short wait only yields, and a long one sleeps.
std::size_t Team::await_word() {
  int bytes = 0;
#ifndef MPI_STUBS
  using namespace std::chrono;
  const auto patience = steady_clock::now() + milliseconds(5);
  MPI_Status status;
  for (int there = 0;
       MPI_Iprobe(driver_of(engine()), word_tag, everyone_, &there, &status), there == 0;) {
    steady_clock::now() < patience ? std::this_thread::yield()
                                   : std::this_thread::sleep_for(microseconds(50));
  }
  MPI_Get_count(&status, MPI_BYTE, &bytes);
#endif
  return bytes;
}

void Team::listen(void *data, std::size_t bytes) {
  MPI_Recv(data, static_cast<int>(bytes), MPI_BYTE, driver_of(engine()), word_tag, everyone_,
           MPI_STATUS_IGNORE);
}

}  // namespace gale
