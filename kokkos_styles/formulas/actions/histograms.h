// Sums into bins. They are taken in integers, so that their order does not matter.
#pragma once

#include "formulas/atom_value.h"
#include "interface/math.h"
#include "interface/system.h"

namespace gale {

// The sums are `bins` counts for each histogram: of the listed pairs (i, j), both in the group,
// whose types are in its ranges. A pair is met from either end.
struct PairDistances : Action {
  static constexpr const char *label = "gale::pair_distances";
  const int *type_ranges;  // for each histogram, the first and last type of i, and of j
  int histograms, bins;
  double per_length;
  int skipped_levels;  // a bit for each special-bond level
  // On the host. If these are given, the pairs are found anew, and are not the pair style's.
  const ListRules *own_list;
  const Box *box;
};

// Layers along one axis of space.
struct Layers {
  int count = 1;
  int axis = 0;
  double offset = 0, per_length = 0;
  bool periodic = false;
  double lo = 0, hi = 0, period = 0;
  bool keeps_below = true, keeps_above = true;  // whether atoms beyond join the outermost layers

  // Negative for none. The arithmetic is that of compute chunk/atom, since the planes of a lattice
  // often lie just on the boundaries.
  GALE_INLINE int find(const Vec3d &x) const {
    double at = x[axis];
    if (periodic && at < lo) at += period;
    if (periodic && at >= hi) at -= period;
    if (!(at >= offset)) return keeps_below ? 0 : -1;
    const double layer = (at - offset) * per_length;
    return layer < count ? static_cast<int>(layer) : keeps_above ? count - 1 : -1;
  }
};

// Spherical shells about a point, or cylindrical ones about a line along an axis.
struct Shells {
  int count = 0;
  Vec3<bool> counted{};  // the axes along which the distance is taken
  Vec3d center{};
  double inner = 0, per_length = 0;
  bool keeps_all = false, nearest_image = false;
  Vec3d lo{}, hi{}, period{};  // the period is 0 where the box has none

  // Negative for none.
  GALE_INLINE int find(const Vec3d &x) const {
    double r_sq = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (!counted[axis]) continue;
      double at = x[axis];
      if (at < lo[axis]) at += period[axis];
      if (at >= hi[axis]) at -= period[axis];
      double d = at - center[axis];
      if (nearest_image && period[axis] > 0 && std::abs(d) > period[axis] / 2)
        d -= period[axis] * std::rint(d / period[axis]);
      r_sq += d * d;
    }
    const double shell = (std::sqrt(r_sq) - inner) * per_length;
    if (!keeps_all && !(shell >= 0 && shell < count)) return -1;
    return static_cast<int>(clamp(shell, 0.0, count - 1.0));
  }
};

// Gives each atom its bin, which is negative for none. The last layers run fastest.
struct BinPositions : Action {
  static constexpr const char *label = "gale::bin_positions";
  int *bin_of;  // in the host's order
  Selection members;
  Shells shells;
  Layers layers[3];
  int dimensions;
  bool reduced;  // whether the layers are in fractions of the box's edges
  Vec3d corner;
  Triangular to_fraction;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    bin_of[atoms.host_index(i)] = is_selected(members, atoms, i) ? find(atoms.x[i]) : -1;
  }

 private:
  GALE_INLINE int find(Vec3d x) const {
    int bin = shells.count > 0 ? shells.find(x) : 0;
    if (reduced) {
      const Vec3d d = x - corner;
      const Triangular &m = to_fraction;
      x = {m.xx * d.x + m.xy * d.y + m.xz * d.z, m.yy * d.y + m.yz * d.z, m.zz * d.z};
    }
    for (int k = 0; k < dimensions && bin >= 0; ++k) {
      const int layer = layers[k].find(x);
      bin = layer < 0 ? -1 : bin * layers[k].count + layer;
    }
    return bin;
  }
};

// The bins of fix ave/histo. The maxima are of the value's negative, and of the value.
struct BinValues : Action {
  static constexpr const char *label = "gale::bin_values";
  static constexpr int sums = 2;
  static constexpr bool maxima = true;
  AtomValue value;
  int *bin_of;  // in the host's order
  int count;
  double lo, hi, per_unit;
  bool has_extra;  // a bin at either end for the values beyond
  int outside;     // the bin of those values; negative if they join the outermost

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const double x = value(atoms, i);
    share[0] = -x;
    share[1] = x;
    const int extra = has_extra ? 1 : 0;
    const int within =
        static_cast<int>(clamp((x - lo) * per_unit, 0.0, count - 1.0 - extra)) + extra;
    const int beyond = outside >= 0 ? outside : x < lo ? 0 : count - 1;
    bin_of[atoms.host_index(i)] = x < lo || x > hi ? beyond : within;
  }
};

struct Bins {
  const int *bin_of;  // in the host's order; negative for none
  int count;
};

// An action with `bins`, `terms()` and `term(atoms, i, bin, k)` has as its sums, for each bin, the
// count of its atoms and then the sum of each term.
struct BinnedSums {
  static constexpr const char *label = "gale::binned_sums";
  static constexpr Columns writes = 0;
  Bins bins;
  AtomValues values{};

  GALE_INLINE int terms() const { return values.count; }
  GALE_INLINE double term(const AtomView &atoms, int i, int /*bin*/, int k) const {
    return values.value[k](atoms, i);
  }
};

// Its maxima are, for each bin, the largest value. That of an empty bin is minus infinity.
struct BinnedMaxima {
  static constexpr const char *label = "gale::binned_maxima";
  static constexpr Columns writes = 0;
  Bins bins;
  AtomValue value;
  double sign;
};

}  // namespace gale
