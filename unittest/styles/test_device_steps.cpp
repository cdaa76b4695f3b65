// What lets the device go on by itself: its thermostats and barostats, rebuilds without a wait, and
// the replay of recurring kernels. None may depend on when the host looks.

#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

const std::string liquid =
    lennard_jones({"block 0 3 0 3 0 3"}) + "group half id 1:54\ngroup rest id 55:108\n";
const std::string partial = "compute t all temp/partial 1 1 0\n";
const std::string sheared = liquid +
                            "change_box all triclinic\nfix 1 all nvt/sllod temp 1 1 0.1\nfix 2 all "
                            "deform 1 xy erate 0.1 remap v\n";
std::string rigid_water() { return water() + "fix hold all shake 1e-8 50 0 b 1 a 1\n"; }

// What so many more steps add to one of the back end's counts.
std::int64_t added_by(int steps, const std::string &system, std::int64_t Usage::*count) {
  const auto in_run_of = [&](int length) {
    Simulation simulation(resident);
    simulation.run(system + "\nthermo 0");
    const std::int64_t before = backend().usage().*count;
    simulation.run("run " + std::to_string(length));
    return backend().usage().*count - before;
  };
  return in_run_of(10 + steps) - in_run_of(10);
}

TEST(Regulators, OutputChangesNoBit) {
  const Shuffling shuffling;
  const std::string sampling = R"(
    compute p all pressure thermo_temp
    fix look all ave/time 4 1 4 c_p c_p[4] c_thermo_temp f_1
  )";
  for (const std::string &system :
       {liquid + "fix 1 all nvt temp 1 2 0.1\n",
        liquid + "neighbor 0.05 bin\nneigh_modify every 1 delay 0 check yes\nfix 1 all nvt temp 1 "
                 "2 0.1\n",
        liquid + "fix 1 half nvt temp 1 2 0.1\nfix 2 rest nvt temp 2 2 0.1\n",
        liquid + "fix 0 all nve\nfix 1 all temp/berendsen 1 2 0.1\n",
        liquid + "fix 0 all nve\nfix 1 half temp/csvr 1 2 0.1 5\n",
        liquid + "fix 0 all nve\nfix 1 all temp/rescale 4 1 2 0.01 0.5\n",
        liquid + "fix 1 all npt temp 1 2 0.1 aniso 1 1 0.5\n",
        liquid + partial + "fix 1 all nvt temp 1 2 0.1\nfix_modify 1 temp t\n",
        liquid + "compute t all temp/com\nfix 0 all nve\nfix 1 all temp/csvr 1 2 0.1 5\nfix_modify "
                 "1 temp t\n",
        liquid + "fix 1 all nvt temp 1 2 0.1\nfix 2 all press/berendsen aniso 1 1 0.5\n", sheared,
        liquid + "fix 1 all nph iso 1 1 0.5\nfix 2 all momentum 5 linear 1 1 1 rescale\n",
        alloy() + eam_fs + "fix 1 all nvt temp 500 500 0.05\n",
        rods(2) + spinning + "fix 1 all npt/asphere temp 2 2 0.1 iso 4 4 0.5\n",
        rigid_water() + "fix 1 all npt temp 300 300 50 iso 1 1 500\n"}) {
    SCOPED_TRACE(system);
    for (const Mode &mode : {mixed_resident, resident}) {
      const auto with = [&](const std::string &output) {
        return gale_outcome({system, output + "\nrun 24", "ecouple vol"}, mode);
      };
      const Outcome unwatched = with("thermo 0");
      expect_identical(with("thermo 1"), unwatched);
      expect_identical(with(sampling + "thermo 7"), unwatched);
    }
  }
}

