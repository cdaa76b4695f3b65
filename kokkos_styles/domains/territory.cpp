#include "domains/territory.h"

#include <algorithm>

namespace gale {
namespace {

constexpr int layers = Territory::layers;
using Map = Territory::Map;
constexpr int map_words = std::tuple_size_v<Map>;

GALE_INLINE bool has_layer(const std::uint32_t *map, int axis, int layer) {
  return (map[(axis * layers + layer) / 32] >> layer % 32 & 1) != 0;
}

void add_layer(Map &map, int axis, int layer) {
  map[(axis * layers + layer) / 32] |= 1U << layer % 32;
}

struct MarkLayers {
  Span<const Vec3d> x;
  Span<Vec3<std::uint16_t>> layer_of;
  Span<char> marks;
  Triangular to_fraction;
  Vec3d lo;
  Vec3<bool> periodic;

  GALE_INLINE void operator()(int atom) const {
    const Vec3d s = to_fraction * (x[atom] - lo);
    const auto mark = [&](int axis) {
      const double fraction = periodic[axis] ? s[axis] - std::floor(s[axis]) : s[axis];
      const auto layer = static_cast<std::uint16_t>(clamp(fraction * layers, 0.0, layers - 1.0));
      if (marks[axis * layers + layer] == 0) marks[axis * layers + layer] = 1;
      return layer;
    };
    layer_of[atom] = {mark(0), mark(1), mark(2)};
  }
};

struct GatherMarks {
  Span<const char> marks;
  Span<std::uint32_t> map;

  GALE_INLINE void operator()(int word) const {
    std::uint32_t bits = 0;
    GALE_UNROLL
    for (int k = 0; k < 32; ++k) bits |= static_cast<std::uint32_t>(marks[32 * word + k]) << k;
    map[word] = bits;
  }
};

// One thread for each near engine and run of atoms. It runs twice: to count, and to write the
// senders once the counts are summed.
struct PickSenders {
  static constexpr int run = 16;

  Span<const Vec3<std::uint16_t>> layer_of;
  Span<const std::uint32_t> reached;
  Span<const int> origin;
  Span<Count> first;
  Span<int> senders;
  int owned, runs;

  GALE_INLINE void operator()(int thread) const {
    if (senders && first[thread] == first[thread + 1]) return;
    const std::uint32_t *map = &reached[std::int64_t{thread / runs} * map_words];
    const int from = thread % runs * run;
    auto next = static_cast<std::int64_t>(senders ? first[thread] : 0);
    for (int atom = from; atom < smaller(from + run, owned); ++atom) {
      const Vec3<std::uint16_t> at = layer_of[atom];
      if (!has_layer(map, 2, at.z) || !has_layer(map, 1, at.y) || !has_layer(map, 0, at.x))
        continue;
      if (senders) senders[next] = origin ? origin[atom] : atom;
      ++next;
    }
    if (!senders) first[thread] = next;
  }
};

struct ReadStarts {
  Span<const Count> first;
  Span<Count> starts;
  int runs;

