// Each pair style against stock, in both precisions. These also run on several ranks.

#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

TEST(Parity, LennardJones) {
  expect_parity({lennard_jones()});
  expect_parity({lennard_jones({"block 0 4 0 4 0 4", "", 1})});
}

TEST(Parity, LennardJonesShiftTailAndMixing) {
  const std::string mixed =
      Crystal{}.atoms() + "pair_style lj/cut 2.5\npair_coeff 1 1 1 1\npair_coeff 2 2 0.5 1.1 2.8\n";
  expect_parity({mixed + "pair_modify shift yes mix arithmetic"});
  expect_parity({mixed + "pair_modify tail yes mix sixthpower"});
}

TEST(Parity, GayBerneRods) { expect_parity({rods()}); }

TEST(Parity, GayBerneUnlikeShapesSpheresAndPoints) {
  expect_parity({unlike_ellipsoids("1.0 1.0")});
  expect_parity({unlike_ellipsoids("-0.6 1.0") + "pair_modify shift yes"});
}

TEST(Parity, GayBerneWithNegativeAndFractionalExponents) {
  for (const char *exponents : {"0.7 -1.4", "-1.5 2.3", "3 2"}) {
    expect_parity({unlike_ellipsoids(exponents) + "set type 3 shape 1.2 1.0 1.2\nset type 4 shape "
                                                  "0.8 1.0 1.1\nset group all quat/random 5"});
  }
}

// A rod along z, a disc across x, and a sphere whose wells have an axis along y.
TEST(Parity, GayBerneUnlikeUniaxialShapes) {
  const std::string rod_and_disc = R"(
    set type 1 shape 1.0 1.0 1.8
    set type 2 shape 0.8 1.5 1.5
    pair_coeff 1 1 1.0 1.0 1.7 1.7 0.3 1.7 1.7 0.3
    pair_coeff 2 2 0.8 0.9 1.5 0.4 0.4 1.5 0.4 0.4 4.0
  )";
  expect_parity({unlike_ellipsoids("1.0 1.0") + rod_and_disc + "pair_modify shift yes"});
  for (const char *exponents : {"0.7 -1.4", "-1.5 2.3"}) {
    expect_parity({unlike_ellipsoids(exponents) + rod_and_disc + R"(
      set type 4 shape 0.8 1.1 0.8
      set group all quat/random 5
      pair_coeff 3 3 1.1 1.2 1 0.5 1 1 0.5 1 3.5
    )"});
  }
}

TEST(Parity, GayBerneDepartsFromStockOnlyInTheTorqueFromASphere) {
  const Script script{unlike_ellipsoids("1.0 2.0")};
  Outcome stock = stock_outcome(script);
  const Outcome gale = gale_outcome(script, resident);
  EXPECT_GT(worst_error(gale.per_atom.at("torque").second, stock.per_atom.at("torque").second, 3),
            1e-3);
  stock.per_atom.erase("torque");
  expect_close(gale, stock, double_tolerance);
}

TEST(Parity, GayBerneInTwoDimensions) {
  expect_parity({R"(
    units lj
    dimension 2
    atom_style ellipsoid
    lattice sq 0.12
    region box block 0 9 0 9 -0.5 0.5
    create_box 2 box
    create_atoms 1 box
    set atom 1*30 type 2
    set group all mass 1
    set type 1 shape 1 1 1
    set type 2 shape 2.5 1 1
    set group all quat/random 4
    displace_atoms all random 0.3 0.3 0 3 units box
    pair_style gayberne 1.0 3.0 1.0 4.5
    pair_coeff 1 1 3.0 1.0 1 1 1 1 1 1
    pair_coeff 2 2 1.0 1.0 0.2 1 1 0.2 1 1
  )"});
}

TEST(Parity, OverlappingBondedEllipsoids) {
  for (const char *weights : {"0 0 0", "0 0.001 0.5"}) {
    // A Coulomb weight keeps the excluded pairs in the list.
    for (const char *coulomb : {"0 0 0", "0.5 0.5 0.5"}) {
      const std::string script =
          chains("", true) + "special_bonds lj " + weights + " coul " + coulomb + R"(
        set group all shape 1.9 0.6 0.6
        set group all mass 1
        pair_style gayberne 1.0 1.0 2.0 3.0
        pair_coeff * * 1.0 0.6 0.3 1 1 0.3 1 1
        bond_style harmonic
        bond_coeff * 100 1.0
      )";
      expect_parity({script});
    }
  }
}

struct CoulombStyle {
  std::string style, coefficients, solver{};
};

