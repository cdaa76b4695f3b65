// Text dumps that GALE formats, against stock's writer on the same atoms in the same run.

#include <sched.h>
#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <regex>

#include "atom.h"
#include "compute.h"
#include "dump_atom.h"
#include "dump_custom.h"
#include "dump_xyz.h"
#include "library.h"
#include "modify.h"
#include "output.h"
#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

namespace fs = std::filesystem;
using namespace LAMMPS_NS;

// Enough atoms for several threads.
const Crystal large_crystal{"block 0 16 0 16 0 16"};

struct Counted {
  int frames, in_background, threads;
};

template <class Stock>
Dump *stock_writer(LAMMPS *lmp, int narg, char **arg) {
  std::vector<char *> words(arg, arg + narg);
  words[2] = std::strchr(words[2], '/') + 1;
  return new Stock(lmp, narg, words.data());
}

std::map<std::string, std::string> files_in(const std::string &folder) {
  std::map<std::string, std::string> files;
  for (const auto &entry : fs::directory_iterator(folder)) {
    files[entry.path().filename()] = read_file(entry.path());
  }
  return files;
}

// Writes each dump twice, into the folders `ours` and `stocks`.
class Dumps : public testing::Test {
 protected:
  Dumps() {
    offer_stocks_writers();
    simulation.run(fmt::format("shell mkdir {} {}", ours, stocks));
  }

  void offer_stocks_writers() {
    auto &styles = *static_cast<LAMMPS *>(simulation.handle())->output->dump_map;
    styles["stock/atom"] = stock_writer<DumpAtom>;
    styles["stock/custom"] = stock_writer<DumpCustom>;
    styles["stock/xyz"] = stock_writer<DumpXYZ>;
  }

  void begin(const Crystal &crystal = {}) {
    simulation.run(lennard_jones(crystal) + "\nfix 1 all nve");
  }

  // `file` is followed by the columns, if there are any. Stock's writer goes first, so that nothing
  // gives GALE's time to catch up.
  void dump(const std::string &style, const std::string &file, const std::string &settings = {}) {
    for (const auto &[id, prefix, folder] :
         {std::tuple{"stock", "stock/", stocks}, {"ours", "", ours}}) {
      simulation.run(fmt::format("dump {} all {}{} 5 {}/{}", id, prefix, style, folder, file));
      if (!settings.empty()) simulation.run(fmt::format("dump_modify {} {}", id, settings));
    }
  }

  Counted counted() {
    const std::string log = simulation.run("gale info").log();
    const std::string line = log.substr(log.rfind("  dump ours:"), 100);
    std::smatch found;
    std::regex_search(line, found, std::regex(R"((\d+) frames.* (\d+) in the.* threads (\d+))"));
    return {std::stoi(found[1]), std::stoi(found[2]), std::stoi(found[3])};
  }

  void expect_same_files() {
    MPI_Barrier(MPI_COMM_WORLD);
    const auto found = files_in(ours);
    const auto expected = files_in(stocks);
    EXPECT_FALSE(expected.empty());
    EXPECT_EQ(found.size(), expected.size());
    for (const auto &[name, text] : expected) {
      EXPECT_TRUE(found.count(name) == 1 && found.at(name) == text) << name;
    }
    MPI_Barrier(MPI_COMM_WORLD);
  }

  // The frame of the set-up is written at once, and so are all on several ranks.
  void expect_frames(int frames, int in_background) {
    const Counted found = counted();
    EXPECT_EQ(found.frames, frames);
    EXPECT_EQ(found.in_background, ranks() == 1 ? in_background : 0);
  }

  void expect_stocks_bytes(const std::string &style, const std::string &file,
                           const std::string &settings, int frames = 3, int in_background = 2) {
    SCOPED_TRACE(style + " " + file + " " + settings);
    simulation.run("reset_timestep 0");
    dump(style, file, settings);
    simulation.run("run 10");
    expect_frames(frames, in_background);
    simulation.run("undump ours\nundump stock");
    if (file.find(".gz") != std::string::npos) {
      MPI_Barrier(MPI_COMM_WORLD);
      simulation.run(fmt::format("shell gunzip {}/*.gz {}/*.gz", ours, stocks));
    }
    expect_same_files();
  }

  const std::string name = testing::UnitTest::GetInstance()->current_test_info()->name();
  const std::string ours = scratch_file(name + ".ours"), stocks = scratch_file(name + ".stocks");
  Simulation simulation{resident};
};