// It hears the verdict on a rebuild, and a new box, while the forces run.
TEST(Regulators, TheHostNeverWaitsUntilTheDeviceIsIdle) {
  const std::string no_rebuilds = "\ntimestep 1e-4\nneigh_modify every 1 delay 0 check yes";
  for (const std::string &system :
       {liquid + "fix 1 all nvt temp 1 2 0.1", liquid + "fix 1 all npt temp 1 2 0.1 aniso 1 1 0.5",
        liquid + "fix 1 all nve\nfix 2 all temp/berendsen 1 1 0.1",
        liquid + "fix 1 all nve\nfix 2 all temp/csvr 1 1 0.1 7",
        liquid + "fix 1 all nve\nfix 2 all temp/rescale 1 1 1 0 1",
        liquid + "fix 1 all nve\nfix 2 all langevin 1 1 0.1 7\nfix 3 all deform 1 x erate 0.1",
        liquid + partial + "fix 1 all nvt temp 1 1 0.1\nfix_modify 1 temp t",
        liquid + partial + "fix 1 all nve\nfix 2 all temp/berendsen 1 1 0.1\nfix_modify 2 temp t",
        liquid + "fix 1 all nvt temp 1 1 0.1\nfix 2 all press/berendsen iso 1 1 0.5", sheared,
        rigid_water() + "fix 1 all npt temp 300 300 50 iso 1 1 500"}) {
    EXPECT_EQ(added_by(15, system + no_rebuilds, &Usage::waits), 0) << system;
  }
  // The host has to know this bias.
  const std::string biased =
      liquid + "compute t all temp/com\nfix 1 all nvt temp 1 1 0.1\nfix_modify 1 temp t";
  EXPECT_GE(added_by(15, biased + no_rebuilds, &Usage::waits), 15);
}

TEST(Regulators, ThePairSweepSumsTheKineticEnergy) {
  for (const std::string &system : {liquid + "fix 1 all nvt temp 1 2 0.1",
                                    liquid + "fix 1 all nve\nfix 2 half temp/berendsen 1 1 0.1",
                                    alloy() + eam_fs + "fix 1 all nvt temp 500 500 0.05"}) {
    EXPECT_EQ(added_by(20, system, &Usage::fused_sums), 20) << system;
    expect_same_trajectory({system, "run 40", "ecouple"});
  }
}

TEST(Regulators, ATemperatureOfZeroStopsARescaling) {
  for (const char *fix : {"temp/berendsen 1 1 0.1", "temp/rescale 1 1 1 0.1 1"}) {
    const std::string script = liquid + "velocity all set 0 0 0\nfix 1 all " + fix + "\nrun 5";
    Simulation simulation(resident);
    EXPECT_THAT(simulation.error_of(script),
                testing::ContainsRegex("temperature for fix temp/.* be 0.0"));
  }
}

std::string averages(int every) {
  return "variable shear equal pxy\nvariable all equal etotal+press*vol+step+nbuild\ncompute part "
         "half temp\n"
         "fix a all ave/time " +
         std::to_string(every) + " " + std::to_string(20 / every) +
         " 20 c_thermo_press c_thermo_press[5] c_thermo_pe c_part v_all ave running\n"
         "fix b all ave/correlate " +
         std::to_string(every) + " 3 20 v_shear ave running\n";
}

TEST(LateSamples, AreThoseOfTheirOwnStep) {
  const std::string often = "neighbor 0.1 bin\nneigh_modify every 1 delay 0 check yes\n";
  const std::string outputs = "f_a[1] f_a[2] f_a[3] f_a[4] f_a[5] f_b[1][3] f_b[3][3]";
  for (const std::string &system :
       {liquid + often + "fix 1 all nvt temp 1 2 0.1\n",
        liquid + "neigh_modify every 3 check no\nfix 1 all nve\n",
        liquid + often +
            "fix 1 all nve\nfix 2 all deform 1 x erate 0.5\nfix 3 all temp/rescale 3 1 1 0 1\n",
        rigid_water() + "group half id 1:12\nfix 1 all nvt temp 300 300 50\n"}) {
    for (const int every : {1, 4}) {
      SCOPED_TRACE(system + std::to_string(every));
      const auto before = backend().usage().late_samples;
      expect_same_trajectory({system + averages(every), "thermo 20\nrun 20\nrun 20", outputs});
      EXPECT_GE(backend().usage().late_samples - before, 2 * (20 / every - 1));
    }
  }
}

TEST(LateSamples, TakeNoWaitAndChangeNoBit) {
  const std::string system = liquid + "fix 1 all nvt temp 1 2 0.1\nneigh_modify once yes\n";
  for (const std::string sample :
       {"1 100 100 c_thermo_press", "1 100 100 c_thermo_temp", "5 20 100 c_thermo_pe"}) {
    const std::string average = "fix a all ave/time " + sample + "\n";
    EXPECT_EQ(added_by(20, system + average, &Usage::waits), 0) << sample;
    expect_identical(gale_outcome({system + average, "run 30"}, mixed_resident),
                     gale_outcome({system, "run 30"}, mixed_resident));
  }
}

