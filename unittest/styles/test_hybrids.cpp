// What parity cases cannot see of pair hybrids: their bits, their cost and their log.

#include <regex>

#include "support/backend.h"
#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

const std::string short_and_long = R"(
  pair_style hybrid/overlay lj/cut 2.5 lj/cut 1.2
  pair_coeff * * lj/cut 1 0.7 1.0
  pair_coeff * * lj/cut 2 0.3 1.0
  fix 1 all nve
)";

// One atom in eight is of type 2.
std::string with_a_few_on_the_host() {
  return Crystal{}.atoms() + "set group all type 1\nset atom 1*32 type 2\n" +
         "pair_style hybrid/scaled 0.9 lj/cut 2.5 0.5 gw\npair_coeff * * gw " + test_folder() +
         "/cases/hybrid/weak.gw NULL X\npair_coeff * * lj/cut 1 1\nfix 1 all nve\n";
}

Usage used_by(const std::string &system, const std::string &steps) {
  Simulation simulation(mixed_resident);
  simulation.run(system + "run 5 post no");
  const Usage before = backend().usage();
  simulation.run("run " + steps + " pre no post no");
  Usage used = backend().usage();
  used.launches -= before.launches;
  used.bytes_to_host -= before.bytes_to_host;
  used.bytes_to_device -= before.bytes_to_device;
  return used;
}

TEST(Hybrids, NeitherSchedulingNorOutputChangesABit) {
  const Shuffling shuffling;
  const std::string turning = rods(3) + R"(
    variable on equal 0.5+step/100
    pair_style hybrid/scaled 1 lj/cut 1.5 v_on gayberne 1 1 2 4
    pair_coeff * * lj/cut 0.2 0.9
    pair_coeff * * gayberne 1 1 1 1 0.2 1 1 0.2
    fix 1 all nve/asphere
  )";
  for (const std::string &system :
       {Crystal{}.atoms() + short_and_long, with_a_few_on_the_host(), turning}) {
    const Outcome quiet = gale_outcome({system, "run 40"}, mixed_resident);
    const std::string output = "thermo 3\ndump 1 all custom 7 " + scratch_file("hybrid.dump") +
                               " id x fx c_energy c_stress[2]\n";
    expect_identical(gale_outcome({system, "run 40"}, mixed_resident), quiet);
    expect_identical(gale_outcome({system, output + "run 40"}, mixed_resident), quiet);
  }
}

// A lone style leaps, in one kernel. These have one for each, and one that integrates.
TEST(Hybrids, EachSubStyleIsOneKernelOfAStep) {
  const Sabotaging as_on_a_gpu(&Sabotage::never_prunes);  // at this size
  const auto in_ten_steps = [](std::string system) {
    system += "neigh_modify every 1 delay 0 check yes\ntimestep 1e-4\n";  // too short for a rebuild
    return used_by(system, "20").launches - used_by(system, "10").launches;
  };
  EXPECT_EQ(in_ten_steps(Crystal{}.atoms() + short_and_long), 30);
  EXPECT_EQ(in_ten_steps(lennard_jones() + "fix 1 all nve\n"), 10);
}

TEST(Hybrids, OnlyTheAtomsOfTheHostsTypesTravel) {
  const std::string system = with_a_few_on_the_host() + "neigh_modify every 5 check no\n";
  const Usage fewer = used_by(system, "10");
  const Usage more = used_by(system, "20");
  constexpr std::int64_t once = sizeof(Vec3d) * 32;
  EXPECT_EQ(more.bytes_to_host - fewer.bytes_to_host, (10 + 2) * once);  // two are for rebuilds
  EXPECT_EQ(more.bytes_to_device - fewer.bytes_to_device, 10 * once);
}

// It has no stock style, and sees the excluded pairs that the other sub-style must not.
TEST(Hybrids, GeneralizedBornIsAsWhenOffloaded) {
  for (const std::string cutoff : {"9", "none"}) {
    std::string system = solvated("ala2", "obc2", cutoff);
    const std::string radii = system.substr(system.find("pair_coeff"));
    system += "pair_style hybrid/overlay zbl 2 8.5 lj/coul/gbsa obc2 " + cutoff +
              "\npair_coeff * * lj/coul/gbsa 0.05 2.0\n" +
              std::regex_replace(radii, std::regex(R"(pair_coeff \S+ \S+ )"), "$&lj/coul/gbsa ");
    system += "pair_coeff * * zbl 1 1\ncompute gb all pair lj/coul/gbsa\nfix 1 all nve\n";
    const Script script{system, "run 20", "c_gb[1]", cutoff == "none" ? "has no cutoff" : ""};
    expect_close(gale_outcome(script, resident), gale_outcome(script, offloaded),
                 trajectory_tolerance);
  }
}

TEST(Hybrids, InfoSaysWhereEachSubStyleRan) {
  Simulation simulation(resident);
  simulation.run(Crystal{}.atoms() + short_and_long + "run 2\ngale info\nclear\n" +
                 resident.command() + with_a_few_on_the_host() + "run 2\ngale info");
  for (const char *line : {"pair sub-style lj/cut 1: on the device\n",
                           "pair sub-style lj/cut 2: on the device, with a list of its own\n",
                           "pair sub-style gw: on the host; brings 32 atoms to the host"}) {
    EXPECT_THAT(simulation.log(), HasSubstr(line));
  }
}

TEST(Hybrids, TheSubStylesAreMeasuredTogether) {
  const std::string system = Crystal{}.atoms() + R"(
    pair_style hybrid/overlay lj/cut 2.5 lj/cut 1.2
    pair_coeff * * lj/cut 1 0 1
    pair_coeff * * lj/cut 2 0.3 1.0
    fix 1 all nve/limit 0.01
  )";
  EXPECT_TRUE(expect_within_limit(system + "pair_coeff 1 1 lj/cut 2 1 0.01"));
  expect_within_limit(system + "pair_coeff * * lj/cut 2 1e-50 1");
  EXPECT_FALSE(expect_within_limit(
      system + "create_atoms 1 single 1 1 1.001\ncreate_atoms 1 single 1 1 1.002"));
}

}  // namespace
}  // namespace gale::test