  GALE_INLINE void operator()(int near) const { starts[near] = first[std::int64_t{near} * runs]; }
};

// With every layer that has a point within `reach` of one of the map's.
Map widened(const Map &map, const Box &box, double reach) {
  Map wide{};
  for (int axis = 0; axis < 3; ++axis) {
    const double apart = reach * (1 + 1e-5) / box.heights()[axis] * layers;
    const int most = apart < layers ? static_cast<int>(apart) + 1 : layers;
    int done = -most;
    Territory::for_each_run(map, axis, [&](int first, int end) {
      for (done = std::max(done, first - most); done < end + most; ++done) {
        if (box.periodic[axis] || (done >= 0 && done < layers))
          add_layer(wide, axis, (done + layers) % layers);
      }
    });
  }
  return wide;
}

bool overlap(const Map &a, const Map &b) {
  for (int axis = 0; axis < 3; ++axis) {
    std::uint32_t common = 0;
    for (int k = axis * layers / 32; k < (axis + 1) * layers / 32; ++k) common |= a[k] & b[k];
    if (common == 0) return false;
  }
  return true;
}

}  // namespace

Map Territory::occupied_layers(const Particles &atoms, const Box &box) {
  layer_of_.resize(atoms.owned);
  marks_.zeroed(std::size_t{3} * layers);
  launch("gale::mark_layers", atoms.owned,
         MarkLayers{atoms.x.view(), layer_of_.span(), marks_.span(), box.edges.inverse(), box.lo,
                    box.periodic});
  marked_.resize(1);
  launch("gale::gather_marks", map_words,
         GatherMarks{marks_.view(), {marked_.data()->data(), map_words}});
  runtime::wait();
  return *marked_.data();
}

int Territory::next_layer(const Map &map, int axis, int from, bool held) {
  for (int layer = from; layer < layers; layer += 32 - layer % 32) {
    const std::uint32_t word = map[(axis * layers + layer) / 32];
    const std::uint32_t rest = (held ? word : ~word) >> layer % 32;
    if (rest != 0) return layer + __builtin_ctz(rest);
  }
  return layers;
}

void Territory::choose(const Particles &atoms, const Box &box, double reach, Peers &peers,
                       Shipment &halo) {
  own_ = occupied_layers(atoms, box);
  reaches_ = peers.of_each(widened(own_, box, reach));
  periodic_ = box.periodic;
  ++choices_;

  std::vector<int> near;
  std::vector<std::uint32_t> reached;
  for (int engine = 0; engine < peers.count(); ++engine) {
    if (engine == peers.self() || !overlap(reaches_[engine], own_)) continue;
    near.push_back(engine);
    reached.insert(reached.end(), reaches_[engine].begin(), reaches_[engine].end());
  }
  reached_.upload(reached);
  const int runs = (atoms.owned + PickSenders::run - 1) / PickSenders::run;
  check_atom_limit(static_cast<std::int64_t>(near.size()) * runs);
  const int threads = static_cast<int>(near.size()) * runs;
  first_.values().zeroed(threads + 1);
  first_.make_room(threads + 1);
  PickSenders pick{layer_of_.view(),
                   reached_.view(),
                   atoms.origin.view(),
                   first_.values().span(),
                   {},
                   atoms.owned,
                   runs};
  launch("gale::count_senders", threads, pick);
  first_.accumulate();
  pick.first = first_.sums().span();
  starts_.resize(near.size() + 1);
  launch("gale::read_starts", static_cast<int>(starts_.size()),
         ReadStarts{first_.sums().view(), starts_.span(), runs});
  runtime::wait();

  const Count *start = starts_.data();
  std::fill(halo.out_counts.begin(), halo.out_counts.end(), 0);
  for (std::size_t k = 0; k < near.size(); ++k) {
    halo.out_counts[near[k]] = static_cast<int>(start[k + 1] - start[k]);
  }
  check_atom_limit(static_cast<std::int64_t>(start[near.size()]));
  halo.senders.resize_amply(start[near.size()]);
  pick.senders = halo.senders.span();
  if (pick.senders) launch("gale::pick_senders", threads, pick);
  replay::submit();
  halo.in_counts = peers.swap_counts(halo.out_counts);
}

// Layers of a tilted axis are not planes of the cell grid.
Gaps Territory::gaps(const Box &box) const {
  const Triangular &m = box.edges;
  const std::array upright{m.xy == 0 && m.xz == 0, m.yz == 0, true};
  std::array<double, 3> from{};
  std::array<double, 3> to{};
  for (int axis = 0; axis < 3; ++axis) {
    const double thickness = (box.hi[axis] - box.lo[axis]) / layers;
    int last_end = -1;
    for_each_run(own_, axis, [&](int first, int end) {
      if (upright[axis] && last_end >= 0 &&
          (first - last_end) * thickness > to[axis] - from[axis]) {
        from[axis] = box.lo[axis] + last_end * thickness;
        to[axis] = box.lo[axis] + first * thickness;
      }
      last_end = end;
    });
  }
  return {{from[0], from[1], from[2]}, {to[0], to[1], to[2]}};
}

}  // namespace gale
