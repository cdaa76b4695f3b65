#include "actions/second_list.h"

namespace gale {
namespace {

// Images are made of what lies in the box. An atom that is there keeps its bits.
struct CopyIntoBox {
  Span<const Vec3d> from;
  Span<Vec3d> to;
  Box box;
  Triangular to_fraction;

  GALE_INLINE void operator()(int i) const {
    const Vec3d s = to_fraction * (from[i] - box.lo);
    const auto beyond = [&](int axis) { return box.periodic[axis] ? std::floor(s[axis]) : 0; };
    to[i] = from[i] - box.edges * Vec3d{beyond(0), beyond(1), beyond(2)};
  }
};

}  // namespace

Workspace &SecondList::build(const Workspace &run, const Box &box, const ListRules &rules) {
  Particles &atoms = work_.atoms;
  const int owned = atoms.owned = run.atoms.owned;
  atoms.set_others(0, 0);
  for_each_column(
      Guests::labels & ~column::mass,
      [&](Columns, auto &to, const auto &from) { to.copy_first(from, owned); }, atoms, run.atoms);
  atoms.origin.copy_first(run.atoms.origin, owned);
  atoms.x.resize(owned);
  launch("gale::copy_into_box", owned,
         CopyIntoBox{run.atoms.x.view(), atoms.x.span(), box, box.edges.inverse()});

  Bounds bounds = find_bounds(atoms, owned, bounds_);
  work_.evaluated_in = box.edges;
  work_.guests.forget();
  bounds.gaps = work_.guests.invite(box, rules.longest_cutoff());
  work_.sort_sites(halo_.make(atoms, box, rules.longest_cutoff()), box, rules, bounds);
  work_.list.copy_specials(run.list);
  work_.list.build(atoms, work_.sites, box, rules);
  return work_;
}

}  // namespace gale
