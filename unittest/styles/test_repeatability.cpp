// The same bits every run, and memory that stays flat.

#include <malloc.h>

#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

std::vector<Script> varied_runs() {
  return {{lennard_jones() + "group low id 1:99\ngroup high id > 99\nfix 1 low npt temp 1 1 0.1 "
                             "iso 1 1 1\nfix 2 high nvt temp 2 2 0.1",
           "run 40"},
          {rods(3) + "fix 1 all npt/asphere temp 2 2 0.1 iso 4 4 0.5", "run 40"},
          {chains() + chain_styles +
               "fix 1 all npt temp 1 1 0.1 aniso 1 1 1\nfix 2 all addforce 0.1 0 0",
           "run 40"},
          {alloy() + eam_fs + "fix 1 all nve\nfix 2 all langevin 900 900 0.1 5 zero yes tally yes",
           "run 40"},
          {solvated("ala2", "obc2") + "fix 1 all nve\nfix 2 all langevin 300 300 100 5", "run 40"},
          {salt() + "pair_style lj/cut/coul/long 7\npair_coeff * * 0.1 2.7\nkspace_style pppm "
                    "1e-3\nfix 1 all npt temp 2000 2000 100 iso 1 1 500",
           "run 20"},
          {large_solvated("obc2", "none") + "fix 1 all nve", "run 8"}};
}

TEST(Repeatability, TwentyRunsGiveTheSameBits) {
  const Shuffling shuffling;
  std::vector<Script> scripts = varied_runs();
  scripts.push_back({alloy() + eam_fs + "fix 1 all box/relax iso 0", "minimize 0 0 10 100"});
  scripts.push_back(
      {water() + "fix 1 all shake 1e-6 100 0 b 1 a 1\nfix 2 all nvt temp 300 300 50", "run 12"});
  scripts.push_back({alloy() + eam_fs, "minimize 0 0 10 100"});
  for (const std::string &rest :
       {std::string("pair_style meam\npair_coeff * * library.meam Ni4 Ni.meam Ni4 Ni4"),
        std::string("comm_modify vel yes\npair_style dpd 900 3 7\npair_coeff * * 1 0.01"),
        eam_fs + "fix 2 all atom/swap 5 20 29 2000 types 1 2"})
    scripts.push_back({alloy() + rest + "\nfix 1 all nve", "run 12"});
  for (const Script &script : scripts) {
    const Outcome first = gale_outcome(script, mixed_resident);
    for (int repeat = 1; repeat < 20; ++repeat)
      expect_identical(gale_outcome(script, mixed_resident), first);
  }
}

TEST(Repeatability, HowOftenOutputIsWrittenChangesNoBit) {
  const Shuffling shuffling;
  const auto with_output = [](Script script, const std::string &every) {
    script.action = "thermo " + every + "\ndump 1 all custom " + every + " " +
                    scratch_file("often.dump") +
                    " id x fx c_energy c_stress[2]\ncompute g all rdf 5\nfix g all ave/time " +
                    every + " 1 " + every + " c_g[2] mode vector\n" + script.action;
    return script;
  };
  for (const Script &script : varied_runs()) {
    for (const Mode &mode : {mixed_resident, resident, mixed_offloaded}) {
      SCOPED_TRACE(mode.settings());
      const Outcome quiet = gale_outcome(script, mode);
      expect_identical(gale_outcome(with_output(script, "1"), mode), quiet);
      expect_identical(gale_outcome(with_output(script, "7"), mode), quiet);
    }
  }
}

// Some of these change the last bits of the host's positions or velocities while they look.
std::string observers(const std::string &every) {
  std::string text = R"(
    compute bins all chunk/atom bin/1d x lower 0.25 units reduced
    compute flow all temp/profile 1 1 1 y 2
    compute turn all temp/rotate
    compute peculiar all stress/atom turn
    compute near all group/group all
    fix chunks all ave/chunk @ 1 @ bins density/number temp bias turn
    fix grid all ave/grid @ 1 @ 2 2 2 vx
    fix weighted all ave/histo/weight @ 1 @ -3 3 5 vx fy mode vector
    fix long all ave/correlate/long @ 420 c_flow
    fix state all store/state @ x c_peculiar[1]
    fix mean all ave/time @ 1 @ c_near c_thermo_press c_thermo_temp
    thermo @
  )";
  for (auto at = text.find('@'); at != std::string::npos; at = text.find('@'))
    text.replace(at, 1, every);
  return text;
}

void expect_no_bit_from_observers(const std::string &system) {
  SCOPED_TRACE(system.substr(system.find("fix 1")));
  const auto outcome = [&](const std::string &output) {
    return gale_outcome({system, output + "run 30"}, mixed_resident);
  };
  const Outcome rarely = outcome(observers("420"));
  expect_identical(outcome(observers("1")), rarely);
  expect_identical(outcome(observers("7")), rarely);
}

TEST(Repeatability, HowOftenAveragesSampleChangesNoBit) {
  const std::string liquid = lennard_jones({"block 0 3 0 3 0 3"});
  const std::string tilted = lennard_jones({"prism 0 3 0 3 0 3 1 0 0"});
  expect_no_bit_from_observers(liquid + "fix 1 all npt temp 1 1 0.1 iso 1 1 0.2\n");
  expect_no_bit_from_observers(liquid + "fix 1 all nve\nfix 2 all temp/berendsen 1 1 1\n");
  expect_no_bit_from_observers(tilted + "fix 1 all nvk\n");
}

