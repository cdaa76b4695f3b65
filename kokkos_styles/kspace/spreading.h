// Charges onto a mesh. They are summed as whole numbers of a quantum, modulo 2^64, which gives the
// same bits in any order and by either of the two ways here.
#pragma once

#include "core/blocks.h"
#include "kspace/stencil.h"

namespace gale {

// Straight to the mesh, with a thread for each column of each atom's stencil.
template <class Real>
struct DirectSpread {
  Charges charges;
  MeshSpec mesh;
  Span<Count> quanta;
  double per_charge;
  Span<Foothold<Real>> footholds;
  Span<const char> corners;
  int first_atom = 0;

  GALE_INLINE Foothold<Real> locate(int i) const {
    return Foothold<Real>::of(charges, i, mesh, per_charge, corners);
  }

  GALE_INLINE void add_column(const Foothold<Real> &at, int order, int column) const {
    const Stencil<Real> stencil(mesh.points, order, at);
    const Real share = at.quanta * Spline<Real>::pick(stencil.x.weight, column);
    if (share == 0) return;
    stencil.for_each_point(column, [&](int point, int j, int k) {
      const Real amount = share * stencil.z.weight[k] * stencil.y.weight[j];
      Kokkos::atomic_add(&quanta[point], static_cast<Count>(std::llrint(amount)));
    });
  }

  GALE_INLINE void operator()(int thread) const {
    with_order(mesh.order, [&](int order) {
      const int i = first_atom + thread / order;
      const Foothold<Real> at = locate(i);
      if (thread % order == 0) footholds[i] = at;
      add_column(at, order, thread % order);
    });
  }
};

// Atoms that follow each other lie close together, so a block first sums its own in a tile of
// 32-bit numbers. A charge that might overflow these goes the direct way, as do all of a scattered
// block's.
struct TiledSpread {
  static constexpr int threads = 128;
  static constexpr int capacity = 6000;
  enum Phase : std::uint8_t { begin, measure, clear, fill, empty };
  static constexpr int phases = empty + 1;

  // The quantum is this many bits below the mean magnitude of the charges.
  static constexpr int resolved_bits = 22;

  struct Shared {
    Foothold<float> atoms[threads];
    Vec3<int> below, above;  // how far the stencils start from that of the block's first atom
    int left_out;
    std::uint32_t tile[capacity];
  };

  DirectSpread<float> direct;

  GALE_INLINE void operator()(int phase, int block, int thread, Shared &shared) const {
    const int first = block * threads;
    const int atoms = smaller(int{threads}, direct.charges.count - first);
    if (phase == begin) {
      if (thread == 0) shared.below = shared.above = {};
      if (thread == 0) shared.left_out = 0;
      if (thread < atoms)
        direct.footholds[first + thread] = shared.atoms[thread] = direct.locate(first + thread);
      return;
    }
    const Vec3<int> anchor = shared.atoms[0].corner;
    if (phase == measure) {
      if (thread < atoms) include(shared.atoms[thread], anchor, shared);
      return;
    }

    const int order = direct.mesh.order;
    const Vec3<int> size = shared.below + shared.above + Vec3<int>{order, order, order};
    const bool tiled = std::int64_t{size.x} * size.y * size.z <= capacity;
    const int points = tiled ? size.x * size.y * size.z : 0;
    if (phase == clear) {
      for (int p = thread; p < points; p += threads) shared.tile[p] = 0;
    } else if (phase == fill) {
      if (!tiled || thread >= atoms || !fits(shared.atoms[thread])) return;
      with_order(order, [&](int known) { add(shared.atoms[thread], known, anchor, size, shared); });
    } else {
      for (int p = thread; p < points; p += threads) move(p, anchor - shared.below, size, shared);
      if (tiled && shared.left_out == 0) return;
      for (int t = thread; t < atoms * order; t += threads) {
        const Foothold<float> &at = shared.atoms[t / order];
        if (!tiled || !fits(at)) direct.add_column(at, order, t % order);
      }
    }
  }

 private:
  // From order 4 on, no point gets more than (2/3)^3 of a charge.
  GALE_INLINE bool fits(const Foothold<float> &at) const {
    const float heaviest = direct.mesh.order < 4 ? 1 : 0.3F;
    return std::abs(at.quanta) * heaviest < 0.99F * 0x1p31F / threads;
  }

  // To the nearest periodic image, so that a tile may straddle a face of the box.
  GALE_INLINE Vec3<int> offset(const Foothold<float> &at, const Vec3<int> &anchor) const {
    const auto nearest = [](int d, int n) { return 2 * d > n ? d - n : 2 * d < -n ? d + n : d; };
    const Vec3<int> d = at.corner - anchor;
    const Vec3<int> n = direct.mesh.points;
    return {nearest(d.x, n.x), nearest(d.y, n.y), nearest(d.z, n.z)};
  }

  GALE_INLINE void include(const Foothold<float> &at, const Vec3<int> &anchor,
                           Shared &shared) const {
    const Vec3<int> d = offset(at, anchor);
    shared_max(shared.below.x, -d.x);
    shared_max(shared.below.y, -d.y);
    shared_max(shared.below.z, -d.z);
    shared_max(shared.above.x, d.x);
    shared_max(shared.above.y, d.y);
    shared_max(shared.above.z, d.z);
    if (!fits(at)) shared_max(shared.left_out, 1);
  }

  GALE_INLINE void add(const Foothold<float> own, int order, const Vec3<int> &anchor,
                       const Vec3<int> &size, Shared &shared) const {
    const float charge = own.quanta;
    if (charge == 0) return;
    const Stencil<float> stencil(direct.mesh.points, order, own);
    const Vec3<int> at = offset(own, anchor) + shared.below;
    GALE_NO_UNROLL
    for (int k = 0; k < order; ++k) {
      const float along_z = Spline<float>::pick(stencil.z.weight, k);
      GALE_UNROLL
      for (int j = 0; j < MeshSpec::max_order; ++j) {
        if (j >= order) break;
        std::uint32_t *row = &shared.tile[((at.z + k) * size.y + at.y + j) * size.x + at.x];
        GALE_UNROLL
        for (int c = 0; c < MeshSpec::max_order; ++c) {
          if (c >= order) break;
          shared_add(row[c], whole(charge * stencil.x.weight[c] * along_z * stencil.y.weight[j]));
        }
      }
    }
  }

  static GALE_INLINE std::uint32_t whole(float amount) {
#ifdef __CUDA_ARCH__
    return __float2int_rn(amount);
#else
    return static_cast<std::uint32_t>(std::lrint(amount));
#endif
  }

  GALE_INLINE void move(int p, const Vec3<int> &corner, const Vec3<int> &size,
                        const Shared &shared) const {
    const std::int64_t sum = static_cast<std::int32_t>(shared.tile[p]);
    if (sum == 0) return;
    const int row = p / size.x;
    const int plane = row / size.y;
    const Vec3<int> n = direct.mesh.points;
    const Vec3<int> at =
        wrap_point(corner + Vec3<int>{p - row * size.x, row - plane * size.y, plane}, n);
    Kokkos::atomic_add(&direct.quanta[(at.z * n.y + at.y) * n.x + at.x], static_cast<Count>(sum));
  }
};

}  // namespace gale
