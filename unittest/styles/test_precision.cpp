// Mixed precision is measured. What it cannot serve goes to double, and the rest stays.

#include <filesystem>

#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

const std::string droplet =
    Crystal{"block 0 3 0 3 0 3", "atom_style charge\nboundary s s s"}.atoms() + R"(
    set type 1 charge 0.3
    set type 2 charge -0.3
    neighbor 0.3 nsq
  )";

std::string one_style(const std::string &style, const std::string &coefficients) {
  return "pair_style " + style + "\npair_coeff * * " + coefficients + "\n";
}

// Tilted alike, which is hardest on float, and each near contact with others, tip and side.
std::string nematic(double width, double length, const std::string &exponents,
                    const std::string &wells, int types = 1) {
  return "variable types equal " + std::to_string(types) + "\nvariable w equal " +
         std::to_string(width) + "\nvariable l equal " + std::to_string(length) + R"(
    atom_style ellipsoid
    boundary s s s
    lattice custom $(1/(v_w+0.15)^2/(v_l+0.15)) a1 $(v_w+0.15) 0 0 a2 0 $(v_w+0.15) 0 a3 0 0 $(v_l+0.15) basis 0.5 0.5 0.5
    region box block 0 5 0 5 0 4
    create_box ${types} box
    create_atoms 1 box
    set type 1 shape $w $w $l
    set type 1 mass 1
    displace_atoms all random 0.1 0.1 0.1 7 units box
    displace_atoms all rotate 0 0 0 1 -1 0.3 55 units box
    neighbor 0.3 nsq
    pair_style gayberne 1 )" +
         exponents + " $(v_l+1.5)\npair_coeff * * 1 1 " + wells + " " + wells + "\n";
}

void expect_mixed(const std::string &system) { EXPECT_TRUE(expect_within_limit(system)) << system; }

TEST(Precision, ExtremeCoefficientsOfCentralStyles) {
  const std::string lj = one_style("lj/cut 2.5", "1 1");
  for (const std::string &style :
       {one_style("lj/cut 150", "1 1"), lj + "neighbor 500 nsq", lj + "pair_coeff 1 2 1 0.05",
        one_style("lj/cut 2.5", "1e37 1") + "mass * 1e37", one_style("lj/cut 2.5", "1e-42 1"),
        one_style("lj/cut 2.5", "1 1000") + "mass * 1e36",
        one_style("coul/cut 2.5", "") + "dielectric 1e40",
        one_style("coul/cut 2.5", "") + "neighbor 1e4 nsq", one_style("coul/debye 100 2.5", ""),
        one_style("coul/wolf 10 2.5", ""), one_style("lj/expand 0.05", "1 0.002 1.185"),
        one_style("morse 2.5", "1e-40 3 1.1"),
        std::string("pair_style hybrid lj/cut 2.5 zero 150\npair_coeff * * zero\npair_coeff 1 1 "
                    "lj/cut 1 1")}) {
    expect_within_limit(droplet + style);
  }
  expect_within_limit(salt() + one_style("lj/charmm/coul/long 7.999 8", "0.1 3") +
                      "pair_modify table 0\nkspace_style ewald 1e-3");
  for (const std::string &style :
       {one_style("lj/cut 39.6", "1 1"), one_style("lj/cut 2.5", "1e10 1") + "mass * 1e10",
        one_style("lj/cut 2.5", "1.1e-10 1"), one_style("coul/debye 14 2.5", ""),
        one_style("coul/wolf 3.1 2.5", ""), lj + "pair_coeff 2 2 0 1e-9"}) {
    expect_mixed(droplet + style);
  }
}

TEST(Precision, ExtremeEllipsoids) {
  for (const std::string &system :
       {nematic(1, 3, "1 400", "1 1 0.2"), nematic(1, 3, "200 2", "1 1 0.2"),
        nematic(1, 3, "1 0.2", "1 1 0.2"), nematic(1, 3, "1 1", "1 1 0.002"),
        nematic(1, 3, "1 1", "1e15 1e15 2e14"), nematic(1, 4.4, "1 1", "1 1 1"),
        nematic(1, 12, "1 2", "1 1 0.2"), nematic(4, 4.2, "1 2", "1 1 0.2")}) {
    expect_within_limit(system);
  }
  for (const std::string &system :
       {nematic(1, 3.2, "1 1", "1 1 1"), nematic(1, 4.4, "1 1", "1 1 0.05"),
        nematic(1, 3, "5 5", "1 1 0.2"), nematic(1, 3, "-5 1", "1 1 0.032"),
        nematic(2.9, 4.4, "1 2", "1 1 0.2")}) {
    expect_mixed(system);
  }
}

