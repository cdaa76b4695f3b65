// At constant energy or in a Langevin bath the pair sweep also integrates, where nothing looks at
// the step. That must change no bit.

#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

// With thermo at every step there is no leap.
void expect_leaps_change_no_bit(const std::string &system, const std::string &stages, int least) {
  SCOPED_TRACE(system + stages);
  const Shuffling shuffling;
  for (const Mode &mode : {mixed_resident, resident}) {
    const auto before = backend().usage().leaps;
    const Outcome stepwise = gale_outcome({system, "thermo 1\n" + stages}, mode);
    EXPECT_EQ(backend().usage().leaps, before);
    expect_identical(gale_outcome({system, "thermo 23\n" + stages}, mode), stepwise);
    EXPECT_GE(backend().usage().leaps - before, least);
  }
}

const std::string nve = "fix 1 all nve\n";

TEST(Leaps, UnderEachRuleForRebuilds) {
  for (const char *rule : {"every 1 delay 0 check yes", "every 3 delay 0 check yes",
                           "every 1 delay 5 check yes", "every 7 delay 0 check no"}) {
    const std::string system = lennard_jones({"block 0 3 0 3 0 3", "", 1}) + nve +
                               "neighbor 0.2 bin\nneigh_modify " + rule + "\n";
    expect_leaps_change_no_bit(system, "run 60", 45);
    expect_same_trajectory({system, "run 60", "nbuild ndanger"});
  }
}

TEST(Leaps, WithEachKindOfSweep) {
  for (const std::string &system :
       {lennard_jones({"prism 0 3 0 3 0 3 1 1 1"}), alloy() + eam_fs,
        salt() + "pair_style lj/cut/coul/dsf 0.2 7\npair_coeff * * 0.1 2.7\n",
        Crystal{"block 0 3 0 3 0 3"}.atoms() + "pair_style morse 2.5\npair_coeff * * 1 2 1.1\n"}) {
    expect_leaps_change_no_bit(system + nve, "run 30", 20);
  }
}

TEST(Leaps, OfAGroupWithUnlikeMasses) {
  expect_leaps_change_no_bit(
      lennard_jones({"block 0 3 0 3 0 3"}) + "mass 2 3.5\ngroup some id 1:70\nfix 1 some nve\n",
      "run 30", 20);
}

TEST(Leaps, UnderALangevinThermostat) {
  const std::string liquid =
      lennard_jones({"block 0 3 0 3 0 3"}) + "mass 2 3.5\ngroup some id 1:70\n";
  for (const std::string &fixes : {nve + "fix 2 all langevin 1 2 0.1 7\n",
                                   "fix 2 some langevin 1 1 0.1 7 scale 2 3\n" + nve}) {
    expect_leaps_change_no_bit(liquid + fixes, "run 30", 20);
  }
  expect_leaps_change_no_bit(alloy() + eam_fs + nve + "fix 2 all langevin 500 500 0.1 7\n",
                             "run 30", 20);
}

// There is no leap on the steps when these act.
TEST(Leaps, YieldToWhateverActsNowAndThen) {
  const std::string liquid = lennard_jones({"block 0 3 0 3 0 3"}) + nve + "group few id 1:9\n";
  for (const char *fix :
       {"all addforce 3 0 0 every 6", "all momentum 6 linear 1 1 1", "all temp/rescale 6 1 1 0 1",
        "all deform 6 x erate 0.3", "all dt/reset 6 NULL NULL 0.01 units box", "few heat 6 20"}) {
    const std::string system = liquid + "fix 2 " + fix + "\n";
    expect_leaps_change_no_bit(system, "run 40", 10);
    expect_same_trajectory({system, "run 40"});
  }
}

TEST(Leaps, YieldToChangesBetweenRuns) {
  const std::string liquid = lennard_jones({"block 0 3 0 3 0 3"}) + nve;
  const std::string stages = R"(
    run 9
    velocity all scale 2
    run 9 pre no
    timestep 0.002
    run 9
    mass 2 2.5
    run 9 pre no
  )";
  expect_leaps_change_no_bit(liquid, stages, 15);
  expect_same_trajectory({liquid, stages});
}

}  // namespace
}  // namespace gale::test
