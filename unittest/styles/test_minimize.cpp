// Every minimizer finds stock's minimum.

#include <sstream>

#include "atom.h"
#include "fix.h"
#include "modify.h"
#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

// A slab with a vacancy and a frozen base, in a skewed box.
const std::string slab = R"(
  units metal
  boundary p p f
  atom_modify map array
  lattice fcc 4.045 origin 0.1 0.1 0.1
  region box prism 0 3 0 3 -1 3 2 0 0
  create_box 1 box
  region metal block INF INF INF INF 0 2
  create_atoms 1 region metal
  pair_style eam/fs
  pair_coeff * * Al_mm.eam.fs Al
  group gone id 40
  delete_atoms group gone
  region base block INF INF INF INF INF 0.3
  group base region base
  group free subtract all base
  displace_atoms free random 0.1 0.1 0.1 3 units box
  fix hold base setforce 0 0 0
  timestep 0.004
)";

// The minimum is known to about the force norm asked for, divided by the stiffness.
void expect_same_minimum(Script script, double force_norm = 1e-6) {
  script.columns = "fnorm";
  const Outcome stock = stock_outcome(script);
  for (const Mode &mode : {resident, offloaded}) {
    SCOPED_TRACE(script.action + "\n" + mode.command());
    const Outcome gale = gale_outcome(script, mode);
    EXPECT_LE(gale.global.at("fnorm"), std::max(force_norm, 2 * stock.global.at("fnorm")));
    EXPECT_NEAR(gale.global.at("pe"), stock.global.at("pe"),
                1e-9 * std::abs(stock.global.at("pe")));
    EXPECT_LE(
        worst_error(gale.per_atom.at("c_energy").second, stock.per_atom.at("c_energy").second, 1),
        1e-5);
  }
}

const std::string relax = "\nminimize 0 1e-6 3000 10000";

TEST(Minimize, EveryStyle) {
  for (const std::string style : {"cg", "sd", "fire", "hftn", "quickmin"}) {
    const std::string choice = "min_style " + style;
    const bool on_host = style == "hftn";
    expect_same_minimum({slab, choice + relax, "", on_host ? choice : ""});
  }
}

TEST(Minimize, EveryLineSearchAndNorm) {
  expect_same_minimum({slab, "min_modify line backtrack" + relax});
  expect_same_minimum({slab, "min_modify line forcezero" + relax});
  expect_same_minimum({slab, "min_modify norm max" + relax}, 1e-5);
}

TEST(Minimize, ResidentConjugateGradientsTakeStocksPath) {
  const std::string early_settings = "min_modify dmax 0.03\n";
  for (const std::string &system :
       {early_settings + slab, lennard_jones() + "neighbor 0.05 bin\n", chains() + chain_styles,
        rods(3), lennard_jones({"block 0 3 0 3 0 3", "boundary s s s"})}) {
    expect_same_trajectory({system, "thermo 4\nminimize 0 0 12 1000", "fnorm nbuild"});
  }
}

// A fix with an energy leaves the decisions to the host, even if that energy is zero.
const std::string host_decides = "fix nothing all addforce 0 0 0\nfix_modify nothing energy yes\n";

std::vector<std::string> descents() {
  const std::string fire = "min_style fire\nmin_modify ";
  const std::string tilted = lennard_jones({"prism 0 3 0 3 0 3 1 0.5 0.3"});
  const std::string liquid = lennard_jones() + "neighbor 0.1 bin\n";
  return {slab,
          slab + "min_style sd\nmin_modify line backtrack\n",
          slab + "min_style quickmin\nmin_modify dmax 0.002\n",
          slab + fire + "dmax 0.01 delaystep 2\n",
          slab + fire + "integrator verlet abcfire yes delaystep 2 tmax 30\n",
          slab + fire + "integrator leapfrog halfstepback no\ntimestep 0.03\n",
          chains() + chain_styles,
          liquid + "pair_modify tail yes\nfix 1 all box/relax iso 1 vmax 0.002\n",
          liquid + "fix 1 all box/relax x 2 y 2 couple xy fixedpoint 1 2 3\n",
          liquid + "fix 1 all box/relax x 2 z -1 vmax 0.002\n",
          tilted + "group some id < 60\nfix 1 some box/relax aniso 0 dilate partial\n",
          tilted + "fix 1 all box/relax tri 0 vmax 0.003\n"};
}

