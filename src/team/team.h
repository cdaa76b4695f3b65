// The ranks of a resident run, divided among its engines. The first rank of each engine drives it,
// and the others learn the results from that one. Unless a call says otherwise, it is collective.
#pragma once

#include <mpi.h>

#include <memory>
#include <vector>

#include "base/messages.h"
#include "interface/backend.h"
#include "lammps.h"

namespace gale {

// For each rank, the engine that steps its atoms. Engines are numbered by their first ranks.
std::vector<int> engines_of_ranks(LAMMPS_NS::LAMMPS *lmp, const Backend &module, bool just_one);

class Team {
 public:
  Team(LAMMPS_NS::LAMMPS *lmp, std::vector<int> engine_of_rank, const Backend &module);
  Team(const Team &) = delete;
  Team &operator=(const Team &) = delete;
  ~Team();

  // These are not collective.
  int rank() const { return rank_; }
  int ranks() const { return static_cast<int>(engine_of_rank_.size()); }
  int engines() const { return static_cast<int>(drivers_.size()); }
  int engine() const { return engine_of_rank_[rank_]; }
  int engine_of(int rank) const { return engine_of_rank_[rank]; }
  int driver_of(int engine) const { return drivers_[engine]; }
  bool drives() const { return driver_of(engine()) == rank_; }
  Peers &peers() { return peers_ ? *peers_ : no_peers(); }  // for a rank that drives

  // The bits that any rank has.
  std::uint32_t unite(std::uint32_t bits);

  // What `ask` returns on the rank that drives this one's engine. That rank does not wait.
  template <class Ask>
  auto hear(const Ask &ask) {
    decltype(ask()) answer{};
    if (drives()) answer = ask();
    if (ranks() > engines()) pass_on(answer);
    return answer;
  }

  // Sends each rank its items, and returns those for this one, in the order of their senders.
  template <class T>
  std::vector<T> post(std::vector<std::vector<T>> by_rank, std::vector<int> *arrivals = nullptr) {
    std::vector<int> counts;
    std::vector<T> out = std::move(by_rank[0]);
    counts.push_back(static_cast<int>(out.size()));
    for (int to = 1; to < ranks(); ++to) {
      counts.push_back(static_cast<int>(by_rank[to].size()));
      out.insert(out.end(), by_rank[to].begin(), by_rank[to].end());
    }
    const std::vector<int> in_counts = swap_counts(counts);
    if (arrivals != nullptr) *arrivals = in_counts;
    if (ranks() == 1) return out;
    std::size_t total = 0;
    for (const int count : in_counts) total += count;
    std::vector<T> in(total);
    swap(out.data(), parcels(counts), in.data(), parcels(in_counts), sizeof(T));
    return in;
  }

  void swap(const void *out, const std::vector<Parcel> &to, void *in,
            const std::vector<Parcel> &from, std::size_t item_bytes);

 private:
  template <class T>
  void pass_on(T &value) {
    if (drives()) return tell(&value, sizeof value);
    listen(&value, await_word());
  }
  template <class T>
  void pass_on(std::vector<T> &values) {
    if (drives()) return tell(values.data(), values.size() * sizeof(T));
    const std::size_t bytes = await_word();
    values.resize(bytes / sizeof(T));
    listen(values.data(), bytes);
  }
  void tell(const void *data, std::size_t bytes);
  std::size_t await_word();
  void listen(void *data, std::size_t bytes);
  std::vector<int> swap_counts(std::vector<int> counts);

  int rank_;
  std::vector<int> engine_of_rank_, drivers_, followers_;
  MPI_Comm everyone_{};
  std::unique_ptr<Peers> peers_;
};

}  // namespace gale
