// Random scripts of several stages against stock. unittest/random/README.md says how to run more.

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

constexpr Tolerance tolerance{trajectory_tolerance, 1e-3};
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

// Up to the first number, name of a style or place in the source.
std::string kind_of(const std::string &error) {
  const std::size_t start = error.find(": ");
  if (start == std::string::npos) return error;
  return error.substr(start, error.find_first_of("0123456789/(\n", start) - start);
}

std::string faults_of(const ScriptRun &run, const ScriptRun &stock) {
  if (kind_of(run.error) != kind_of(stock.error))
    return "stock's error: " + stock.error + "\nGALE's error: " + run.error + '\n';
  if (!stock.error.empty()) return {};
  std::string faults = differences(run.outputs, stock.outputs, tolerance);
  if (run.used.launches == 0) faults += "no kernel ran\n";
  const bool all_resident = !contains(run.log, "offload") && !contains(run.log, " on stock");
  if (first_rank() && all_resident &&
      run.used.resident_evaluations < sum_of(steps_of_runs(run.log)))
    faults += "the log says 'resident', but some steps were not\n";
  return faults;
}

// How stock departs from itself when its atoms start some roundings away, or, where it warns of
// a molecule torn across half of the box, when it has more ghosts to choose from.
std::string chaos_of(std::string script, const ScriptRun &stock) {
  script.insert(script.find(end_of_system),
                "displace_atoms all random 1e-14 1e-14 $(1e-14*(extract_setting(dimension)-2)) "
                "1 units box\n");
  if (contains(stock.log, "extent > half of periodic box"))
    script.insert(script.find(end_of_system), "comm_modify cutoff $(8*v_L)\n");
  const ScriptRun nudged = run_script(script);
  if (kind_of(nudged.error) != kind_of(stock.error)) return "another error: " + nudged.error;
  return differences(nudged.outputs, stock.outputs, tolerance);
}

Mode mode_for(int seed) {
  if (seed % 8 == 0) return offloaded;
  if (ranks() == 1) return resident;
  return {"double", true,
          "engines " + std::to_string(1 + seed / 8 % ranks()) +
              (seed % 2 == 0 ? " direct off" : "") + (seed % 3 == 0 ? " migrate 2" : "")};
}

TEST(Random, ScriptsGiveStocksOutput) {
  const Grammar grammar(test_folder() + "/random");
  const int first = std::stoi(environment("GALE_RANDOM_SEED", std::to_string(100000 * ranks())));
  const int scripts = std::stoi(environment("GALE_RANDOM_CASES", ranks() == 1 ? "250" : "40"));
  const std::string keep = environment("GALE_RANDOM_KEEP", "");
  for (const int signal : {SIGSEGV, SIGABRT, SIGFPE, SIGALRM})
    std::signal(signal, print_running_script);

  int stopped = 0;
  int chaotic = 0;
  int failed = 0;
  std::int64_t steps = 0;
  std::int64_t resident_steps = 0;
  for (int seed = first; seed < first + scripts && (failed == 0 || !keep.empty()); ++seed) {
    const std::string script = random_script(grammar, seed);
    if (has_stale_rigid_bath(script)) continue;
    const Mode mode = mode_for(seed);
    running = "# GALE_RANDOM_SEED=" + std::to_string(seed) + " on " + std::to_string(ranks()) +
              " ranks, with gale " + mode.settings() + '\n' + script;
    alarm(seconds_for_a_script);
    const ScriptRun stock = run_script(script);
    const ScriptRun run = run_script(script, mode.settings());
    const std::int64_t steps_run = sum_of(steps_of_runs(run.log));
    steps += steps_run;
    resident_steps += std::min(steps_run, run.used.resident_evaluations);
    const auto save = [&](const std::string &ending, const std::string &remark) {
      if (keep.empty() || !first_rank()) return;
      std::ofstream file(std::filesystem::path(keep) / (std::to_string(seed) + ending));
      for (const std::string &line : lines_of(remark)) file << "# " << line << '\n';
      file << running;
    };
    if (!stock.error.empty()) {
      ++stopped;
      save(".stopped", stock.error);
    }
    const std::string faults = faults_of(run, stock);
    if (first_rank_says(faults.empty())) continue;
    if (const std::string chaos = chaos_of(script, stock); first_rank_says(!chaos.empty())) {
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
              << " stop with an error in stock too, " << chaotic << " are chaotic in stock; "
              << resident_steps << " of " << steps << " steps were resident\n";
  }
  // The tables must keep giving scripts that test something.
  EXPECT_LE(stopped, 2 + scripts / 20);
  EXPECT_LE(chaotic, 1 + scripts / 100);
  if (first_rank() && scripts >= 100 && failed == 0) {
    EXPECT_GT(resident_steps, steps / 3);
  }
}

}  // namespace
}  // namespace gale::test