// The fix after it, the thermostat's state and the barostat's box would all have moved on.
TEST(LateSamples, OthersAreTakenAtOnce) {
  const std::string nvt = liquid + "fix 1 all nvt temp 1 2 0.1\n";
  const auto average = [](const char *rest) {
    return std::string("fix a all ave/time 2 10 20 ") + rest;
  };
  for (const std::string &system :
       {nvt + average("c_thermo_press\nfix 2 all deform 1 x erate 0.5"), nvt + average("f_1"),
        nvt + "compute p all pressure 1_temp\n" + average("c_p"),
        nvt + "variable x equal xcm(half,x)\n" + average("v_x"),
        nvt + "variable x equal vx[3]+fmax\n" + average("v_x"),
        nvt + "variable v atom vx^2\ncompute r all reduce sum v_v\n" + average("c_r"),
        liquid + "fix 1 all npt temp 1 2 0.1 iso 1 1 0.5\n" + average("c_thermo_press")}) {
    SCOPED_TRACE(system);
    const auto before = backend().usage().late_samples;
    expect_same_trajectory({system, "thermo 20\nrun 20", "f_a"});
    EXPECT_EQ(backend().usage().late_samples, before);
  }
}

TEST(QuickRebuilds, MostTakeNoWait) {
  const std::string melt =
      lennard_jones() + "fix 1 all nvt temp 2 2 0.1\nneigh_modify every 2 delay 0 check no";
  EXPECT_GE(added_by(64, melt, &Usage::quick_rebuilds), 30);  // of 32
  EXPECT_LT(added_by(64, melt, &Usage::waits), 16);
}

// The atoms leave the grid, gain ghosts and neighbors, and are lost.
TEST(QuickRebuilds, OneThatDoesNotFitIsRepeated) {
  const std::string often =
      "neighbor 0.1 bin\nneigh_modify every 1 delay 0 check yes\nfix 1 all nvt temp 3 3 0.1\n";
  const std::string open = lennard_jones({"block 0 3 0 3 0 3", "boundary p p f\n"}) + often;
  for (const std::string &system :
       {open + "change_box all z delta -20 20\nfix 2 all gravity 30 vector 0 0 1",
        liquid + often + "fix 2 all deform 1 x scale 0.8 y scale 0.85",
        open + "change_box all z delta -0.3 0.3\nthermo_modify lost ignore"}) {
    const auto before = backend().usage().quick_rebuilds;
    expect_same_trajectory({system, "run 80", "nbuild"});
    EXPECT_GT(backend().usage().quick_rebuilds - before, 10);
  }
}

// `debug on` launches each kernel by itself.
TEST(Replay, GivesTheBitsOfSingleLaunches) {
  for (const std::string &system :
       {liquid + "fix 1 all nvt temp 1 2 0.1\nneighbor 0.1 bin", alloy() + eam_fs + "fix 1 all nve",
        rigid_water() + "fix 1 all nvt temp 300 300 50"}) {
    SCOPED_TRACE(system);
    const auto replayed = [] { return backend().usage().replayed_launches; };
    const auto before = replayed();
    const Outcome singly = gale_outcome({system, "gale debug on\nrun 150"}, mixed_resident);
    EXPECT_LT(replayed() - before, 20);  // fillings with zeros
    expect_identical(gale_outcome({system, "gale debug off\nrun 150"}, mixed_resident), singly);
    EXPECT_GT(replayed() - before, 150);
  }
}

// The box, the step number and a wall's place are arguments of kernels.
TEST(Replay, AmendsArgumentsThatChange) {
  for (const std::string &system :
       {liquid + "fix 1 all npt temp 1 2 0.1 aniso 1 1 0.5", sheared,
        rigid_water() + "fix 1 all nve\nfix 2 all langevin 300 300 50 7",
        liquid + "fix 1 all nve\nvariable push equal 0.01*step\nfix 2 half addforce v_push 0 0"}) {
    SCOPED_TRACE(system);
    const Outcome singly = gale_outcome({system, "gale debug on\nrun 100"}, mixed_resident);
    const auto before = backend().usage().amended_launches;
    expect_identical(gale_outcome({system, "gale debug off\nrun 100"}, mixed_resident), singly);
    EXPECT_GT(backend().usage().amended_launches - before, 40);
  }
}

}  // namespace
}  // namespace gale::test