const std::string ewald = "kspace_style ewald 1e-4\npair_modify table 0";

// The cutoffs are in units of a length that suits the system.
std::vector<CoulombStyle> coulomb_styles(double unit) {
  const auto n = [&](double value) { return " " + std::to_string(value * unit); };
  const std::string inverse = " " + std::to_string(0.6 / unit);
  const std::string lj = "pair_coeff * * 0.1" + n(0.9) + "\npair_coeff 2 2 0.2" + n(1.0);
  const std::string own_cutoffs = "pair_coeff * *\npair_coeff 1 2" + n(2.2);
  return {{"coul/cut" + n(3), own_cutoffs},
          {"coul/debye" + inverse + n(3), own_cutoffs},
          {"coul/dsf" + inverse + n(3), "pair_coeff * *"},
          {"coul/wolf" + inverse + n(3), "pair_coeff * *"},
          {"coul/long" + n(3), "pair_coeff * *", ewald},
          {"lj/cut/coul/cut" + n(2.5) + n(3), lj + n(2.8) + n(2.0)},
          {"lj/cut/coul/debye" + inverse + n(2.5) + n(3), lj},
          {"lj/cut/coul/dsf" + inverse + n(2.5) + n(3), lj},
          {"lj/cut/coul/wolf" + inverse + n(3) + n(2.5), lj},
          {"lj/cut/coul/long" + n(2.5) + n(3), lj + "\npair_modify shift yes", ewald},
          {"lj/charmm/coul/long" + n(2) + n(2.6) + n(3), lj,
           "kspace_style pppm 1e-4\npair_modify table 0"}};
}

void expect_coulomb_parity(const std::string &system, double unit) {
  for (const CoulombStyle &c : coulomb_styles(unit)) {
    SCOPED_TRACE(c.style);
    expect_parity({system + "pair_style " + c.style + "\n" + c.coefficients + "\n" + c.solver});
  }
}

TEST(Parity, CoulombStylesOnIons) { expect_coulomb_parity(salt() + "dielectric 1.3\n", 3); }
TEST(Parity, CoulombStylesWithSpecialBonds) { expect_coulomb_parity(chains(), 1); }

TEST(Parity, CoulombTablesAgreeToTheirOwnError) {
  const std::string system =
      salt() + "pair_style lj/cut/coul/long 9\npair_coeff * * 0.1 2.7\nkspace_style pppm 1e-4\n";
  const auto forces = [](const Outcome &outcome) { return outcome.per_atom.at("f").second; };
  const Values tabulated = forces(stock_outcome({system}));
  const double table_error =
      worst_error(tabulated, forces(stock_outcome({system + "pair_modify table 0"})), 3);
  EXPECT_GT(table_error, 0);
  EXPECT_LE(worst_error(forces(gale_outcome({system}, offloaded)), tabulated, 3),
            1.01 * table_error);
}

TEST(Parity, EamStyles) {
  expect_parity({alloy() + "pair_style eam\npair_coeff 1 1 Cu_u3.eam\npair_coeff 2 2 Ni_u3.eam"});
  expect_parity({alloy("", 3) + "pair_style eam/alloy\npair_coeff * * AlCu.eam.alloy Cu Al Cu"});
  expect_parity({alloy() + eam_fs});
}

// In mixed precision these take arcs, but for many types. Al_mm has noise in its last digits.
TEST(Parity, EamByArcsAndBySplines) {
  const std::string many = "Al Fe Al Al Fe Al Al Al Fe Al Al Al Al Fe Al";
  expect_parity({alloy() + "pair_style eam/fs\npair_coeff * * Al_mm.eam.fs Al Al"});
  expect_parity({alloy() + "pair_style eam/fs\npair_coeff * * AlFe_mm.eam.fs Fe Fe"});
  expect_parity(
      {"units metal\nlattice fcc 4.05\nregion box block 0 5 0 5 0 5\ncreate_box 1 "
       "box\ncreate_atoms 1 box\ndisplace_atoms all random 0.05 0.05 0.05 3 units box\npair_style "
       "eam/fs\npair_coeff * * Al_mm.eam.fs Al"});
  expect_parity({alloy("", 15) + "pair_style eam/fs\npair_coeff * * AlFe_mm.eam.fs " + many});
  expect_parity({alloy("", 16) + "pair_style eam/fs\npair_coeff * * AlFe_mm.eam.fs Fe " + many});
}

