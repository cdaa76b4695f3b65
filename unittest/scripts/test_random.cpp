// Random scripts of several stages, run in two ways. unittest/random/README.md says how to run
// more.

#include <unistd.h>

#include <csignal>
#include <fstream>

#include "scripts/random_script.h"
#include "scripts/release.h"
#include "scripts/script_run.h"
#include "support/log.h"
#include "support/parity.h"

namespace gale::test {
namespace {

constexpr int seconds_for_a_script = 60;  // a thousand times the usual

std::string running;  // for the signal handler

void print_running_script(int signal) {
  static_cast<void>(write(STDERR_FILENO, running.data(), running.size()));
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

bool first_rank_says(bool verdict) {
  MPI_Bcast(&verdict, 1, MPI_CXX_BOOL, 0, MPI_COMM_WORLD);
  return verdict;
}

// Up to the first number, name of a style or place in the source. Of a system that blows up, it is
// chance which check comes first.
std::string kind_of(const std::string &error) {
  if (contains(error, "simulation unstable") || contains(error, "Neighbor list overflow"))
    return "blown up";
  const std::size_t start = error.find(": ");
  if (start == std::string::npos) return error;
  return error.substr(start, error.find_first_of("0123456789/(\n", start) - start);
}

std::string nudged(std::string script, const std::string &share) {
  const std::string by = "$(" + share + "*v_L";
  return script.insert(script.find(end_of_system),
                       "displace_atoms all random " + by + ") " + by + ") " + by +
                           "*(extract_setting(dimension)-2)) 1 units box\n");
}

// What a script is run with, and what it is compared with.
struct Comparison {
  std::string precision;
  bool against_stock;    // or against GALE in double
  const char *rounding;  // as a displacement
  int scripts;           // by default, on one rank

  Tolerance tolerance_for(const std::string &script) const {
    const auto scale = [&](const std::string &name) {
      std::smatch found;
      return std::regex_search(script, found, std::regex("variable " + name + " index (\\S+)"))
                 ? std::stod(found[1])
                 : 1;
    };
    return against_stock ? Tolerance{trajectory_tolerance,
                                     std::max(1e-3 * scale("net"), 1e-6 * scale("terms"))}
                         : Tolerance{mixed_tolerance, scale("net")};
  }

  // As a GPU does by default, it minimizes in double.
  ScriptRun run(const std::string &script, const Mode &mode) const {
    const std::regex minimize("\n(minimize .*)");
    return run_script(
        std::regex_replace(script, minimize,
                           "\ngale precision double\n$1\ngale precision " + precision),
        mode.settings());
  }

  std::string differences_of(const std::string &script, const ScriptRun &run,
                             const ScriptRun &reference) const {
    if (kind_of(run.error) != kind_of(reference.error))
      return "the expected error: " + reference.error + "\nGALE's error: " + run.error + '\n';
    return reference.error.empty()
               ? differences(run.outputs, reference.outputs, tolerance_for(script))
               : "";
  }

  // How the reference departs from itself when its atoms start some roundings away, or, where it
  // warns of a molecule torn across half of the box, when it has more ghosts to choose from.
  std::string chaos_of(std::string script, const std::string &settings,
                       const ScriptRun &reference) const {
    if (contains(reference.log, "extent > half of periodic box"))
      script.insert(script.find(end_of_system), "comm_modify cutoff $(8*v_L)\n");
    return differences_of(script, run_script(nudged(script, rounding), settings), reference);
  }

  // In mixed precision, a pair within rounding of its cutoff, or of the edge of a bin, may fall on
  // either side. That goes away when the atoms start elsewhere, and a fault does not.
  bool is_at_an_edge(const std::string &script, const Mode &mode,
                     const std::string &of_reference) const {
    if (against_stock) return false;
    const std::string other = nudged(script, "1e-4");
    return differences_of(script, run(other, mode), run_script(other, of_reference)).empty();
  }
};

// No chaos excuses these.
std::string shirking_in(const ScriptRun &run) {
  if (!run.error.empty()) return {};
  if (run.used.launches == 0) return "no kernel ran\n";
  const bool all_resident = !contains(run.log, "offload") && !contains(run.log, " on stock");
  const bool lied = first_rank() && all_resident &&
                    run.used.resident_evaluations < sum_of(steps_of_runs(run.log));
  return lied ? "the log says 'resident', but some steps were not\n" : "";
}

int first_seed() {
  return std::stoi(environment("GALE_RANDOM_SEED", std::to_string(100000 * ranks())));
}

int count_of_scripts(int on_one_rank) {
  return std::stoi(environment("GALE_RANDOM_CASES",
                               std::to_string(ranks() == 1 ? on_one_rank : on_one_rank / 6)));
}

Mode mode_for(int seed) {
  if (seed % 8 == 0) return offloaded;
  if (ranks() == 1) return resident;
  return {"double", true,
          "engines " + std::to_string(1 + seed / 8 % ranks()) +
              (seed % 2 == 0 ? " direct off" : "") + (seed % 3 == 0 ? " migrate 2" : "")};
}

void compare_scripts(const Comparison &comparison) {
  const Grammar grammar(test_folder() + "/random");
  const int first = first_seed();
  const int scripts = count_of_scripts(comparison.scripts);
  const std::string keep = environment("GALE_RANDOM_KEEP", "");
  for (const int signal : {SIGSEGV, SIGABRT, SIGFPE, SIGALRM})
    std::signal(signal, print_running_script);

  int stopped = 0;
  int chaotic = 0;
  int edges = 0;
  int failed = 0;
  std::int64_t steps = 0;
  std::int64_t resident_steps = 0;
  std::int64_t mixed_steps = 0;
  for (int seed = first; seed < first + scripts && (failed == 0 || !keep.empty()); ++seed) {
    const std::string script = random_script(grammar, seed);
    if (has_stale_rigid_bath(script)) continue;
    Mode mode = mode_for(seed);
    const std::string of_reference = comparison.against_stock ? "" : mode.settings();
    mode.precision = comparison.precision;
    running = "# GALE_RANDOM_SEED=" + std::to_string(seed) + " on " + std::to_string(ranks()) +
              " ranks, with gale " + mode.settings() + '\n' + script;
    alarm(seconds_for_a_script);
    const ScriptRun reference = run_script(script, of_reference);
    const ScriptRun run = comparison.run(script, mode);
    const std::int64_t steps_run = sum_of(steps_of_runs(run.log));
    steps += steps_run;
    resident_steps += std::min(steps_run, run.used.resident_evaluations);
    mixed_steps += std::min(steps_run, run.used.mixed_evaluations);
    const auto save = [&](const std::string &ending, const std::string &remark) {
      if (keep.empty() || !first_rank()) return;
      std::ofstream file(std::filesystem::path(keep) / (std::to_string(seed) + ending));
      for (const std::string &line : lines_of(remark)) file << "# " << line << '\n';
      file << running;
    };
    if (!reference.error.empty()) {
      ++stopped;
      save(".stopped", reference.error);
    }
    const std::string shirking = shirking_in(run);
    const std::string faults = shirking + comparison.differences_of(script, run, reference);
    if (first_rank_says(faults.empty())) continue;
    const std::string chaos = comparison.chaos_of(script, of_reference, reference);
    const bool at_an_edge = comparison.is_at_an_edge(script, mode, of_reference);
    if (first_rank_says(shirking.empty() && at_an_edge)) {
      ++edges;
      save(".edge", faults);
    } else if (first_rank_says(shirking.empty() && !chaos.empty())) {
      ++chaotic;
      save(".chaotic", chaos);
    } else {
      ++failed;
      save(".in", faults);
      ADD_FAILURE() << faults << running;
    }
  }
  alarm(0);
  for (const int signal : {SIGSEGV, SIGABRT, SIGFPE, SIGALRM}) std::signal(signal, SIG_DFL);
  if (first_rank()) {
    std::cout << scripts << " scripts: " << failed << " differ, " << stopped
              << " stop with the expected error, " << chaotic << " are chaotic, " << edges
              << " have a pair at an edge; of " << steps << " steps, " << resident_steps
              << " were resident and " << mixed_steps << " mixed\n";
  }
  // The tables must keep giving scripts that test something.
  EXPECT_LE(stopped, 2 + scripts / 20);
  EXPECT_LE(chaotic, 1 + scripts / 100);
  EXPECT_LE(edges, 1 + scripts / 100);
  if (first_rank() && scripts >= 100 && failed == 0) {
    EXPECT_GT(resident_steps, steps / 3);
    EXPECT_EQ(mixed_steps > steps / 2, comparison.precision == "mixed");
  }
}

TEST(Random, ScriptsGiveStocksOutput) { compare_scripts({"double", true, "1e-14", 250}); }

TEST(Random, MixedPrecisionFollowsDouble) { compare_scripts({"mixed", false, "1e-6", 250}); }

// A run with `pre no` is set up after a check, so the checks come before the other runs.
TEST(Random, ACheckPassesAnywhereAndChangesNoBit) {
  const Grammar grammar(test_folder() + "/random");
  const std::regex set_up(R"((^|\n)(?=(run (?!.*pre no)|minimize )))");
  for (int seed = first_seed(); seed < first_seed() + count_of_scripts(60) && !HasFailure();
       ++seed) {
    const std::string script = random_script(grammar, seed);
    const std::string checked =
        std::regex_replace(script, set_up, "$1gale check steps 5 repeat 2\n");
    Mode mode = mode_for(seed);
    if (seed % 3 != 0) mode.precision = "mixed";
    SCOPED_TRACE("GALE_RANDOM_SEED=" + std::to_string(seed) + ", gale " + mode.settings() + '\n' +
                 checked);
    const ScriptRun undisturbed = run_script(script, mode.settings());
    if (checked == script || !undisturbed.error.empty() || has_stale_rigid_bath(script)) continue;
    const ScriptRun run = run_script(checked, mode.settings());
    EXPECT_EQ(run.error, "");
    EXPECT_EQ(differences(run.outputs, undisturbed.outputs, {0, 0}), "");
    if (!first_rank()) continue;
    EXPECT_THAT(run.log, HasSubstr("GALE check: PASS"));
    for (const std::string &line : lines_of(run.log)) EXPECT_THAT(line, Not(HasSubstr(" FAIL")));
  }
}

}  // namespace
}  // namespace gale::test
