// The coefficients of each pair potential. Tables by pair of types follow pair_index().
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "interface/arcs.h"
#include "interface/four_site_water.h"
#include "interface/many_body.h"
#include "interface/re_squared.h"
#include "interface/soft_matter.h"
#include "interface/vec3.h"

namespace gale {

// c12 / r^12 - c6 / r^6 - offset
struct LennardJonesPair {
  double cutoff_sq, c12, c6, offset;
};

struct CoulombPair {
  double cutoff_sq, prefactor;  // the prefactor holds the unit conversion and any scale
};

// A van der Waals term and a Coulomb term, either of which may be absent.
struct CentralSpec {
  enum class Coulomb : std::uint8_t { none, cut, debye, dsf, wolf, ewald, charmm, charmmfsh };

  std::vector<LennardJonesPair> lennard_jones;
  double switch_from_sq = -1;     // where CHARMM's switch starts; negative for a plain cut
  double force_switch_to_sq = 0;  // its end, if it switches the force and not the energy
  Coulomb coulomb = Coulomb::none;
  std::vector<CoulombPair> coulomb_pairs;
  double screening = 0;       // kappa, alpha or g_ewald
  double coulomb_cutoff = 0;  // for the forms that shift or switch
  double self_prefactor = 0;  // for dsf and wolf
  double coulomb_switch_from_sq = 0;

  CentralSpec without_tables() const {
    return {{},
            switch_from_sq,
            force_switch_to_sq,
            coulomb,
            {},
            screening,
            coulomb_cutoff,
            self_prefactor,
            coulomb_switch_from_sq};
  }
};

struct Curve;

// Functions of distance that GALE has tabulated, with or without a Coulomb term.
struct TabulatedSpec {
  // A multiple of one of the curves, or nothing if the cutoff is zero.
  struct Use {
    int curve;
    double cutoff_sq, force_scale, energy_scale;
  };

  std::vector<std::shared_ptr<const Curve>> curves;
  std::vector<Use> dispersion;
  std::vector<Use> per_charges;  // a Coulomb term for two unit charges; empty if there is none
  CentralSpec electrostatics;    // or one of these, with no Lennard-Jones term
  // Some stock styles leave the special_bonds factor out of one or both.
  bool weighs_force = true, weighs_energy = true;
  bool for_shells = false;  // the Coulomb term is CORESHELL's, which lets two atoms coincide
};

// Terms that stay finite where two atoms overlap, for a solute that fades in or out.
struct SoftCoreSpec {
  enum class Form : std::uint8_t { none, lennard_jones, class2, morse };
  // With D = place + steepness r^6, Lennard-Jones is 4 strength (1/D^2 - 1/D) - rest, and class 2
  // is strength (2/D^1.5 - 3/D) - rest. With x = exp(steepness (place - r)), Morse is
  // strength x (x - 2) + rest x^3.
  struct Dispersion {
    double cutoff_sq, strength, steepness, place, rest;
  };
  // prefactor / sqrt(core_sq + r^2)
  struct Electrostatics {
    double cutoff_sq, prefactor, core_sq;
  };

  Form form = Form::none;
  std::vector<Dispersion> dispersion;
  double switch_from_sq = -1;                  // as in CentralSpec
  std::vector<Electrostatics> electrostatics;  // empty for none
  double screening = 0;                        // g_ewald; 0 for a plain cutoff
};

// Atoms that carry a shell or a Drude particle.
struct PolarizableSpec {
  // Whose distances the Ewald term lengthens a little, so that two atoms may coincide.
  enum class Ewald : std::uint8_t { none, spreads_specials, spreads_all };
  enum class Damping : std::uint8_t { none, thole, tang_toennies };
  struct Pair {
    LennardJonesPair lennard_jones;
    CoulombPair coulomb;  // of the Ewald term and of the damping
    double rate;          // at which the damping fades with distance
    int order;            // of Tang and Toennies's series
  };
  // A core or its Drude particle. All is zero for any other atom.
  struct Pole {
    double induced;  // the part of its charge that belongs to the dipole
    int partner;
  };

