#include "neighbors/halo.h"

#include <stdexcept>
#include <string>

#include "core/launch.h"

namespace gale {
namespace {

// Runs twice: to count each atom's ghosts, and to write them once the counts are summed.
struct HaloKernel {
  Span<const Vec3d> x;
  Span<Count> first;
  Span<SiteSource> ghosts;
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
    if (ghosts && first[atom] == first[atom + 1]) return;
    const Vec3d fraction = to_fraction * (x[atom] - lo);
    const Range a = shifts(fraction.x, margin.x);
    const Range b = shifts(fraction.y, margin.y);
    const Range c = shifts(fraction.z, margin.z);
    if (!ghosts) {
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

const Buffer<SiteSource> &Halo::make(const Particles &atoms, const Box &box, double reach) {
  const Vec3d heights = box.heights();
  const auto margin_of = [&](int axis) {
    if (!box.periodic[axis]) return -1.0;
    const double margin = reach / heights[axis];
    if (margin > max_images) {
      throw std::runtime_error("the cutoff spans more than " + std::to_string(max_images) +
                               " periodic images of the box");
    }
    return margin + 1e-12;
  };
  const Vec3d margin{margin_of(0), margin_of(1), margin_of(2)};

  Buffer<Count> &first = first_.values();
  first.zeroed(atoms.total + 1);
  HaloKernel kernel{atoms.x.view(), first.span(), {}, box.edges.inverse(), box.lo, margin};
  launch("gale::count_ghosts", atoms.total, kernel);
  first_.accumulate();
  const auto count = static_cast<std::int64_t>(first_.last());
  check_atom_limit(atoms.total + count);
  ghosts_.resize(count);
  kernel.ghosts = ghosts_.span();
  if (count > 0) launch("gale::make_ghosts", atoms.total, kernel);
  return ghosts_;
}

}  // namespace gale
