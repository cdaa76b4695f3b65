// The loop that meets each far pair once, in float, and adds to the sums of both its atoms:
//
//   void far_pair(const Center &, const Center &, const FarPair &, Sum &, Sum &) const;
#pragma once

#include "core/lanes.h"
#include "neighbors/site_groups.h"
#include "potentials/pass.h"

namespace gale::detail {

// Each site's sums over its far pairs.
template <class P, bool tally>
struct FarSums {
  using Sum = PairSums<float, P::extras, tally>;
  static constexpr int first_extra = P::gives_forces ? 3 : 0;
  static constexpr int first_virial = first_extra + P::extras;
  static constexpr int first_energy = first_virial + 6;
  static constexpr int width = tally ? 16 : P::gives_forces ? 4 : 1;
  static_assert((tally ? first_energy + energy_kinds : first_virial) <= width);

  Span<double> values;

  // Calls `visit(place, number)` for each of the numbers.
  template <class AnySum, class Visit>
  static GALE_INLINE void for_each(AnySum &sum, const Visit &visit) {
    GALE_UNROLL
    for (int k = 0; k < first_extra; ++k) visit(k, sum.force[k]);
    GALE_UNROLL
    for (int k = 0; k < P::extras; ++k) visit(first_extra + k, sum.extra[k]);
    if constexpr (tally) {
      GALE_UNROLL
      for (int k = 0; k < 6; ++k) visit(first_virial + k, sum.twice_virial[k]);
      GALE_UNROLL
      for (int k = 0; k < energy_kinds; ++k) visit(first_energy + k, sum.twice_energy[k]);
    }
  }

  // Multiples of 2^-30 add up exactly, so in any order, while a sum stays below 2^23. That is far
  // more than distant atoms give; beyond it the sum is still right, and may not repeat.
  GALE_INLINE void add(int site, int place, double term) const {
    constexpr double shift = 0x1.8p22;
    add_atomically(values[std::int64_t{site} * width + place], (term + shift) - shift);
  }

  GALE_INLINE void add_to(Sum &sum, int site) const {
    for_each(sum, [&](int place, auto &number) {
      number +=
          static_cast<std::decay_t<decltype(number)>>(values[std::int64_t{site} * width + place]);
    });
  }
};

constexpr int far_rows = 4;  // of one lane
constexpr int far_block = far_rows * warp_size;

// A warp holds a block of sites as its rows, and takes a span of columns a few at a time. Columns
// ahead of the block are another warp's rows. Those within it are met from both ends.
template <class P, bool tally>
struct FarSweep {
  using Totals = FarSums<P, tally>;
  using Sum = typename Totals::Sum;
  using Center = decltype(std::declval<P>().center(0, 0));
  static constexpr int columns = tally ? 1 : 4;
  static constexpr int numbers = columns * Totals::width;

  P pass;
  Span<const CoarseSite> coarse;
  Span<const float> reach_sq;
  Totals totals;
  int total, span, spans;

  // Padding, and a pair that is not far, get this distance, at which every term vanishes.
  static constexpr float nowhere = 1e15F;

  struct Member {
    Vec3<float> x;
    Center center;
    Sum sum;
  };
  struct Lane {
    Member row[far_rows];
    float reach_sq;
  };

  GALE_INLINE Member member(int site) const {
    const int real = smaller(site, total - 1);
    const CoarseSite at = coarse[real];
    return {{site < total ? at.x.x : nowhere, at.x.y, at.x.z}, pass.center(real, at.type), {}};
  }

  GALE_INLINE Lane begin(int first_row) const {
    Lane lane;
    GALE_UNROLL
    for (int r = 0; r < far_rows; ++r) lane.row[r] = member(first_row + r * warp_size);
    lane.reach_sq = reach_sq[0];
    return lane;
  }

  // Returns the lane's part of the columns' sums.
  GALE_INLINE Sums<float, numbers> meet(Lane &lane, int first_column) const {
    Sums<float, numbers> part;
    GALE_UNROLL
    for (int c = 0; c < columns; ++c) {
      Member column = member(first_column + c);
      GALE_UNROLL
      for (Member &row : lane.row) {
        const Vec3<float> d = row.x - column.x;
        const float rsq = dot(d, d);
        pass.far_pair(row.center, column.center, {d, rsq > lane.reach_sq ? rsq : nowhere * nowhere},
                      row.sum, column.sum);
      }
      Totals::for_each(column.sum, [&](int place, auto number) {
        part[c * Totals::width + place] = static_cast<float>(number);
      });
    }
    return part;
  }

  GALE_INLINE void end(const Lane &lane, int first_row) const {
    GALE_UNROLL
    for (int r = 0; r < far_rows; ++r) {
      Totals::for_each(lane.row[r].sum, [&](int place, double number) {
        totals.add(first_row + r * warp_size, place, number);
      });
    }
  }

  struct Tile {
    int row, column, end;
    GALE_INLINE bool is_mutual(int at) const { return at >= row + far_block; }
  };
  GALE_INLINE Tile tile_of(int warp) const {
    const int row = warp / spans * far_block;
    const int column = warp % spans * span;
    return {row, larger(row, column), smaller(column + span, total)};
  }

#ifdef GALE_CUDA
  __device__ void operator()(int thread) const {
    constexpr int sharing = warp_size / numbers;  // lanes that end with the same total
    const int index = thread % warp_size;
    const Tile tile = tile_of(thread / warp_size);
    if (tile.column >= tile.end) return;
    Lane lane = begin(tile.row + index);
    GALE_NO_UNROLL
    for (int column = tile.column; column < tile.end; column += columns) {
      const float sum =
          join_over_lanes(meet(lane, column), index, [](float a, float b) { return a + b; });
      if (tile.is_mutual(column) && index % sharing == 0) totals.add(column, index / sharing, sum);
    }
    end(lane, tile.row + index);
  }
#else
  void operator()(int warp) const {
    const Tile tile = tile_of(warp);
    if (tile.column >= tile.end) return;
    Lane lanes[warp_size];
    for (int l = 0; l < warp_size; ++l) lanes[l] = begin(tile.row + l);
    for (int column = tile.column; column < tile.end; column += columns) {
      Sums<float, numbers> sums;
      for (Lane &lane : lanes) sums.add(meet(lane, column), [](float value) { return value; });
      for (int k = 0; tile.is_mutual(column) && k < numbers; ++k) totals.add(column, k, sums[k]);
    }
    for (int l = 0; l < warp_size; ++l) end(lanes[l], tile.row + l);
  }
#endif
};

template <bool tally, class P>
void sweep_far_pairs(Workspace &work, const NearNeighbors &near, const P &pass) {
  const auto parts = [](int whole, int part) { return (whole + part - 1) / part; };
  const int total = work.atoms.total;
  const int blocks = parts(work.atoms.owned, far_block);
  work.far_sums.zeroed(std::size_t{far_block} * parts(total, far_block) * FarSums<P, tally>::width);
  // Spans grow with a large system, to keep the threads in proportion to the atoms.
  const int span = far_block * larger(1, parts(total, far_block * 256));
  const int spans = parts(total, span);
  launch("gale::far_pairs", blocks * spans * (on_gpu ? warp_size : 1),
         FarSweep<P, tally>{
             pass, work.sites.coarse(), near.reach_sq, {work.far_sums.span()}, total, span, spans});
}

}  // namespace gale::detail
