// The other engines of a run, each with the atoms of its own domain. All engines make the same
// calls in the same order.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace gale {

// An atom, by the engine that owns it and its index in the caller's order there.
struct Home {
  int engine = -1, index = -1;

  bool exists() const { return engine >= 0; }
  bool operator<(const Home &other) const {
    return engine != other.engine ? engine < other.engine : index < other.index;
  }
};

// What an engine's steps have cost, in seconds, while the engines took turns to work.
struct Profile {
  enum Kind : std::uint8_t { halo, guests, partners, mesh, sums, kinds };
  struct Exchanges {
    double count = 0, bytes = 0;
    double copying = 0;  // to the host and back
    double cover = 0;    // the work that the device had left to do when they began
  };

  double work = 0;  // all but the exchanges
  std::array<Exchanges, kinds> exchanges{};
};

// As it stands, that of an engine that has all atoms.
class Peers {
 public:
  // Items side by side, those for or from engine 0 first.
  struct Messages {
    void *data;
    const std::vector<int> &counts;
  };

  virtual ~Peers() = default;

  virtual int count() const { return 1; }
  virtual int self() const { return 0; }
  bool alone() const { return count() == 1; }

  // The calls below are for an engine that is not alone.

  virtual void gather(const void * /*own*/, void * /*all*/, std::size_t /*bytes_each*/) {}
  // Tells each engine its count, and returns theirs for this one.
  virtual std::vector<int> swap_counts(const std::vector<int> &counts) { return counts; }
  virtual void swap(Messages /*out*/, Messages /*in*/, std::size_t /*item_bytes*/) {}
  virtual bool swaps_device_memory() const { return false; }

  virtual Profile *profile() { return nullptr; }  // null unless the user has asked for one

  // Replaces each value by the sum over the engines, in their order, or by the largest.
  template <class Values>
  void join(Values &values, bool maxima = false) {
    if (alone() || values.empty()) return;
    const std::size_t size = values.size();
    std::vector<double> all(size * count());
    gather(values.data(), all.data(), size * sizeof(double));
    std::copy_n(all.begin(), size, values.begin());
    for (std::size_t k = size; k < all.size(); ++k) {
      double &value = values[k % size];
      value = maxima ? std::max(value, all[k]) : value + all[k];
    }
  }

  template <class T>
  std::vector<T> of_each(const T &own) {
    std::vector<T> all(count(), own);
    if (!alone()) gather(&own, all.data(), sizeof own);
    return all;
  }

  std::uint32_t unite(std::uint32_t bits) {
    if (alone()) return bits;
    for (const std::uint32_t other : of_each(bits)) bits |= other;
    return bits;
  }
  bool any(bool condition) { return unite(condition ? 1 : 0) != 0; }
};

inline Peers &no_peers() {
  static Peers none;
  return none;
}

}  // namespace gale
