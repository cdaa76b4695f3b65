// Runs one script with stock LAMMPS and with GALE, and compares them atom by atom.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <optional>
#include <string>

#include "support/simulation.h"

namespace gale::test {

using testing::HasSubstr;
using testing::Not;

// The worst atom's error, relative to the root mean square over the atoms.
constexpr double double_tolerance = 1e-10;
constexpr double mixed_tolerance = 2e-4;
// After about 100 steps, over which rounding errors grow a hundredfold.
constexpr double trajectory_tolerance = 1e-8;

struct Script {
  std::string system;
  std::string action = "run 0";
  std::string columns{};                // further thermo keywords to compare
  std::string why_offloaded{};          // part of the log line, if the run cannot be resident
  std::map<std::string, int> arrays{};  // further per-atom arrays to compare, with their widths
  double force_scale = 0;               // the summed pair magnitudes, where forces cancel
  std::optional<int> resident_steps{};  // the least, if the host has to finish the run
};

struct Outcome {
  std::map<std::string, std::pair<int, Values>> per_atom;  // the width and the values
  std::map<std::string, double> global;
  std::string log;
};

Outcome observe(Simulation &simulation, const Script &script);
Outcome stock_outcome(const Script &script);
// Also asserts that GALE's kernels ran, and in the expected way.
Outcome gale_outcome(const Script &script, const Mode &mode);

double worst_error(const Values &found, const Values &expected, int width, double scale = 0);
void expect_close(const Outcome &found, const Outcome &expected, double tolerance,
                  double force_scale = 0);
void expect_identical(const Outcome &found, const Outcome &expected);

// One evaluation in both precisions, through the offloaded and the resident path.
void expect_parity(Script script);
// One step with `precision mixed` against double, whichever arithmetic is chosen. Returns whether
// that was mixed.
bool expect_within_limit(const std::string &system);
// In double, resident and offloaded. The default action is 100 steps.
void expect_same_trajectory(Script script);

}  // namespace gale::test
