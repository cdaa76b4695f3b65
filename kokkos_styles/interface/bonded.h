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
  } kind;
  double a = 0, b = 0, c = 0, d = 0, e = 0;
};

constexpr double least_sine = 0.001;  // by which the force of an angle is divided

struct AngleTerm {
  double energy, slope;  // by the cosine
};

GALE_INLINE AngleTerm delta_angle(const BondedForm &form, double cosine) {
  const double sine = std::sqrt(1 - cosine * cosine);
  const double cotangent = cosine / (sine > least_sine ? sine : least_sine);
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

// Its totals are one for each section, and then one for all end pairs.
struct BondedSpec {
  // The terms of a style, or of a hybrid's sub-style.
  struct Section {
    BondedClass kind;
    std::vector<BondedTerm> terms;
  };
  struct EndPair {
    double c12, c6;
  };

  std::vector<BondedForm> forms;
  int atom_types = 0;
  std::vector<EndPair> end_pairs;  // by pair_index(); empty if no form needs it
  // In the order of the classes. None to keep the present ones, whose forms must keep their places.
  std::optional<std::vector<Section>> sections;
};

}  // namespace gale
