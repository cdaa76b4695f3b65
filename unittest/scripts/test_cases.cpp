// Makes a test of each case in unittest/cases/.

#include "scripts/case_file.h"
#include "scripts/release.h"
#include "scripts/script_run.h"
#include "support/log.h"
#include "support/parity.h"

namespace gale::test {
namespace {

constexpr int mixed_steps = 30;
constexpr int downloads_at_an_end = 8;  // one for each array, at worst

void expect_offload(const Case &test, const ScriptRun &run) {
  std::string reasons;
  for (const std::string &line : lines_of(run.log)) {
    const bool gives_reasons = contains(line, "offload: ") || contains(line, "not accelerated: ");
    if (starts_with(line, "GALE") && gives_reasons) reasons += line + '\n';
  }
  for (const std::string &reason : test.why_offloaded) EXPECT_THAT(reasons, HasSubstr(reason));
  const auto steps = sum_of(steps_of_runs(run.log));
  if (steps > 0) {
    EXPECT_LT(run.used.resident_evaluations, steps) << "nothing was offloaded";
  }
}

void expect_residence(const Case &test, const ScriptRun &run) {
  const Counts steps = steps_of_runs(run.log);
  if (!test.why_offloaded.empty()) expect_offload(test, run);
  if (test.resident_steps || (test.why_offloaded.empty() && !test.unaccelerated)) {
    EXPECT_GE(run.used.resident_evaluations, test.resident_steps.value_or(sum_of(steps)))
        << "some steps were not resident";
  }
  if (test.no_visits) {
    EXPECT_LE(run.used.bytes_to_host, sum_of(atoms_of_runs(run.log)) * run.bytes_an_atom)
        << "more than one copy of the atoms came to the host in a run";
    EXPECT_LE(run.used.downloads, downloads_at_an_end * static_cast<int>(steps.size()));
  }
  if (test.visits) {
    const Counts visits = visits_of_runs(run.log);
    EXPECT_FALSE(visits.empty()) << "the log has no summary";
    EXPECT_EQ(sum_of(visits), *test.visits) << "host visits";
  }
}

class CaseTest : public testing::Test {
 public:
  explicit CaseTest(Case test) : test_(std::move(test)) {
    test_.script = comparable_part(test_.script);
  }

  void TestBody() override {
    ASSERT_EQ(test_.mistake, "");
    if (test_.stock_fails_in == release) GTEST_SKIP() << "stock LAMMPS " << release << " fails";
    const ScriptRun stock = stock_run(test_.script);
    if (HasFailure()) return;
    check(test_.script, stock, resident);
    if (ranks() > 1 ? test_.on_ranks : test_.offloaded) check(test_.script, stock, offloaded);
    if (test_.mixed) {
      const std::string brief = shortened(test_.script, mixed_steps);
      check(brief, brief == test_.script ? stock : stock_run(brief), mixed_resident);
    }
  }

 private:
  ScriptRun stock_run(const std::string &script) const {
    const ZeroedForStock zeroed(script);
    ScriptRun stock = run_script(script);
    if (test_.error) {
      EXPECT_THAT(stock.error, HasSubstr(*test_.error)) << "with stock";
    } else {
      EXPECT_EQ(stock.error, "") << "with stock";
    }
    EXPECT_EQ(stock.used.launches, 0) << "the reference ran GALE's kernels";
    return stock;
  }

  void check(const std::string &script, const ScriptRun &stock, const Mode &mode) const {
    const std::string settings = mode.settings() + test_.settings;
    SCOPED_TRACE("gale " + settings);
    const ScriptRun run = run_script(script, settings);
    // What is expected of the log and the counts holds for the case as written.
    const bool as_written = mode.resident && mode.precision == "double" && ranks() == 1;
    if (as_written) {
      for (const std::string &text : test_.in_log) EXPECT_TRUE(contains(run.log, text)) << text;
      for (const std::string &text : test_.not_in_log) {
        EXPECT_FALSE(contains(run.log, text)) << text;
      }
    }
    const bool mixed = mode.precision == "mixed";
    const Tolerance tolerance{mixed ? mixed_tolerance : trajectory_tolerance, test_.least_scale};
    if (mixed && first_rank()) {
      EXPECT_GT(run.used.mixed_evaluations, 0) << "all was in double";
    }
    if (const auto &error = test_.error ? test_.error : test_.gale_error) {
      EXPECT_THAT(run.error, HasSubstr(*error));
      // What came before stock's error is the same, and nothing comes after it.
      if (test_.error) {
        EXPECT_EQ(differences(run.outputs, stock.outputs, tolerance), "");
      }
    } else if (!run.error.empty()) {
      ADD_FAILURE() << run.error;
    } else {
      const std::string found = differences(run.outputs, stock.outputs, tolerance);
      EXPECT_TRUE(found.empty()) << found;
      EXPECT_EQ(run.used.launches > 0, !test_.unaccelerated) << "whether any kernel ran";
      if (as_written) {
        expect_residence(test_, run);
      } else if (first_rank() && mode.resident && test_.why_offloaded.empty() &&
                 !test_.unaccelerated && !test_.resident_steps) {
        EXPECT_GE(run.used.resident_evaluations, sum_of(steps_of_runs(run.log)));
      }
    }
    if (HasFailure() && first_rank()) {
      for (const std::string &line : lines_of(run.log)) {
        if (starts_with(line, "GALE")) std::cout << line << '\n';
      }
    }
  }

  Case test_;
};

// An error of one rank would leave the others waiting. MPI has not started yet to tell how many.
bool register_cases() {
  const bool several = environment("OMPI_COMM_WORLD_SIZE", environment("PMI_SIZE", "1")) != "1";
  for (const Case &test : cases_under(test_folder() + "/cases")) {
    if (several && (test.one_rank || test.error || test.gale_error)) continue;
#ifndef __clang_analyzer__  // which takes GoogleTest's factory for a leak
    testing::RegisterTest("Cases", test.name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                          [test]() -> testing::Test * { return new CaseTest(test); });
#endif
  }
  return true;
}

[[maybe_unused]] const bool registered = register_cases();

}  // namespace
}  // namespace gale::test
