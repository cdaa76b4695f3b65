#include "neighbors/halo.h"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "core/launch.h"

namespace gale {
namespace {

// Runs twice: to count each atom's ghosts, and to write as many as fit once the counts are summed.
// One more thread takes the total.
struct HaloKernel {
  Span<const Vec3d> x;
  Span<Count> first;
  Span<SiteSource> ghosts;
  Span<Count> total;  // empty while counting
  int atoms;
  Count room;
  Triangular to_fraction;
  Vec3d lo, margin;  // the margin is in box edges, and negative where the box is not periodic

  struct Range {
    int first, last;
    GALE_INLINE std::int64_t count() const { return last - first + 1; }
  };

  static GALE_INLINE Range shifts(double fraction, double margin) {
    if (margin < 0) return {0, 0};
    const double most = max_images + 1;
    return {static_cast<int>(clamp(std::ceil(-margin - fraction), -most, 0.0)),
            static_cast<int>(clamp(std::floor(1 + margin - fraction), 0.0, most))};
  }

  GALE_INLINE void operator()(int atom) const {
    if (atom == atoms) {
      total ? total[0] = first[atom] : first[atom] = 0;
      return;
    }
    if (total && (first[atom] == first[atom + 1] || first[atom + 1] > room)) return;
    const Vec3d fraction = to_fraction * (x[atom] - lo);
    const Range a = shifts(fraction.x, margin.x);
    const Range b = shifts(fraction.y, margin.y);
    const Range c = shifts(fraction.z, margin.z);
    if (!total) {
      first[atom] = a.count() * b.count() * c.count() - 1;
      return;
    }
    auto slot = static_cast<std::int64_t>(first[atom]);
    for (int k = c.first; k <= c.last; ++k) {
      for (int j = b.first; j <= b.last; ++j) {
        for (int i = a.first; i <= a.last; ++i) {
          if (i != 0 || j != 0 || k != 0) ghosts[slot++] = {atom, SiteSource::pack(i, j, k)};
        }
      }
    }
  }
};

}  // namespace

// In box edges, and negative where the box is not periodic.
Vec3d Halo::margins(const Box &box, double reach) {
  const Vec3d heights = box.heights();
  const auto of = [&](int axis) { return box.periodic[axis] ? reach / heights[axis] + 1e-12 : -1; };
  return {of(0), of(1), of(2)};
}

void Halo::queue(const Particles &atoms, const Box &box) {
  Buffer<Count> &first = first_.values();
  first.resize(atoms.total + 1);
  total_.resize(1);
  ghosts_.resize(ghosts_.capacity());
  HaloKernel kernel{atoms.x.view(),      first.span(),   ghosts_.span(),      {},
                    atoms.total,         ghosts_.size(), box.edges.inverse(), box.lo,
                    margins(box, reach_)};
  launch("gale::count_ghosts", atoms.total + 1, kernel);
  first_.accumulate();
  kernel.first = first.span();
  kernel.total = total_.span();
  launch("gale::make_ghosts", atoms.total + 1, kernel);
}

void Halo::anticipate(const Particles &atoms, const std::optional<Box> &box) {
  anticipated_ = reach_ >= 0 ? box : std::nullopt;
  if (anticipated_) queue(atoms, *box);
}

// Only a face that is not periodic may have moved, as by shrink-wrapping, and only in an upright
// box.
bool Halo::is_anticipated(const Box &box, double reach) const {
  if (!anticipated_ || reach != reach_) return false;
  const Box &then = *anticipated_;
  for (int axis = 0; axis < 3; ++axis) {
    const bool moved = box.lo[axis] != then.lo[axis] || box.hi[axis] != then.hi[axis];
    if (moved && (box.periodic[axis] || box.triclinic)) return false;
  }
  return !box.triclinic || !(box.edges != then.edges);
}

const Buffer<SiteSource> &Halo::make(const Particles &atoms, const Box &box, double reach) {
  const Vec3d margin = margins(box, reach);
  if (std::max({margin.x, margin.y, margin.z}) > max_images + 1e-12) {
    throw std::runtime_error("the cutoff spans more than " + std::to_string(max_images) +
                             " periodic images of the box");
  }
  const bool ready = is_anticipated(box, reach);
  anticipated_.reset();
  reach_ = reach;
  if (!ready) {
    queue(atoms, box);
    runtime::wait();
  }
  const Count count = *total_.data();
  check_atom_limit(atoms.total + static_cast<std::int64_t>(count));
  if (count > ghosts_.size()) {
    ghosts_.resize(count);
    queue(atoms, box);
  }
  ghosts_.resize(count);
  return ghosts_;
}

}  // namespace gale
