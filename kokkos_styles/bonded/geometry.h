// From the positions of a term's atoms to its coordinate, and from its forms back to the forces.
#pragma once

#include "bonded/class2.h"
#include "bonded/forms.h"
#include "bonded/table.h"
#include "formulas/torsion.h"
#include "neighbors/particles.h"

namespace gale::bonded {

// The terms that a kernel can evaluate. The fewer they are, the fewer registers it needs.
enum class Repertoire : std::uint8_t { common_bonds, common, all };

// The differences of positions are taken in double, and all else in `Real`.
template <class Real, Repertoire repertoire>
struct Geometry {
  using Number = Real;
  using Term = Evaluated<Real>;

  Span<const Vec3d> x;
  Span<const int> type;
  Span<const double> charge;
  Span<const int> place;
  Span<const Form<Real>> forms;
  Span<const BondedPiece<Real>> pieces;
  Span<const BondedTerm> terms;
  Span<const Vec3<int>> shifts;
  Span<const EndPair<Real>> end_pairs;
  int atom_types;
  int first_angle, first_torsion;
  Triangular edges;
  Span<int> clamped, broken, below_table, above_table;

  GALE_INLINE Term evaluate(int index) const {
    const BondedTerm term = terms[index];
    const Vec3d anchor = x[place_of(term.atoms[1])];
    const Vec3<int> shift = shifts[index];
    Term e{};
    e.atoms = repertoire == Repertoire::common_bonds || index < first_angle ? 2
              : index < first_torsion                                       ? 3
                                                                            : 4;
    e.r1 = seen_from(anchor, term.atoms[0], shift.x).template as<Real>();
    if (e.atoms > 2) e.r3 = seen_from(anchor, term.atoms[2], shift.y).template as<Real>();
    if (e.atoms == 2) {
      stretch(term, e);
    } else if (e.atoms == 3) {
      bend(term, e);
    } else {
      e.r4 = seen_from(anchor, term.atoms[3], shift.z).template as<Real>();
      twist(term, shift, e);
    }
    return e;
  }

 private:
  GALE_INLINE int place_of(int atom) const { return place ? place[atom] : atom; }

  GALE_INLINE Vec3d seen_from(const Vec3d &anchor, int atom, int shift) const {
    const Vec3d d = x[place_of(atom)] - anchor;
    return shift == 0 ? d : d + edges * SiteSource{0, shift}.edges_away();
  }

  // For the kinds that are not common, and cost the other kernels nothing.
  static GALE_INLINE bool is(const Form<Real> &form, BondedForm::Kind kind) {
    return repertoire == Repertoire::all && form.kind == kind;
  }
  GALE_INLINE const Form<Real> *rows_of(const BondedTerm &term) const {
    return forms.range(term.first_form, term.forms);
  }

  template <class Formula>
  GALE_INLINE Value<Real> sum_of_forms(const BondedTerm &term, const Formula &formula) const {
    Value<Real> sum{0, 0};
    for (int k = 0; k < term.forms; ++k) {
      const Value<Real> value = formula(forms[term.first_form + k]);
      sum = {sum.energy + value.energy, sum.slope + value.slope};
    }
    return sum;
  }

  GALE_INLINE void stretch(const BondedTerm &term, Term &e) const {
    BondStretch overstretch = BondStretch::fine;
    const Value<Real> value = sum_of_forms(term, [&](const Form<Real> &form) {
      const Real rsq = dot(e.r1, e.r1);
      if (is(form, BondedForm::table)) return Table<Real>(form, pieces).bond(rsq, overstretch);
      if (is(form, BondedForm::class2_bond)) return class2::bond(form, rsq);
      return bond(form, rsq, overstretch);
    });
    if (repertoire == Repertoire::all && overstretch >= BondStretch::below_table) {
      (overstretch == BondStretch::below_table ? below_table : above_table)[0] = 1;
    } else if (overstretch != BondStretch::fine) {
      (overstretch == BondStretch::broken ? broken : clamped)[0] = 1;
    }
    e.energy = value.energy;
    e.f1 = e.r1 * (-2 * value.slope);
  }

  GALE_INLINE void bend(const BondedTerm &term, Term &e) const {
    const Bend<Real> arms(e.r1, e.r3);
    if (is(*rows_of(term), BondedForm::class2_angle)) return class2::angle(rows_of(term), arms, e);
    const Vec3<Real> across = e.r3 - e.r1;
    Real tension = 0;
    const Value<Real> value = sum_of_forms(term, [&](const Form<Real> &form) {
      if (is(form, BondedForm::table)) return Table<Real>(form, pieces).angle(arms);
      if (form.kind != BondedForm::urey_bradley) return angle(form, arms);
      const Value<Real> brace = spring(form, dot(across, across));
      tension += 2 * brace.slope;
      return Value<Real>{brace.energy, 0};
    });
    e.energy = value.energy;
    e.f1 = mad(across, tension, arms.opening1() * (value.slope * arms.inverse1));
    e.f3 = mad(across, -tension, arms.opening2() * (value.slope * arms.inverse2));
  }

  // The force grows without bound as three atoms line up, and float's error as its square. That is
  // too rare for a measurement to catch, so the planes of such a term are found in double.
  GALE_INLINE Torsion<Real> torsion_of(const BondedTerm &term, const Vec3<int> &shift,
                                       const Term &e) const {
    const Torsion<Real> phi(e.r1, e.r3, e.r4);
    if constexpr (std::is_same_v<Real, float>) {
      if (phi.is_nearly_straight()) {
        const Vec3d anchor = x[place_of(term.atoms[1])];
        return Torsion<Real>(Torsion<double>(seen_from(anchor, term.atoms[0], shift.x),
                                             seen_from(anchor, term.atoms[2], shift.y),
                                             seen_from(anchor, term.atoms[3], shift.z)));
      }
    }
    return phi;
  }

  GALE_INLINE void twist(const BondedTerm &term, const Vec3<int> &shift, Term &e) const {
    if (is(*rows_of(term), BondedForm::class2_improper)) return class2::improper(rows_of(term), e);
    const Torsion<Real> phi = torsion_of(term, shift, e);
    if (is(*rows_of(term), BondedForm::class2_dihedral))
      return class2::dihedral(rows_of(term), phi, e);
    const Value<Real> value = sum_of_forms(term, [&](const Form<Real> &form) {
      if (is(form, BondedForm::table))
        return Table<Real>(form, pieces).torsion(phi.cosine(), phi.sine());
      if (form.kind != BondedForm::end_pair) return torsion(form, phi.cosine(), phi.sine());
      const int i = place_of(term.atoms[0]);
      const int j = place_of(term.atoms[3]);
      const Vec3<Real> across = e.r4 - e.r1;
      e.ends = end_pair(form, end_pairs[pair_index(atom_types, type[i], type[j])],
                        static_cast<Real>(charge[i] * charge[j]), dot(across, across));
      return Value<Real>{0, 0};
    });
    const auto forces = phi.forces(value.slope);
    e.energy = value.energy;
    e.f1 = forces.f1;
    e.f3 = forces.f3;
    e.f4 = forces.f4;
  }
};

}  // namespace gale::bonded