// Pairs at every distance, from deep in the core on, where there are no arcs.
TEST(Parity, EamDimersAtEveryDistance) {
  for (const char *range : {"0.6+1.9", "2.5+1.5", "4+2.6"}) {
    expect_parity({std::string(R"(
      units metal
      lattice sc 14
      region box block 0 7 0 7 0 7
      create_box 2 box
      create_atoms 1 box
      create_atoms 2 box
      mass * 40
      group second type 2
      variable apart atom )") +
                   range + R"(*(id-343)/343
      displace_atoms second move v_apart 0 0 units box
      neighbor 0.5 bin
    )" + eam_fs});
  }
}

TEST(Parity, EamBeyondItsTable) {
  const Script squeezed{alloy("", 1) +
                        "change_box all x scale 0.55 y scale 0.55 z scale 0.55 remap\npair_style "
                        "eam\npair_coeff 1 1 Cu_u3.eam"};
  expect_parity(squeezed);
  EXPECT_THAT(gale_outcome(squeezed, resident).log, HasSubstr("beyond the end of the table"));
}

TEST(Parity, EamDensitiesOnDemand) {
  Script script{alloy() + eam_fs + "fix pair all pair 1 eam/fs rho 0 fp 0"};
  script.arrays = {{"f_pair", 2}};
  expect_parity(script);
}

const std::string two_styles = " lj/cut 2.5 lj/cut 3.0 morse 2.0\n";

TEST(Parity, Hybrids) {
  const std::string atoms = Crystal{"block 0 4 0 4 0 4", "", 3}.atoms();
  const std::string coefficients = R"(
    pair_coeff * * lj/cut 1 1.0 1.0
    pair_coeff 2 2*3 lj/cut 2 0.6 0.9
    pair_coeff 1 3 morse 0.5 2.0 1.1
  )";
  for (const std::string &style :
       {"hybrid" + two_styles, "hybrid/overlay" + two_styles,
        std::string("hybrid/scaled 0.7 lj/cut 2.5 -0.4 lj/cut 3.0 1.5 morse 2.0\n")}) {
    SCOPED_TRACE(style);
    expect_parity({std::string(atoms).append("pair_style ").append(style).append(coefficients)});
  }
}

TEST(Parity, HybridsOfUnlikeKinds) {
  expect_parity({alloy("", 3) + R"(
    pair_style hybrid eam/fs lj/cut 6.0
    pair_coeff * * eam/fs AlFe_mm.eam.fs Al NULL Fe
    pair_coeff 1*2 2 lj/cut 0.1 2.4
    pair_coeff 2 3 lj/cut 0.2 2.3
  )"});
  expect_parity({chains("special_bonds lj 0.1 0.3 0.5 coul 0.2 0.5 0.8") + R"(
    pair_style hybrid/overlay lj/cut 2.5 coul/dsf 0.5 3.0
    pair_coeff * * lj/cut 1.0 0.9
    pair_coeff 1 1 coul/dsf
    pair_modify pair lj/cut special lj 0.0 0.0 0.9
  )"});
  expect_parity({Crystal{"block 0 3 0 3 0 3", "atom_style ellipsoid", 2, 0.2}.atoms() + R"(
    set type 1 shape 1 1 1.8
    group bodies type 1
    set group bodies quat/random 3
    pair_style hybrid gayberne 1 1 1 4 lj/cut 3
    pair_coeff 1 1 gayberne 1 1 1 1 0.3 1 1 0.3
    pair_coeff * 2 lj/cut 1 1.2
  )"});
}

TEST(Parity, EveryFormOfExclusion) {
  const std::string system = chains() + chain_styles + "group low id 1:70\ngroup high id 50:120\n";
  for (const char *rule :
       {"type 1 2", "group low high", "molecule/intra low", "molecule/inter high"}) {
    SCOPED_TRACE(rule);
    expect_parity({system + "run 0\nneigh_modify exclude " + rule});
  }
  expect_parity({system + "neigh_modify exclude type 1 1\nrun 2\nneigh_modify exclude none"});
}

TEST(Parity, IncludeGroup) {
  expect_parity({salt("atom_modify first few") + R"(
    group few id 1:216:3
    neigh_modify include few
    group rest subtract all few
    fix never_cleared rest setforce 0 0 0
    pair_style lj/cut/coul/dsf 0.2 8
    pair_coeff * * 0.1 2.7
  )",
                 "", "", "neigh_modify include"});
}

TEST(Parity, NewtonOff) {
  expect_parity({chains("newton off") + chain_styles});
  expect_parity({alloy("newton off") + eam_fs});
}

}  // namespace
}  // namespace gale::test
