// Actions that look at the atoms around each atom:
//
//   struct Example : NeighborAction {
//     static constexpr const char *label = "gale::example";
//     template <class Around>
//     GALE_INLINE void operator()(const AtomView &atoms, int i, const Around &around,
//                                 double *share) const {
//       around([&](const Nearby &other) { result(atoms, i, 0) += other.r_sq; });
//     }
//   };
//
// `around` meets the listed neighbors that are within reach, in a fixed order.
// GALE_NEIGHBOR_ACTION(Example), in a source in actions/, makes the kernel.
#pragma once

#include <cstdint>

#include "interface/action.h"
#include "interface/system.h"

namespace gale {

struct NeighborAction : Action {
  double reach_sq;
  double *results;  // each column for all atoms, in the device's order; they start at zero
  int columns;
  // The host's, for a list of its own in place of the pair style's. Such an action gets only the
  // positions of its neighbors.
  const ListRules *own_list;
  const Box *box;

  GALE_INLINE double &result(const AtomView &atoms, int i, int column) const {
    return results[std::int64_t{column} * atoms.owned + i];
  }
};

// Rounded as LAMMPS rounds it, since a shell of a lattice may lie just on a cutoff.
GALE_INLINE double distance_sq(const Vec3d &a, const Vec3d &b) {
  const Vec3d d = a - b;
  return d.x * d.x + d.y * d.y + d.z * d.z;
}

struct Image {
  Vec3d x;
  double r_sq;

  // Of two at one distance, the lower comes first, so that no choice depends on a list's order.
  GALE_INLINE bool operator<(const Image &other) const {
    if (r_sq != other.r_sq) return r_sq < other.r_sq;
    if (x.z != other.x.z) return x.z < other.x.z;
    return x.y != other.x.y ? x.y < other.x.y : x.x < other.x.x;
  }
};

struct Nearby : Image {
  int atom;  // an owned atom or a guest
};

// The least of the items that it is offered, in ascending order.
template <class T, int room>
class Least {
 public:
  GALE_INLINE explicit Least(int wanted) : wanted_(wanted) {}

  GALE_INLINE void offer(const T &item) {
    if (is_full() && !(item < items_[count_ - 1])) return;
    int place = is_full() ? count_ - 1 : count_++;
    for (; place > 0 && item < items_[place - 1]; --place) items_[place] = items_[place - 1];
    items_[place] = item;
  }
  GALE_INLINE bool is_full() const { return count_ == wanted_; }
  GALE_INLINE const T &operator[](int k) const { return items_[k]; }

 private:
  T items_[room];
  int wanted_, count_ = 0;
};

constexpr int most_nearest = 24;

// The nearest so many neighbors, and none if there are fewer. With 0, all that are within reach.
template <class Around>
class Shell {
 public:
  GALE_INLINE Shell(const Around &around, int wanted)
      : around_(around), nearest_(wanted), wanted_(wanted) {
    const float farthest = wanted > 0 ? radius_sq() : 0;
    around([&](const Nearby &other) {
      if (wanted_ > 0 && static_cast<float>(other.r_sq) <= farthest) nearest_.offer(other);
      ++count_;
    });
    if (wanted_ > 0) count_ = nearest_.is_full() ? wanted_ : 0;
  }

  GALE_INLINE int count() const { return count_; }
  GALE_INLINE const Vec3d &operator[](int k) const { return nearest_[k].x; }  // unless it has all

  template <class Meet>
  GALE_INLINE void for_each(const Meet &meet) const {
    if (wanted_ == 0) return around_([&](const Nearby &other) { meet(other.x); });
    for (int k = 0; k < count_; ++k) meet(nearest_[k].x);
  }

 private:
  // Rounded. Sorting floats takes only registers, and spares most neighbors the exact order.
  GALE_INLINE float radius_sq() const {
    float least[most_nearest];  // ascending; the last so many are the wanted ones
    for (int k = 0; k < most_nearest; ++k) least[k] = k < most_nearest - wanted_ ? 0 : HUGE_VALF;
    around_([&](const Nearby &other) {
      const auto r_sq = static_cast<float>(other.r_sq);
      if (!(r_sq < least[most_nearest - 1])) return;
      for (int k = most_nearest - 1; k > 0; --k)
        least[k] = std::fmax(least[k - 1], std::fmin(least[k], r_sq));
      least[0] = std::fmin(least[0], r_sq);
    });
    return least[most_nearest - 1];
  }

  const Around &around_;
  Least<Image, most_nearest> nearest_;
  int wanted_, count_ = 0;
};

// LAMMPS's ghosts stay where they were for the last forces, even if a fix goes on to move their
// atoms at the end of the step. This comes ahead of such a fix, and has the images do the same.
struct HoldImages : Action {
  static constexpr const char *label = "gale::hold_images";
};

}  // namespace gale