TEST_F(Dumps, EverySettingGivesStocksBytes) {
  begin();
  simulation.run(R"(labelmap atom 1 Left 2 Ri%dght
    region half block INF INF INF 2 INF INF
    variable odd equal step%2
    compute energy all pe/atom)");
  for (const char *settings :
       {"", "scale no image yes", "sort id", "sort -3", "buffer no", "flush no", "header no",
        "time yes units yes", "pbc yes", "balance yes", "colname x Xs",
        "format line '%8d %-3d %20.15g %.3e %f'", "format line 'atom %i: %02d%% %+.2G'",
        "image yes format line '%d %d %lf %le %lg %3d %x %.2d'"}) {
    expect_stocks_bytes("atom", "atom", settings);
  }
  for (const char *settings :
       {"", "element Na Cl", "sort 5", "buffer no sort id", "format float %.17g format int %6d",
        "format 3 %-5s| format 4 %.3s format 5 none", "region half", "thresh x > 3",
        "thresh x > 300", "format line '%d %d %s %s %a %E %#g %ld' format 8 %d"}) {
    expect_stocks_bytes("custom", "custom id type element typelabel x vy c_energy iz", settings);
  }
  for (const char *settings : {"", "element Na Cl", "types labels", "sort off buffer no time yes",
                               "format line '%3s %12.6f %12.6f %12.6f'"}) {
    expect_stocks_bytes("xyz", "xyz", settings);
  }
  expect_stocks_bytes("atom", "delayed", "delay 7", 1, 1);
  expect_stocks_bytes("atom", "skipping", "skip v_odd", 2, 1);
}

TEST_F(Dumps, EveryKindOfFileGivesStocksBytes) {
  begin();
  expect_stocks_bytes("atom", "frame.*", "pad 4 units yes");
  expect_stocks_bytes("atom", "kept.*", "maxfiles 2 flush no");
  expect_stocks_bytes("custom", "rank.% id x", "sort id");
  expect_stocks_bytes("custom", "pair.%.* id x", "fileper 2");
  expect_stocks_bytes("atom", "packed.gz", "");
  expect_stocks_bytes("xyz", "packed.*.gz", "");
  for (int twice = 0; twice < 2; ++twice) {
    expect_stocks_bytes("atom", "appended", "append yes");
    expect_stocks_bytes("atom", "appended.*", "append yes", 3, 0);
  }
}

TEST_F(Dumps, AZeroFromTheDeviceKeepsItsSign) {
  begin();
  simulation.run("variable zero atom (1-id%3)*0");
  expect_stocks_bytes("custom", "zeros id v_zero", "");
  EXPECT_THAT(read_file(ours + "/zeros"), HasSubstr(" -0\n"));
}

// With random(), LAMMPS evaluates them for both writers. A GPU's exp() has other last bits.
TEST_F(Dumps, AwkwardNumbersGiveStocksBytes) {
  begin();
  simulation.run(R"(variable wide atom (x-3)*exp(5.65*id-745)
    variable ties atom (id-128)/16*10^(id%9+1)/1e5
    variable nines atom (1-5/10^(id%17+1))*10^(id%13+1)/random(1e7,1e7,1)
    variable huge atom (id%3-1)*exp(700)*exp(id)
    variable void atom v_huge*(id%2)*0)");
  for (const char *format : {"%g", "%.0g", "%.1g", "%.3g", "%.17g", "%25.20g", "%e", "%.e", "%.16e",
                             "%f", "%.0f", "%-12.3f", "%.70f", "%012.4f", "'% g'"}) {
    expect_stocks_bytes("custom", "numbers id v_wide v_ties v_nines v_huge v_void",
                        std::string("format float ") + format);
  }
  EXPECT_THAT(read_file(ours + "/numbers"), testing::AllOf(HasSubstr("-inf"), HasSubstr("nan")));
}

TEST_F(Dumps, WhatIsNotCoveredTakesStocksWay) {
  begin();
  expect_stocks_bytes("atom", "atoms.bin", "", 0, 0);
  expect_stocks_bytes("atom", "turned", "format line '%2$d %1$d'", 0, 0);
  simulation.run("gale device stock");
  expect_stocks_bytes("atom", "plain", "", 0, 0);
}

TEST_F(Dumps, FramesOfEveryStepKeepTheirOrder) {
  begin({"block 0 8 0 8 0 8"});
  for (const char *file : {"all id type x y z vx vy vz", "each.* id vx"}) {
    simulation.run("reset_timestep 0");
    dump("custom", file, "every 1 time yes");
    simulation.run("run 60");
    expect_frames(61, 60);
    simulation.run("undump ours\nundump stock");
    expect_same_files();
  }
}