  Ewald ewald = Ewald::none;
  double screening = 0;
  Damping damping = Damping::none;
  std::vector<Pair> pairs;
  std::shared_ptr<const std::vector<Pole>> poles;  // by atom ID; for a damping
};

// The tables of pair_style table, as stock has made them.
struct TableSpec {
  enum class Lookup : std::uint8_t { linear, spline, bitmap };
  // The force over r and the energy in one bin, as c[0] + c[1] p + ..., with p from 0 to 1. In a
  // bitmap they are linear, and p = (r^2 - c[2]) c[3].
  struct Bin {
    std::array<double, 4> force, energy;
  };
  struct Pair {
    double cutoff_sq, inner_sq;
    double per_width;  // bins in a unit of r^2
    int shift;         // in a bitmap, the low bits of r^2 as a float that do not pick the bin
    int first;
  };

  Lookup lookup = Lookup::linear;
  int bins_in_table = 0;
  std::shared_ptr<const std::vector<Bin>> bins;
  std::vector<Pair> pairs;
};

struct Tip4pSpec {
  using Part = std::variant<CentralSpec, SoftCoreSpec>;

  Part dispersion, electrostatics;  // between the atoms, and between the charges
  FourSiteWater water;
};

struct GayBerneSpec {
  struct Shape {
    Vec3d axes_sq;   // the semi-axes, squared
    Vec3d well;      // the relative well depths, to the power -1/mu
    double measure;  // (ab + c^2) sqrt(ab)
    bool sphere;
  };
  struct Pair {
    double epsilon, sigma;
    LennardJonesPair spheres;  // its cutoff serves every form
  };

  double gamma = 1, half_upsilon = 0, mu = 1;
  std::vector<Shape> shapes;  // by type
  std::vector<Pair> pairs;
  std::vector<Vec3d> wells;  // that the first type shows to the second; empty for its shape's
};

struct EamSpec {
  struct Tables {
    std::vector<Cubics> embedding, density, pair;  // a pair spline holds r times the energy
    double inverse_dr, inverse_drho, rho_max, cutoff_sq;
    // The densities; and their slopes, followed by those of the pair energies, each over r.
    Arcs density_arcs{}, force_arcs{};
  };
  struct Pair {
    int density;  // the spline of what the second type gives to the first
    int pair;
    double scale;
  };

  std::shared_ptr<const Tables> tables;
  std::vector<int> embedding;  // by type
  std::vector<Pair> pairs;
};

struct BornSpec {
  struct Type {
    double radius, offset_radius, scaled_radius;
    double alpha, beta, gamma;
    double surface;  // the nonpolar energy when the Born radius equals `radius`
  };
  // height / (1 + (r - peak)^2 + 0.3 (r - peak)^6) up to `reach`, added to the first's integral.
  struct Neck {
    double peak, height, reach;
  };

  bool rescale = true;  // false for HCT, which uses the integral as it is
  std::vector<Type> types;
  std::vector<Neck> necks;  // empty without the neck term
  std::vector<LennardJonesPair> lennard_jones;
  double coulomb_constant = 0, solute = 1, solvent = 1, kappa = 0;
  double cutoff = 0;  // 0 for all pairs

  BornSpec without_tables() const {
    return {rescale, {}, {}, {}, coulomb_constant, solute, solvent, kappa, cutoff};
  }
};

using PotentialSpec =
    std::variant<CentralSpec, TabulatedSpec, TableSpec, Tip4pSpec, GayBerneSpec, ReSquaredSpec,
                 EamSpec, BornSpec, SoftCoreSpec, PolarizableSpec, TersoffSpec, BendingSpec,
                 AdpSpec, MeamSpec, DipoleSpec, DpdSpec, ColloidSpec>;

}  // namespace gale
