// Sums into bins. They are taken in integers, so that their order does not matter.
#pragma once

#include "formulas/atom_value.h"

namespace gale {

// The sums are `bins` counts for each histogram: of the listed pairs (i, j), both in the group,
// whose types are in its ranges. A pair is met from either end.
struct PairDistances : Action {
  static constexpr const char *label = "gale::pair_distances";
  const int *type_ranges;  // for each histogram, the first and last type of i, and of j
  int histograms, bins;
  double per_length;
  int skipped_levels;  // a bit for each special-bond level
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

struct SpatialBins {
  Layers layers[3];  // the last runs fastest
  int dimensions;
  int group_bit;
  bool reduced;  // whether the layers are in fractions of the box's edges
  Vec3d corner;
  Triangular to_fraction;

  int count() const { return layers[0].count * layers[1].count * layers[2].count; }

  // Negative for none.
  GALE_INLINE int find(const AtomView &atoms, int i) const {
    if ((atoms.mask[i] & group_bit) == 0) return -1;
    Vec3d x = atoms.x[i];
    if (reduced) {
      const Vec3d d = x - corner;
      const Triangular &m = to_fraction;
      x = {m.xx * d.x + m.xy * d.y + m.xz * d.z, m.yy * d.y + m.yz * d.z, m.zz * d.z};
    }
    int bin = 0;
    for (int k = 0; k < dimensions; ++k) {
      const int layer = layers[k].find(x);
      if (layer < 0) return -1;
      bin = bin * layers[k].count + layer;
    }
    return bin;
  }
};

// The sums are, for each bin, the count and then the values.
struct BinnedSums : Action {
  static constexpr const char *label = "gale::binned_sums";
  SpatialBins bins;
  AtomValues values;
};

}  // namespace gale
