// Bonds, angles and dihedrals from LAMMPS's tables.
#pragma once

#include "bonded/forms.h"
#include "core/buffer.h"

namespace gale::bonded {

template <class Real>
class Table {
 public:
  GALE_INLINE Table(const Form<Real> &form, Span<const BondedPiece<Real>> pieces)
      : form_(form), pieces_(pieces) {}

  // As in stock, a bond may be up to one piece short of the table.
  GALE_INLINE Value<Real> bond(Real rsq, BondStretch &overstretch) const {
    const Real r = std::sqrt(rsq);
    if (in_pieces(r) <= -1) overstretch = BondStretch::below_table;
    if (!(in_pieces(r) < form_.b)) overstretch = BondStretch::above_table;
    const Value<Real> value = at(r);
    return {value.energy, r > 0 ? value.slope / (2 * r) : 0};
  }

  GALE_INLINE Value<Real> angle(const Bend<Real> &bend) const {
    const Value<Real> value = at(bend.theta());
    return {value.energy, -value.slope / bend.bounded_sine()};
  }

  GALE_INLINE Value<Real> torsion(Real cosine, Real sine) const {
    const Real phi = std::atan2(sine, cosine);
    return at(phi < 0 ? phi + Real(2 * M_PI) : phi);
  }

 private:
  GALE_INLINE Real in_pieces(Real x) const { return (x - form_.c) * form_.d; }

  GALE_INLINE Value<Real> at(Real x) const {
    const Real index = std::floor(clamp(in_pieces(x), Real(0), form_.b - 1));
    const Real t = in_pieces(x) - index;
    const BondedPiece<Real> p = pieces_[static_cast<int>(form_.a) + static_cast<int>(index)];
    return {cubic(t, p.energy[0], p.energy[1], p.energy[2], p.energy[3]),
            cubic(t, p.slope[0], p.slope[1], p.slope[2], p.slope[3])};
  }

  Form<Real> form_;
  Span<const BondedPiece<Real>> pieces_;
};

}  // namespace gale::bonded
