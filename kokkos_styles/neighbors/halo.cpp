#include "neighbors/halo.h"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace gale {
namespace {

struct MakeGhosts {
  Span<const Vec3d> x;
  GhostMaker maker;

  GALE_INLINE void operator()(int atom, Sums<double, 1> &count) const {
    count[0] = maker(atom, x[atom]);
  }
};

}  // namespace

// In box edges, and negative where the box is not periodic.
Vec3d Halo::margins(const Box &box, double reach) {
  const Vec3d heights = box.heights();
  const auto of = [&](int axis) { return box.periodic[axis] ? reach / heights[axis] + 1e-12 : -1; };
  return {of(0), of(1), of(2)};
}

GhostMaker Halo::maker(const Particles &atoms, const Box &box) {
  if (!std::exchange(counts_from_zero_, false)) made_.zeroed(1);
  first_.resize(atoms.total);
  return {
      sources_.span(),     first_.span(), made_.span(),        static_cast<int>(sources_.size()),
      box.edges.inverse(), box.lo,        margins(box, reach_)};
}

GhostMaker Halo::anticipate(const Particles &atoms, const std::optional<Box> &box) {
  anticipated_ = reach_ >= 0 ? box : std::nullopt;
  return anticipated_ ? maker(atoms, *box) : GhostMaker{};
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

Ghosts Halo::make(const Particles &atoms, const Box &box, double reach) {
  const Vec3d margin = margins(box, reach);
  if (std::max({margin.x, margin.y, margin.z}) > max_images + 1e-12) {
    throw std::runtime_error("the cutoff spans more than " + std::to_string(max_images) +
                             " periodic images of the box");
  }
  const bool ready = is_anticipated(box, reach);
  anticipated_.reset();
  reach_ = reach;
  const auto count_anew = [&] {
    reduce("gale::make_ghosts", atoms.total, total_, MakeGhosts{atoms.x.view(), maker(atoms, box)});
    count_ = total_.read()[0];
  };
  if (!ready) count_anew();
  const auto count = static_cast<std::int64_t>(std::max(count_, 0.0));
  check_atom_limit(atoms.total + count);
  const auto room = static_cast<std::int64_t>(sources_.size());
  const std::int64_t ample = count > 0 ? count + count / 32 + 32 : 0;
  if (count > room || room > ample + ample / 4) sources_.resize(ample);
  if (count > room) count_anew();
  return take_as_made();
}

Ghosts Halo::take_as_made() {
  anticipated_.reset();
  counts_from_zero_ = first_.size() > 0;
  return {sources_.span(), first_.view(), made_.span(), static_cast<int>(std::max(count_, 0.0)),
          static_cast<int>(sources_.size())};
}

}  // namespace gale
