// From the positions of a term's atoms to its coordinate, and from its forms back to the forces.
#pragma once

#include "bonded/forms.h"
#include "formulas/torsion.h"
#include "neighbors/particles.h"

namespace gale::bonded {

// A term's first, third and fourth atoms, seen from its second. The force on that one balances.
struct Evaluated {
  int atoms;
  Vec3d r1, r3, r4;
  Vec3d f1, f3, f4;
  double energy;
  PairValue ends;  // not part of the above

  GALE_INLINE Vec3d end_force() const { return (r1 - r4) * ends.force_over_r; }  // on the first

  GALE_INLINE Vec3d force_on(int role) const {
    Vec3d f = -(f1 + f3 + f4);
    if (role == 0) f = f1 + end_force();
    if (role == 2) f = f3;
    if (role == 3) f = f4 - end_force();
    return f;
  }
};

struct Geometry {
  Span<const Vec3d> x;
  Span<const int> type;
  Span<const double> charge;
  Span<const int> place;
  Span<const BondedForm> forms;
  Span<const BondedTerm> terms;
  Span<const Vec3<int>> shifts;
  Span<const BondedSpec::EndPair> end_pairs;
  int atom_types;
  int first_angle, first_torsion;
  Triangular edges;
  Span<int> clamped, broken;

  // Without the other kinds of term, a kernel needs half the registers.
  template <bool only_bonds = false>
  GALE_INLINE Evaluated evaluate(int index) const {
    const BondedTerm term = terms[index];
    const Vec3d anchor = x[place_of(term.atoms[1])];
    const Vec3<int> shift = shifts[index];
    Evaluated e{};
    e.atoms = only_bonds || index < first_angle ? 2 : index < first_torsion ? 3 : 4;
    e.r1 = seen_from(anchor, term.atoms[0], shift.x);
    if (e.atoms > 2) e.r3 = seen_from(anchor, term.atoms[2], shift.y);
    if (e.atoms == 2) {
      stretch(term, e);
    } else if (e.atoms == 3) {
      bend(term, e);
    } else {
      e.r4 = seen_from(anchor, term.atoms[3], shift.z);
      twist(term, e);
    }
    return e;
  }

 private:
  GALE_INLINE int place_of(int atom) const { return place ? place[atom] : atom; }

  GALE_INLINE Vec3d seen_from(const Vec3d &anchor, int atom, int shift) const {
    const Vec3d d = x[place_of(atom)] - anchor;
    return shift == 0 ? d : d + edges * SiteSource{0, shift}.edges_away();
  }

  template <class Formula>
  GALE_INLINE Value sum_of_forms(const BondedTerm &term, const Formula &formula) const {
    Value sum{0, 0};
    for (int k = 0; k < term.forms; ++k) {
      const Value value = formula(forms[term.first_form + k]);
      sum = {sum.energy + value.energy, sum.slope + value.slope};
    }
    return sum;
  }

  GALE_INLINE void stretch(const BondedTerm &term, Evaluated &e) const {
    BondStretch overstretch = BondStretch::fine;
    const Value value = sum_of_forms(
        term, [&](const BondedForm &form) { return bond(form, dot(e.r1, e.r1), overstretch); });
    if (overstretch != BondStretch::fine)
      (overstretch == BondStretch::broken ? broken : clamped)[0] = 1;
    e.energy = value.energy;
    e.f1 = e.r1 * (-2 * value.slope);
  }

  GALE_INLINE void bend(const BondedTerm &term, Evaluated &e) const {
    const double inverse1 = inverse_sqrt(dot(e.r1, e.r1));
    const double inverse3 = inverse_sqrt(dot(e.r3, e.r3));
    const Vec3d u1 = e.r1 * inverse1;
    const Vec3d u3 = e.r3 * inverse3;
    const double cosine = clamp(dot(u1, u3), -1.0, 1.0);
    const Vec3d across = e.r3 - e.r1;
    double tension = 0;
    const Value value = sum_of_forms(term, [&](const BondedForm &form) {
      if (form.kind != BondedForm::urey_bradley) return angle(form, cosine);
      const Value brace = spring(form, dot(across, across));
      tension += 2 * brace.slope;
      return Value{brace.energy, 0};
    });
    e.energy = value.energy;
    e.f1 = mad(across, tension, mad(u1, cosine, -u3) * (value.slope * inverse1));
    e.f3 = mad(across, -tension, mad(u3, cosine, -u1) * (value.slope * inverse3));
  }

  GALE_INLINE void twist(const BondedTerm &term, Evaluated &e) const {
    const Torsion phi(e.r1, e.r3, e.r4);
    const Value value = sum_of_forms(term, [&](const BondedForm &form) {
      if (form.kind != BondedForm::end_pair) return torsion(form, phi.cosine(), phi.sine());
      const int i = place_of(term.atoms[0]);
      const int j = place_of(term.atoms[3]);
      const Vec3d across = e.r4 - e.r1;
      e.ends = end_pair(form, end_pairs[pair_index(atom_types, type[i], type[j])],
                        charge[i] * charge[j], dot(across, across));
      return Value{0, 0};
    });
    const Torsion::Forces forces = phi.forces(value.slope);
    e.energy = value.energy;
    e.f1 = forces.f1;
    e.f3 = forces.f3;
    e.f4 = forces.f4;
  }
};

}  // namespace gale::bonded