TEST(Minimize, TheDeviceAndTheHostBothTakeStocksDecisions) {
  for (const std::string &system : descents()) {
    for (const std::string &handicap : {std::string(), host_decides}) {
      SCOPED_TRACE(system + handicap);
      const Script script{system + handicap, "thermo 7\nminimize 0 0 16 1000", "fnorm nbuild dt"};
      const std::int64_t before = backend().usage().decisions;
      expect_close(gale_outcome(script, resident), stock_outcome(script), trajectory_tolerance);
      const std::int64_t decisions = backend().usage().decisions - before;
      EXPECT_TRUE(handicap.empty() ? decisions > 16 : decisions == 0) << decisions;
    }
  }
}

// Output makes the device wait for the host between two iterations.
TEST(Minimize, OutputChangesNoBit) {
  const std::string output =
      "thermo 1\ndump 1 all custom 7 " + scratch_file("descent.dump") + " id fx c_stress[2]\n";
  const std::string minimize = "minimize 1e-5 0 60 1000";
  for (const std::string &system : descents()) {
    SCOPED_TRACE(system);
    expect_identical(gale_outcome({system, output + minimize}, resident),
                     gale_outcome({system, "thermo 0\n" + minimize}, resident));
  }
}

TEST(Minimize, TheHostDoesNotWaitForAnEvaluation) {
  for (const std::string &system :
       {slab, slab + "min_style fire\n", lennard_jones() + "fix 1 all box/relax aniso 0\n"}) {
    Simulation simulation(resident);
    simulation.run(system + "thermo 0\nminimize 0 0 5 1000");
    const Usage before = backend().usage();
    simulation.run("minimize 0 0 100 1000");
    const Usage after = backend().usage();
    EXPECT_LT(after.waits - before.waits, (after.decisions - before.decisions) / 2) << system;
  }
}

TEST(Minimize, KeepsAStockStyleAndItsSettingsFromBeforeThePairStyle) {
  const std::size_t pair = slab.find("pair_style");
  for (const std::string early :
       {"min_style sd\nmin_modify dmax 0.02 line backtrack\n",
        "min_style fire\nmin_modify dmax 0.002 integrator verlet delaystep 1 dtgrow 1.3 tmax 2 "
        "abcfire yes alpha0 0.2 alphashrink 0.9 initialdelay no dtshrink 0.7\n"}) {
    const auto script = [&](const std::string &middle) {
      return Script{slab.substr(0, pair) + middle + slab.substr(pair), "minimize 0 0 10 100"};
    };
    expect_close(gale_outcome(script("suffix off\n" + early + "suffix on\n"), resident),
                 stock_outcome(script(early)), trajectory_tolerance);
  }
}

// The words and the numbers of the block that LAMMPS prints after a minimization.
std::pair<std::string, Values> statistics_in(const std::string &log) {
  const std::size_t first = log.find("Stopping criterion");
  const std::size_t last = log.find('\n', log.find("Iterations, force evaluations"));
  std::istringstream block(log.substr(first, last - first));
  std::pair<std::string, Values> found;
  for (std::string word; block >> word;) {
    if (std::isalpha(word[0]) != 0 || word == "=") {
      found.first += word + " ";
    } else {
      found.second.push_back(std::stod(word));
    }
  }
  return found;
}

TEST(Minimize, StopsForStocksReasonsWithStocksStatistics) {
  const std::string box = "fix box all box/relax x 100 y 0 vmax 0.01\n";
  const std::string fire = "min_style fire\n";
  for (const auto &[action, reason] : std::vector<std::pair<std::string, std::string>>{
           {"minimize 1e-6 0 100 1000", "energy tolerance"},
           {"minimize 0 1e-2 100 1000", "force tolerance"},
           {"minimize 0 0 100 7", "max force evaluations"},
           {"minimize 0 0 3 1000", "max iterations"},
           {"min_modify norm inf\nminimize 0 1e-2 100 1000", "force tolerance"},
           {"min_style sd\nmin_modify norm max\nminimize 0 0.1 100 1000", "force tolerance"},
           {"fix still all setforce 0 0 0\nminimize 0 0 9 99", "not downhill"},
           {"fix lie free addforce 0 0 -5\nminimize 0 0 9 999", "alpha is zero"},
           {box + "min_modify norm inf\nminimize 0 0.5 100 1000", "force tolerance"},
           {fire + "minimize 1e-4 0 100 1", "energy tolerance"},
           {fire + "min_modify norm max\nminimize 0 0.1 100 1000", "force tolerance"},
           {fire + "min_modify vdfmax 2\nfix still all setforce 0 0 0\nminimize 0 0 9 99",
            "max iterations with v.f negative"}}) {
    SCOPED_TRACE(action);
    Script script{slab, action};
    script.resident_steps = 1;
    const auto [words, numbers] = statistics_in(gale_outcome(script, resident).log);
    const auto [stock_words, stock_numbers] = statistics_in(stock_outcome(script).log);
    EXPECT_THAT(words, HasSubstr(reason));
    EXPECT_EQ(words, stock_words);
    ASSERT_EQ(numbers.size(), stock_numbers.size());
    for (std::size_t k = 0; k < numbers.size(); ++k) {
      EXPECT_NEAR(numbers[k], stock_numbers[k], 1e-7 * std::abs(stock_numbers[k]));  // 8 digits
    }
  }
}

