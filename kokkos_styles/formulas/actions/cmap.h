// CHARMM's correction map: an energy of the two dihedral angles that five atoms of a backbone span.
// MacKerell, Feig and Brooks, J. Comput. Chem. 25, 1400 (2004).
#pragma once

#include "formulas/periods.h"
#include "formulas/torsion.h"
#include "interface/action.h"

namespace gale {

// The arrays are the device's.
struct CrossTerms {
  static constexpr int width = 5;
  static constexpr int tally_size = 7;  // the energy, and then the virial
  // Along each angle, from -pi. A cell holds the coefficient of s^i t^j at 4 i + j.
  static constexpr int cells = 24, cell_size = 16;

  const int *start;        // of each atom's memberships, by the host's index
  const int *memberships;  // width * term + the atom's place in it
  const int *map_of;       // by term
  const double *maps;
  Vec3d *corners;  // positions, by membership

  template <class Visit>
  GALE_INLINE void for_each_membership(int row, const Visit &visit) const {
    for (int k = start[row]; k < start[row + 1]; ++k) visit(memberships[k]);
  }
};

// Hands each term the positions of its atoms.
struct PlaceCorners : Action {
  static constexpr const char *label = "gale::cmap_corners";
  static constexpr Columns of_partners = column::x;
  CrossTerms terms;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    terms.for_each_membership(atoms.host_index(i),
                              [&](int corner) { terms.corners[corner] = atoms.x[i]; });
  }
};

// Each atom evaluates its terms and keeps its own force. A term's middle atom tallies it.
struct CrossTermForces : Action {
  static constexpr const char *label = "gale::cmap";
  static constexpr Columns writes = column::f;
  static constexpr int sums = CrossTerms::tally_size;
  CrossTerms terms;
  Periods periods;
  double *tallies;  // each atom's share, if wanted

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const int row = atoms.host_index(i);
    for (int k = 0; tallies != nullptr && k < sums; ++k) tallies[sums * row + k] = 0;
    terms.for_each_membership(row, [&](int corner) {
      const int term = corner / CrossTerms::width;
      const int role = corner % CrossTerms::width;
      double tally[sums] = {};
      atoms.f[i] += force_on(term, role, tally);
      for (int k = 0; k < sums; ++k) {
        if (role == 2) share[k] += tally[k];
        if (tallies != nullptr) tallies[sums * row + k] += tally[k] / CrossTerms::width;
      }
    });
  }

 private:
  struct Height {
    double energy, by_phi, by_psi;
  };
  struct Cell {
    int index;
    double fraction;
  };

  static constexpr double cells_per_radian = CrossTerms::cells / (2 * M_PI);

  static GALE_INLINE Cell cell_of(const Torsion<double> &angle) {
    const double place = (std::atan2(angle.sine(), angle.cosine()) + M_PI) * cells_per_radian;
    const double first = std::floor(clamp(place, 0.0, CrossTerms::cells - 1.0));
    return {static_cast<int>(first), place - first};
  }

  GALE_INLINE Height height(int term, const Cell &phi, const Cell &psi) const {
    const int map = terms.map_of[term];
    const int first = ((map * CrossTerms::cells + phi.index) * CrossTerms::cells + psi.index) *
                      CrossTerms::cell_size;
    Height h{0, 0, 0};
    for (int row = first + 12; row >= first; row -= 4) {
      const double *c = terms.maps + row;
      h.by_phi = mad(h.by_phi, phi.fraction, h.energy);
      h.by_psi = mad(h.by_psi, phi.fraction, polynomial(psi.fraction, c[1], 2 * c[2], 3 * c[3]));
      h.energy = mad(h.energy, phi.fraction, polynomial(psi.fraction, c[0], c[1], c[2], c[3]));
    }
    return {h.energy, h.by_phi * cells_per_radian, h.by_psi * cells_per_radian};
  }

  GALE_INLINE Vec3d force_on(int term, int role, double *tally) const {
    const auto bond = [&](int from, int to) {
      const int first = CrossTerms::width * term;
      return periods.image_near(terms.corners[first + to] - terms.corners[first + from], {});
    };
    // Seen from the middle atom.
    const Vec3d r2 = bond(2, 1);
    const Vec3d r1 = r2 + bond(1, 0);
    const Vec3d r4 = bond(2, 3);
    const Vec3d r5 = r4 + bond(3, 4);
    const Torsion<double> phi(r1 - r2, -r2, r4 - r2);
    const Torsion<double> psi(r2, r4, r5);
    constexpr double in_line = 1e-4;  // stock leaves such a term out
    if (phi.least_area_sq() < in_line || psi.least_area_sq() < in_line) return {};

    const Height h = height(term, cell_of(phi), cell_of(psi));
    const Torsion<double>::Forces a = phi.forces(h.by_phi);
    const Torsion<double>::Forces b = psi.forces(h.by_psi);
    const Vec3d f2 = b.f1 - (a.f1 + a.f3 + a.f4);
    const Vec3d f4 = a.f4 + b.f3;

    Vec3d diagonal{};
    Vec3d shear{};
    Vec3d own = -(a.f1 + f2 + f4 + b.f4);
    const auto add = [&](int whose, const Vec3d &r, const Vec3d &f) {
      diagonal += componentwise(r, f);
      shear += {r.x * f.y, r.x * f.z, r.y * f.z};
      if (whose == role) own = f;
    };
    add(0, r1, a.f1);
    add(1, r2, f2);
    add(3, r4, f4);
    add(4, r5, b.f4);
    tally[0] = h.energy;
    put(tally + 1, diagonal);
    put(tally + 4, shear);
    return own;
  }
};

}  // namespace gale