// A dump of all atoms has the host renew them all, and gives the reference.
TEST_F(Dumps, ASmallGroupTravelsAlone) {
  begin();
  simulation.run("group few id 3:256:40\nwrite_restart " + scratch_file("group.restart"));
  const auto bytes_with = [&](const std::string &folder, const std::string &besides) {
    simulation.run(fmt::format(R"(clear
      read_restart {}
      {}
      fix 1 all nve
      dump 1 few custom 1 {}/few id xu y vz fx
      dump_modify 1 sort id format float %.17g
      dump 2 few atom 7 {}/atom
      dump_modify 2 sort id image yes
      {})",
                               scratch_file("group.restart"), "gale " + resident.settings(), folder,
                               folder, besides));
    const auto before = backend().usage().bytes_to_host;
    simulation.run("run 50\nundump 1\nundump 2");
    return backend().usage().bytes_to_host - before;
  };
  const auto few = bytes_with(ours, "");
  const auto all = bytes_with(stocks, "dump 3 all custom 1 /dev/null xu vx fx");
  expect_same_files();
  if (ranks() > 1) return;  // whose atoms all come back to them
  EXPECT_LT(few, all / 8);
}

// The stock code of the compute would have made room for its values.
TEST_F(Dumps, TakeTheirValuesFromTheDeviceOnTheStepOfARestartFile) {
  begin();
  simulation.run("compute c all cna/atom 1.4\nrestart 5 " + scratch_file("cna.*.restart"));
  dump("custom", "cna id c_c");
  simulation.run("run 10");
  expect_same_files();
  auto &lammps = *static_cast<LAMMPS *>(simulation.handle());
  EXPECT_EQ(lammps.modify->get_compute_by_id("c")->memory_usage(), 0);
}

TEST_F(Dumps, OutliveAClear) {
  simulation.run("clear\n" + resident.command());
  offer_stocks_writers();
  begin();
  expect_stocks_bytes("atom", "atom", "");
}

TEST_F(Dumps, LargeFramesTakeTheCoresOfTheRank) {
  begin(large_crystal);
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  cpu_set_t one{};
  CPU_SET(sched_getcpu(), &one);
  for (const cpu_set_t &cores : {one, allowed}) {
    sched_setaffinity(0, sizeof cores, &cores);
    dump("custom", "large id type x y z vx vy vz");
    simulation.run("run 5");
    // A frame is four pieces.
    if (ranks() == 1) {
      EXPECT_EQ(counted().threads, std::min(CPU_COUNT(&cores), 4));
    }
    expect_frames(2, 1);
    expect_same_files();
    simulation.run("undump ours\nundump stock");
  }
}

// A frame takes longer to write than the step that follows it. Its lines would overrun stock's
// buffer.
class DumpsInFlight : public Dumps {
 protected:
  DumpsInFlight() {
    begin({"block 0 8 0 8 0 8"});
    dump("custom", "slow id x y z vx vy vz", "format float %.200e buffer no");
  }
};

TEST_F(DumpsInFlight, AreWholeAfterAnError) {
  simulation.run("variable now equal step\nfix 2 all halt 1 v_now > 5 error hard");
  EXPECT_THAT(simulation.error_of("run 20"), HasSubstr("halt condition"));
  expect_same_files();
  expect_frames(2, 1);
}

TEST_F(DumpsInFlight, AreWholeAfterATimeout) {
  simulation.run("variable now equal step\nfix 2 all halt 1 v_now > 4 error soft\nrun 20");
  expect_same_files();
  expect_frames(2, 1);
}

TEST_F(DumpsInFlight, AreWholeAfterAMinimization) {
  simulation.run("minimize 0 0 5 100");
  expect_same_files();
  expect_frames(2, 1);
}

TEST_F(DumpsInFlight, AreWholeForTheCommandsOfRunEvery) {
  simulation.run(
      fmt::format("run 10 pre no every 5 'shell cp {0}/slow {0}/copy$(step)' 'shell cp {1}/slow "
                  "{1}/copy$(step)'",
                  ours, stocks));
  expect_same_files();
  EXPECT_TRUE(fs::exists(ours + "/copy5"));
  expect_frames(3, 2);
}

TEST_F(DumpsInFlight, AreWholeForAFixThatGaleDoesNotKnow) {
  simulation.run("fix 2 all external pf/callback 1 1");
  const auto look = [](void *test, auto /*step*/, int count, auto * /*ids*/, double ** /*x*/,
                       double **forces) {
    static_cast<decltype(this)>(test)->expect_same_files();
    std::fill_n(forces[0], 3 * count, 0.0);
  };
  lammps_set_fix_external_callback(simulation.handle(), "2", look, this);
  simulation.run("run 6");
  expect_frames(2, 1);
}

// The restart file cannot be opened, and by then the frames have to be out.
TEST_F(DumpsInFlight, GoAheadOfARestartFile) {
  simulation.run("restart 10 " + ours + "/missing/restart");
  EXPECT_THAT(simulation.error_of("run 20"), HasSubstr("Cannot open restart file"));
  expect_same_files();
  expect_frames(3, 1);
}