// No fix of the usual packages has this hook. It adds a position to a velocity, so each call shows.
struct FixNudge : LAMMPS_NS::Fix {
  using Fix::Fix;
  int setmask() override { return LAMMPS_NS::FixConst::MIN_PRE_NEIGHBOR; }
  void min_pre_neighbor() override { atom->v[atom->map(30)][0] += atom->x[atom->map(50)][2]; }
};

TEST(Minimize, ServesAFixThatActsAtRebuilds) {
  const auto outcome_of = [](Simulation &&simulation) {
    auto &lammps = *static_cast<LAMMPS_NS::LAMMPS *>(simulation.handle());
    (*lammps.modify->fix_map)["nudge"] = [](LAMMPS_NS::LAMMPS *lmp, int narg, char **arg) {
      return static_cast<LAMMPS_NS::Fix *>(new FixNudge(lmp, narg, arg));
    };
    return observe(simulation, {slab + "fix 1 all nudge\nneighbor 0.02 bin\natom_modify sort 2 2\n"
                                       "fix 2 all box/relax x 0 y 0 vmax 0.01",
                                "minimize 0 0 10 100", "nbuild ke"});
  };
  const Outcome stock = outcome_of(Simulation());
  const Outcome gale = outcome_of(Simulation(resident));
  EXPECT_GT(stock.global.at("ke"), 0);
  EXPECT_THAT(gale.log, HasSubstr("host visits (fix 1 nudge "));
  expect_close(gale, stock, trajectory_tolerance);
}

TEST(Minimize, BoxRelaxAndAddforce) {
  expect_same_minimum({slab + "fix 1 all box/relax x 0 y 0 vmax 0.001", relax}, 1e-4);
  expect_same_minimum(
      {slab + "fix pull free addforce 0.01 0 0.02\nfix_modify pull energy yes", relax});
}

TEST(Minimize, ThenRunThenMinimize) {
  expect_same_minimum(
      {slab + "velocity free create 300 5 loop geom\nfix 1 free nve", relax + "\nrun 50" + relax});
  expect_same_trajectory({slab + "velocity free create 300 5 loop geom\nfix 1 free nve",
                          "minimize 0 0 5 100\nrun 50"});
}

TEST(Minimize, IsInDoubleByDefault) {
  Simulation simulation(Mode{"auto"});
  simulation.run(slab + "minimize 0 0 2 10\nrun 1");
  const std::string log = simulation.log();
  EXPECT_THAT(log.substr(0, log.find("Loop time")), HasSubstr(", double, "));
  EXPECT_THAT(log.substr(log.find("Loop time")), HasSubstr(on_gpu() ? ", mixed, " : ", double, "));
}

TEST(Minimize, RemovesAClash) {
  const std::string clashing = R"(
    units lj
    region box block 0 8 0 8 0 8
    create_box 1 box
    create_atoms 1 random 150 5 NULL overlap 0.7
    create_atoms 1 single 4 4 4
    create_atoms 1 single 4.01 4 4
    mass 1 1
    pair_style lj/cut 2.5
    pair_coeff 1 1 1 1
    pair_modify shift yes
  )";
  for (const Mode &mode : {resident, offloaded}) {
    expect_close(gale_outcome({clashing}, mode), stock_outcome({clashing}), double_tolerance);
    EXPECT_LT(gale_outcome({clashing, "minimize 0 1e-3 300 3000"}, mode).global.at("pe"), -2);
  }
}

TEST(Minimize, GoesOnWhenAnAtomLeavesTheBox) {
  Script script{slab +
                    "group one id 71\nfix pull one addforce 0 0 9\nfix_modify pull energy "
                    "yes\nneighbor 0.2 bin",
                "thermo_modify lost ignore\nminimize 0 0 200 2000"};
  script.resident_steps = 20;
  const Outcome stock = stock_outcome(script);
  EXPECT_EQ(stock.global.at("atoms"), 70);
  EXPECT_EQ(gale_outcome(script, resident).global.at("atoms"), 70);
}

}  // namespace
}  // namespace gale::test
