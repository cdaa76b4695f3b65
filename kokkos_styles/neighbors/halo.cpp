#include "neighbors/halo.h"

#include <stdexcept>
#include <string>

#include "core/launch.h"

namespace gale {
namespace {

struct HaloKernel {
  using value_type = std::int64_t;

  Span<const Vec3d> x;
  Span<Image> ghosts;
  std::int64_t room;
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

  GALE_INLINE void operator()(int atom, std::int64_t &made, bool final) const {
    const Vec3d fraction = to_fraction * (x[atom] - lo);
    const Range a = shifts(fraction.x, margin.x);
    const Range b = shifts(fraction.y, margin.y);
    const Range c = shifts(fraction.z, margin.z);
    std::int64_t slot = made;
    made += a.count() * b.count() * c.count() - 1;
    if (!final || made > room) return;
    for (int k = c.first; k <= c.last; ++k) {
      for (int j = b.first; j <= b.last; ++j) {
        for (int i = a.first; i <= a.last; ++i) {
          if (i != 0 || j != 0 || k != 0) ghosts[slot++] = {atom, Image::pack(i, j, k)};
        }
      }
    }
  }
};

}  // namespace

void make_halo(const Particles &atoms, const Box &box, double reach, Buffer<Image> &ghosts) {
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

  ghosts.resize(ghosts.capacity());
  for (;;) {
    const auto room = static_cast<std::int64_t>(ghosts.size());
    std::int64_t count = 0;
    scan("gale::make_ghosts", atoms.owned,
         HaloKernel{atoms.x.view(), ghosts.span(), room, box.edges.inverse(), box.lo, margin},
         count);
    check_atom_limit(atoms.owned + count);
    ghosts.resize(count);
    if (count <= room) return;
  }
}

}  // namespace gale