TEST(Precision, GayBerneInDoubleAtTheEdgeOfTheUniaxialKernel) {
  for (const std::string &system :
       {nematic(1, 7, "1 1", "1 1 0.0201"), nematic(1, 3, "1 1", "1 1 49")}) {
    const Script script{system, "run 1"};
    expect_close(gale_outcome(script, resident), stock_outcome(script), double_tolerance);
  }
}

TEST(Precision, ExtremeSolutes) {
  for (const std::string &system :
       {solvated("ions", "obc2") + "pair_coeff 1 1 0.1 0.3",
        solvated("ions", "obc2", "150") + "neighbor 2 nsq",
        solvated("ions", "obc2") + "pair_coeff 1 1 1e35 3",
        solvated("ions", "obc2", "none solute 1e-39"),
        solvated("ions", "obc2") +
            "change_box all x final -3000 3000\ncreate_atoms 2 single 2500 0 0",
        solvated("ions", "hct") + "pair_coeff 1 1 0.1 3 1.5 2"}) {
    expect_within_limit(system);
  }
}

TEST(Precision, ATypeWithoutAtomsDoesNotMatter) {
  expect_mixed(nematic(1, 3, "1 2", "1 1 0.2", 2));
}

// Such beads touch at a distance where smaller atoms' pairs would count as far, and coarse.
TEST(Precision, BornKeepsLargeBeadsExactAtTheRimOfAWideSystem) {
  expect_mixed(R"(
    units real
    atom_style charge
    boundary f f f
    lattice sc 6.6
    region box block -490 490 -30 30 -30 30 units box
    region left block -480 -445 -20 20 -15 15 units box
    region right block 445 480 -20 20 -15 15 units box
    create_box 1 box
    create_atoms 1 region left
    create_atoms 1 region right
    displace_atoms all random 0.05 0.05 0.05 7 units box
    mass 1 50
    pair_style lj/coul/gbsa obc2 none
    pair_coeff 1 1 0.5 6 1.5 0.8
    neighbor 2 nsq
  )");
}

TEST(Precision, FollowsTheCoefficientsFromRunToRun) {
  Simulation simulation(mixed_resident);
  simulation.run(droplet + one_style("lj/cut 2.5", "1 1"));
  for (const auto &[commands, precision] : {std::pair{"", "mixed"},
                                            {"pair_coeff * * 1e-44 1", "double"},
                                            {"pair_coeff * * 1 1", "mixed"}}) {
    const std::size_t before = simulation.log().size();
    simulation.run(std::string(commands) + "\nrun 1");
    EXPECT_THAT(simulation.log().substr(before), HasSubstr(device() + ", " + precision + ", "));
  }
}

TEST(Precision, PublishedSetsStayMixed) {
  const std::string folder = std::filesystem::canonical(test_folder()).parent_path() / "potentials";
  const std::string mesogens = nematic(1.5, 4.4, "1 1", "1 1 1");
  const std::string charges = R"(
    units real
    atom_style full
    region box block 0 40 0 40 0 40
    create_box 2 box bond/types 1 angle/types 1
    create_atoms 1 single 1 1 1
    create_atoms 2 single 4 1 1
    pair_style lj/cut/coul/dsf 0.2 15
  )";
  int sets = 0;
  for (const auto &file : std::filesystem::directory_iterator(folder)) {
    const std::string name = file.path().filename();
    if (file.path().extension() != ".lmp") continue;
    Simulation simulation(mixed_resident);
    simulation.run(name.rfind("gayberne", 0) == 0 ? mesogens : charges);
    simulation.run("include \"" + file.path().string() + "\"\nrun 1");
    EXPECT_THAT(simulation.log(), HasSubstr(device() + ", mixed, ")) << name;
    ++sets;
  }
  EXPECT_GE(sets, 7);
}

}  // namespace
}  // namespace gale::test