TEST_F(DumpsInFlight, GoAheadOfTheNextStepsRestartFile) {
  simulation.run(fmt::format("restart 6 {}\nrun 7", scratch_file("next_step.*.restart")));
  expect_frames(2, 1);
  EXPECT_LE(fs::last_write_time(ours + "/slow"),
            fs::last_write_time(scratch_file("next_step.6.restart")));
  expect_same_files();
}

TEST_F(DumpsInFlight, KeepTheirPlaceInASharedFile) {
  simulation.run("dump_modify ours append yes\ndump_modify stock append yes");
  simulation.run(fmt::format(R"(fix 2 all print 1 "step" append {}/slow screen no title steps
                                fix 3 all print 1 "step" append {}/slow screen no title steps
                                run 11)",
                             ours, stocks));
  expect_same_files();
  expect_frames(3, 0);
}

// On the steps that they share, the later dump's file takes the place of the earlier one's.
TEST_F(DumpsInFlight, GiveWayToALaterDumpOfTheSameName) {
  simulation.run("undump ours\nundump stock");
  dump("custom", "frame.* id x y z vx vy vz", "format float %.200e buffer no");
  simulation.run(fmt::format(R"(dump ours2 all atom 10 {}/frame.*
                                dump stock2 all stock/atom 10 {}/frame.*
                                run 11)",
                             ours, stocks));
  expect_same_files();
  expect_frames(3, 0);
}

TEST_F(DumpsInFlight, TakeNewSettingsBetweenRuns) {
  for (const char *settings : {"sort id", "format float %.100f every 2", "thresh x > 3"}) {
    for (const char *set_up : {"yes", "no"}) {
      simulation.run(fmt::format("dump_modify ours {0}\ndump_modify stock {0}\nrun 10 pre {1}",
                                 settings, set_up));
      expect_same_files();
    }
  }
}

TEST_F(DumpsInFlight, CanBeReadBackByTheNextCommand) {
  simulation.run("dump_modify ours format float %.17g\nrun 10");
  const Values velocities = simulation.per_atom("v", 3);
  simulation.run("velocity all set 0 0 0\nread_dump " + ours + "/slow 10 vx vy vz timestep no");
  EXPECT_EQ(simulation.per_atom("v", 3), velocities);
}

// While it lives, no file can grow beyond `bytes`.
class FullDisk {
 public:
  explicit FullDisk(rlim_t bytes) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit lower{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &lower);
  }
  FullDisk(const FullDisk &) = delete;
  FullDisk &operator=(const FullDisk &) = delete;
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  rlimit before_{};
  decltype(SIG_IGN) handler_ = std::signal(SIGXFSZ, SIG_IGN);
};

TEST_F(DumpsInFlight, StopTheRunIfTheyCannotBeWritten) {
  simulation.run("undump stock\nrun 0");
  const std::string complaint = "Error writing dump ours: File too large";
  {
    const FullDisk full(fs::file_size(ours + "/slow") * 3 / 2);
    EXPECT_THAT(simulation.error_of("run 100"), HasSubstr(complaint));
    EXPECT_LE(simulation.value("step"), 10);
    expect_frames(2, 1);
  }

  // The last frame of a run, in a file of its own; and a frame that is written at once.
  simulation.run(
      fmt::format("undump ours\nreset_timestep 1\ndump ours all atom 5 {}/frame.*", ours));
  const FullDisk full(50000);
  EXPECT_THAT(simulation.error_of("run 4"), HasSubstr(complaint));
  expect_frames(1, 1);
  EXPECT_THAT(simulation.error_of("write_dump all atom " + ours + "/single"),
              HasSubstr("Error writing dump WRITE_DUMP: File too large"));
}

TEST_F(DumpsInFlight, StopTheRunIfALaterOneCannotBeWritten) {
  simulation.run("undump stock\ndump_modify ours every 1\nrun 0");
  const FullDisk full(fs::file_size(ours + "/slow") * 7 / 2);
  EXPECT_THAT(simulation.error_of("run 200"), HasSubstr("Error writing dump ours: File too large"));
  EXPECT_LT(simulation.value("step"), 70);  // 16 threads have three such frames each
}

// With `pbc yes`, LAMMPS's arrays are the dump's copies while it writes.
TEST_F(DumpsInFlight, GiveTheAtomsBackIfTheyCannotBeWritten) {
  simulation.run("undump stock\ndump_modify ours pbc yes");
  const Atom &atom = *static_cast<LAMMPS *>(simulation.handle())->atom;
  simulation.run("run 0");
  double **const positions = atom.x;
  const FullDisk full(fs::file_size(ours + "/slow") * 3 / 2);
  EXPECT_THAT(simulation.error_of("gale resident off\nrun 5"), HasSubstr("File too large"));
  EXPECT_EQ(atom.x, positions);
}

}  // namespace
}  // namespace gale::test