TEST(Repeatability, OutputChangesNoBitBesideFixesOnTheHost) {
  const std::string liquid =
      lennard_jones({"block 0 3 0 3 0 3"}) + "group few id 1:9\nregion low block 0 3 0 1.5 0 3\n";
  const std::string thermostat = "fix 1 all nvt temp 1 1 0.1\n";
  for (const char *more :
       {"fix 2 few lineforce 1 1 0\nsuffix off\nfix 3 all ehex 2 5.0 region low\nsuffix on\n",
        "fix 2 all ehex 2 5.0 region low\nfix 3 few heat 3 0.5\n",
        "group live dynamic all region low every 3\nvariable pull atom -vx\n"
        "fix first all store/state 0 y\nvariable push atom 0.1*f_first\n"
        "fix 2 live addforce v_pull v_push 0\n",
        "variable fast atom vx>0\ngroup live dynamic all var fast every 3\n"
        "variable pull atom (xcm(few,y)-y)*temp/fnorm\nfix 2 live addforce v_pull 0 0\n",
        "variable e equal 1+0.01*step\nfix 2 all adapt 4 pair lj/cut epsilon * * v_e\n",
        "fix 2 all press/langevin iso 1 1 1 temp 1 1 487\n", "fix 2 all evaporate 7 2 low 38\n"}) {
    expect_no_bit_from_observers(liquid + thermostat + more);
  }
  const std::string bent = "variable systems index \"" + test_folder() +
                           "/cases/systems\"\ninclude ${systems}/triples.lmp\n";
  expect_no_bit_from_observers(bent + thermostat + "fix 2 all shake 1e-8 50 0 b 1 a 1\n");
  expect_no_bit_from_observers(bent + "fix 1 all rigid/nvt/small molecule temp 1 1 0.1\n");
  expect_no_bit_from_observers(chains({}, false, 10, 3) + chain_styles + R"(
    fix 1 all npt temp 1 1 0.1 iso 1 1 1
    bond_style nonlinear
    bond_coeff * 30 1 0.8
    fix 2 all bond/break 5 1 1.1
  )");
}

const std::string small = "block 0 2 0 2 0 3";

// What the process holds besides the engines' own memory. A GPU's driver would blur that.
std::size_t other_heap() {
  const Usage used = backend().usage();
  const auto heap = mallinfo2();
  return on_gpu() ? 0
                  : heap.uordblks + heap.hblkhd - used.device_bytes - used.pinned_bytes -
                        used.spare_bytes;
}

TEST(Memory, StaysFlatOverTwoThousandRuns) {
  for (const std::string run : {"run 3 post no\n", "run 3 pre no post no\n"}) {
    Simulation simulation(mixed_resident);
    simulation.run(lennard_jones({small}) + "fix 1 all nvt temp 1 1 0.1\nrun 300");
    for (int k = 0; k < 200; ++k) simulation.run(run);
    const Usage early = backend().usage();
    const std::size_t early_heap = other_heap();
    for (int k = 0; k < 1800; ++k) simulation.run(run);
    EXPECT_LE(other_heap(), early_heap + std::size_t{24} * 1800)
        << "the smallest block for each run";
    // The lists may still have grown once, for a rare crowd.
    EXPECT_LE(backend().usage().device_bytes, early.device_bytes + early.device_bytes / 8);
    EXPECT_LE(backend().usage().pinned_bytes, early.pinned_bytes + early.pinned_bytes / 8);
  }
}

TEST(Memory, ClearFreesEverythingAndStartsAfresh) {
  const Script script{
      chains() + chain_styles + "fix 1 all nvt temp 1 1 0.1\nfix 2 all temp/berendsen 1 1 1",
      "run 5"};
  const Outcome fresh = gale_outcome(script, mixed_resident);
  const Usage before = backend().usage();
  Simulation simulation(mixed_resident);
  std::size_t early_heap = 0;
  for (int k = 0; k < 100; ++k) {
    if (k == 20) early_heap = other_heap();
    simulation.run(mixed_resident.command());
    expect_identical(observe(simulation, script), fresh);
    simulation.run("clear");
    ASSERT_EQ(backend().usage().device_bytes, before.device_bytes);
    ASSERT_EQ(backend().usage().pinned_bytes, before.pinned_bytes);
    ASSERT_EQ(backend().usage().spare_bytes, 0U);
  }
  EXPECT_LE(other_heap(), early_heap + std::size_t{80} * 1000);
}

TEST(Memory, ALongRunStopsAllocating) {
  Simulation simulation(mixed_resident);
  simulation.run(lennard_jones({small}) + "fix 1 all nvt temp 1 1 0.1\nthermo 1000\nrun 10000");
  const auto allocations = backend().usage().allocations;
  simulation.run(on_gpu() ? "run 100000 pre no" : "run 10000 pre no");
  EXPECT_LE(backend().usage().allocations - allocations, 12);  // one growth of each array by site
}

TEST(Memory, TakesLessThanAKilobyteAnAtom) {
  const std::size_t before = backend().usage().device_bytes;
  Simulation simulation(mixed_resident);
  simulation.run(
      lennard_jones({on_gpu() ? "block 0 64 0 64 0 64" : "block 0 24 0 24 0 24", "", 1, 0.8442}) +
      "neighbor 0.3 bin\nfix 1 all nve\nrun " + (on_gpu() ? "400" : "10"));
  const double each =
      static_cast<double>(backend().usage().device_bytes - before) / simulation.value("atoms");
  std::cout << each << " bytes an atom\n";
  EXPECT_LT(each, 1000);
}

}  // namespace
}  // namespace gale::test
