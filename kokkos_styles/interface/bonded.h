// Bonds, angles, dihedrals and impropers, for runs that stay on the device.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "interface/vec3.h"

namespace gale {

enum BondedClass : std::uint8_t { bonds, angles, dihedrals, impropers, bonded_classes };

// One energy term. A type of bond, angle or torsion is the sum of any number of them.
struct BondedForm {
  enum Kind : std::uint8_t {
    harmonic_bond,      // k (r - r0)^2;                          {k, r0}
    morse_bond,         // D (1 - exp(-alpha (r - r0)))^2;        {D, r0, alpha}
    fene_bond,          // FENE with a core, in r - shift;        {k, r0, epsilon, sigma, shift}
    harmonic_angle,     // k (theta - theta0)^2;                  {k, theta0}
    cosine_angle,       // k (1 + cos theta);                     {k}
    squared_angle,      // k (cos theta - cos theta0)^2;          {k, cos theta0}
    delta_angle,        // k (1 - cos(theta - theta0));           {k, cos theta0, sin theta0}
    periodic_angle,     // k (1 - b cos n theta);                 {k, n, b}
    urey_bradley,       // a harmonic bond from end to end;       {k, r0}
    cosine_torsion,     // k (1 + cos(n phi - d));                {k, n, cos d, sin d}
    quartic_torsion,    // a polynomial in cos phi;               {a0, a1, a2, a3, a4}
    harmonic_improper,  // k (|phi| - phi0)^2;                    {k, phi0}
    // Lennard-Jones and Coulomb between the ends of a dihedral, which count as a pair. Its last two
    // numbers may be zero: {weight, Coulomb constant, r^-6 where the energy is shifted to zero,
    // 1 / r where the Coulomb force is}
    end_pair,

    // The kinds from here on take a larger kernel, and each is the whole of its type's energy.
    // In pieces of equal width: {first piece, pieces, start, pieces per unit of r or of the angle}
    table,
    // Class 2: Sun, J. Phys. Chem. B 102, 7338 (1998). Rows of `more` follow, as listed below.
    class2_bond,      // {r0, k2, k3, k4}
    class2_angle,     // {theta0, k2, k3, k4}
    class2_dihedral,  // {M, theta1, theta2} of the angle-angle-torsion term
    class2_improper,  // {k, chi0}
    more,
  } kind;
  double a = 0, b = 0, c = 0, d = 0, e = 0;

  bool is_common() const { return kind <= end_pair; }
};

// The places of a class 2 type's rows after its first.
namespace class2 {
enum AngleRow : std::uint8_t {
  bond_bond = 1,  // {M, r1, r2}
  bond_angle,     // {N1, N2, r1, r2}
};
enum DihedralRow : std::uint8_t {
  cosines = 1,  // the factors of cos phi, cos 2 phi and cos 3 phi, and a constant
  sines,        // those of the sines
  // The factors of the three cosines, and the value at rest of the coordinate that multiplies them.
  first_bond,
  middle_bond,
  last_bond,
  first_angle,
  last_angle,
  end_bonds,  // {N, r1, r3}
};
enum ImproperRow : std::uint8_t {
  angle_pairs = 1,  // {M1, M2, M3}
  angles_at_rest,   // {theta1, theta2, theta3}
};
}  // namespace class2

// Two cubics in the fraction of the piece's width. LAMMPS tabulates the slope apart from the
// energy.
template <class Real>
struct alignas(16) BondedPiece {
  Real energy[4], slope[4];
};

constexpr double least_sine = 0.001;  // by which the force of an angle is divided

template <class Real>
struct BondedValue {
  Real energy;
  Real slope;  // by r^2 for a bond, by cos theta for an angle, and by phi for a torsion
};

template <class Form, class Real>
GALE_INLINE BondedValue<Real> delta_angle(const Form &form, Real cosine, Real sine) {
  const Real cotangent = cosine / (sine > Real(least_sine) ? sine : Real(least_sine));
  return {form.a * (1 - cosine * form.b - sine * form.c), form.a * (cotangent * form.c - form.b)};
}

struct alignas(8) BondedTerm {
  int atoms[4];  // in the caller's order, partners too; the first 2, 3 or 4 count
  int first_form, forms;
};

// Those that keep tallies apart from the pair style's: the bonded classes, and then k-space.
constexpr int kspace_tally = bonded_classes, tally_classes = bonded_classes + 1;

// An atom's share of the terms of one of them: the virial, and then the energy.
struct BondedTally {
  double value[7];
};

template <class Real>
struct EndPair {
  Real c12, c6;
};

// Its totals are one for each section, and then one for all end pairs.
struct BondedSpec {
  // The terms of a style, or of a hybrid's sub-style.
  struct Section {
    BondedClass kind;
    std::vector<BondedTerm> terms;
  };

  std::vector<BondedForm> forms;
  std::vector<BondedPiece<double>> pieces;
  int atom_types = 0;
  std::vector<EndPair<double>> end_pairs;  // by pair_index(); empty if no form needs it
  // In the order of the classes. None to keep the present ones, whose forms must keep their places.
  std::optional<std::vector<Section>> sections;
};

}  // namespace gale
