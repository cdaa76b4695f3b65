// Small steps from the calls of MPI to what GALE asks of it.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <numeric>
#include <vector>

namespace gale {

// A run of items in a buffer, and the rank at the other end of their message.
struct Parcel {
  int rank, count;
};

inline std::vector<Parcel> parcels(const std::vector<int> &count_by_rank) {
  std::vector<Parcel> all;
  for (std::size_t rank = 0; rank < count_by_rank.size(); ++rank) {
    if (count_by_rank[rank] > 0) all.push_back({static_cast<int>(rank), count_by_rank[rank]});
  }
  return all;
}

// Only the ranks that the parcels name take part.
inline void swap_parcels(MPI_Comm comm, const void *out, const std::vector<Parcel> &to, void *in,
                         const std::vector<Parcel> &from, std::size_t item_bytes) {
  constexpr std::size_t piece = 1U << 30;  // MPI counts in int
  std::vector<MPI_Request> requests;
  const auto start = [&](auto *data, const std::vector<Parcel> &all, const auto &call) {
    for (const Parcel &parcel : all) {
      for (std::size_t left = parcel.count * item_bytes; left > 0;) {
        const std::size_t bytes = left < piece ? left : piece;
        call(data, static_cast<int>(bytes), MPI_BYTE, parcel.rank, 0, comm,
             &requests.emplace_back());
        data += bytes;
        left -= bytes;
      }
    }
  };
  start(static_cast<char *>(in), from, MPI_Irecv);
  start(static_cast<const char *>(out), to, MPI_Isend);
  std::vector<MPI_Status> statuses(requests.size());
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), statuses.data());
}

// How many items each rank has.
inline std::vector<int> counts_of_ranks(MPI_Comm comm, int own) {
  int ranks = 0;
  MPI_Comm_size(comm, &ranks);
  std::vector<int> counts(ranks);
  MPI_Allgather(&own, 1, MPI_INT, counts.data(), 1, MPI_INT, comm);
  return counts;
}

// Gives every rank the items of all, in the order of the ranks.
template <class T>
void gather_on_all(MPI_Comm comm, const T *own, const std::vector<int> &counts,
                   std::vector<T> &all) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  std::vector<int> bytes = counts;
  for (int &each : bytes) each *= static_cast<int>(sizeof(T));
  std::vector<int> starts(bytes.size());
  std::exclusive_scan(bytes.begin(), bytes.end(), starts.begin(), 0);
  all.resize(std::accumulate(counts.begin(), counts.end(), 0));
  MPI_Allgatherv(const_cast<T *>(own), bytes[rank], MPI_BYTE, all.data(), bytes.data(),
                 starts.data(), MPI_BYTE, comm);
}

inline bool on_any_rank(MPI_Comm comm, bool condition) {
  int own = condition ? 1 : 0;
  int any = 0;
  MPI_Allreduce(&own, &any, 1, MPI_INT, MPI_MAX, comm);
  return any != 0;
}

// A program may end MPI before it deletes its LAMMPS.
inline void free_communicator(MPI_Comm &comm) {
  int ended = 0;
  MPI_Finalized(&ended);
  if (ended == 0) MPI_Comm_free(&comm);
}

}  // namespace gale
