#include "support/parity.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "library.h"
#include "support/log.h"

namespace gale::test {
namespace {

// Quantities that are compared on a common scale.
const std::vector<std::vector<std::string>> families{
    {"pe", "evdwl", "ecoul", "elong", "ebond", "eangle", "edihed", "eimp", "econserve"},
    {"pxx", "pyy", "pzz", "pxy", "pxz", "pyz"},
    {"lx", "ly", "lz", "xy", "xz", "yz"},
    {"temp"},
    {"atoms"},
    {"time"}};

double scale_of(const std::string &name, const Outcome &outcome) {
  double scale = std::abs(outcome.global.at(name));
  for (const auto &family : families) {
    if (std::find(family.begin(), family.end(), name) == family.end()) continue;
    for (const std::string &member : family)
      scale = std::max(scale, std::abs(outcome.global.at(member)));
  }
  return scale;
}

}  // namespace

Outcome observe(Simulation &simulation, const Script &script) {
  std::string columns = script.columns;
  for (const auto &family : families) {
    for (const std::string &name : family) columns += " " + name;
  }
  simulation.run(script.system);
  const bool ellipsoids = lammps_extract_setting(simulation.handle(), "ellipsoid_flag") == 1;
  simulation.run(R"(
    compute energy all pe/atom
    compute stress all stress/atom NULL virial
    compute wanted all reduce sum c_energy c_stress[1]
    compute unwrapped all property/atom xu yu zu
    thermo_style custom step c_wanted[1] )" +
                 columns);
  if (ellipsoids) simulation.run("compute turned all property/atom quatw quati quatj quatk");
  simulation.run(script.action);

  std::map<std::string, int> arrays = script.arrays;
  arrays.insert({{"f", 3}, {"v", 3}, {"c_energy", 1}, {"c_stress", 6}, {"c_unwrapped", 3}});
  if (ellipsoids) arrays.insert({{"torque", 3}, {"angmom", 3}, {"c_turned", 4}});
  Outcome outcome;
  for (const auto &[name, width] : arrays)
    outcome.per_atom[name] = {width, simulation.per_atom(name, width)};
  std::istringstream words(columns);
  for (std::string name; words >> name;) outcome.global[name] = simulation.value(name);
  outcome.log = simulation.log();
  return outcome;
}

Outcome stock_outcome(const Script &script) {
  Simulation stock;
  Outcome outcome = observe(stock, script);
  EXPECT_THAT(outcome.log, Not(HasSubstr("GALE:")));
  return outcome;
}

Outcome gale_outcome(const Script &script, const Mode &mode) {
  const Usage before = backend().usage();
  Simulation simulation(mode);
  Outcome outcome = observe(simulation, script);

  const std::string prefix = " on " + device() + ", " + mode.precision + ", ";
  const bool stays = mode.resident && script.why_offloaded.empty();
  EXPECT_THAT(outcome.log, HasSubstr(prefix + (stays ? "resident" : "offload: ")));
  EXPECT_THAT(outcome.log, Not(HasSubstr(" on stock, ")));
  if (mode.resident) {
    EXPECT_THAT(outcome.log, HasSubstr(script.why_offloaded));
  }
  if (stays && first_rank()) {
    EXPECT_GE(backend().usage().resident_evaluations - before.resident_evaluations,
              script.resident_steps.value_or(sum_of(steps_of_runs(outcome.log))))
        << "some steps were not resident";
  }
  int ran = backend().usage().launches > before.launches ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &ran, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  EXPECT_EQ(ran, 1) << "no kernel ran";
  return outcome;
}

double worst_error(const Values &found, const Values &expected, int width, double scale) {
  if (found.size() != expected.size()) return HUGE_VAL;
  double worst = 0;
  double squares = 0;
  for (std::size_t row = 0; row < expected.size(); row += width) {
    double error = 0;
    for (std::size_t k = row; k < row + width; ++k) {
      error += std::pow(found[k] - expected[k], 2);
      squares += expected[k] * expected[k];
    }
    if (std::isnan(error)) return HUGE_VAL;
    worst = std::max(worst, std::sqrt(error));
  }
  if (worst == 0) return 0;
  return worst / std::max(scale, std::sqrt(squares * width / static_cast<double>(expected.size())));
}

void expect_close(const Outcome &found, const Outcome &expected, double tolerance,
                  double force_scale) {
  for (const auto &[name, array] : expected.per_atom) {
    const double scale = name == "f" || name == "torque" ? force_scale : 0;
    EXPECT_LE(worst_error(found.per_atom.at(name).second, array.second, array.first, scale),
              tolerance)
        << name;
  }
  for (const auto &[name, value] : expected.global) {
    EXPECT_NEAR(found.global.at(name), value, tolerance * scale_of(name, expected)) << name;
  }
}

void expect_identical(const Outcome &found, const Outcome &expected) {
  for (const auto &[name, array] : expected.per_atom) {
    EXPECT_TRUE(found.per_atom.at(name) == array) << name << " differs";
  }
  for (const auto &[name, value] : expected.global) {
    EXPECT_EQ(found.global.at(name) - value, 0) << name << " differs";
  }
}

void expect_parity(Script script) {
  // Set-up evaluates offloaded. A step that moves nothing gets the same result from the resident
  // path.
  for (const char *action : {"run 0", "run 1"}) {
    script.action = action;
    const Outcome stock = stock_outcome(script);
    std::vector<Mode> modes{resident, on_each_team(mixed_resident).back()};
    if (ranks() > 1 && script.action == "run 1") modes[0] = on_each_team(resident)[1];
    for (const Mode &mode : modes) {
      SCOPED_TRACE(mode.command() + script.action);
      expect_close(gale_outcome(script, mode), stock,
                   mode.precision == "mixed" ? mixed_tolerance : double_tolerance,
                   script.force_scale);
    }
  }
}

bool expect_within_limit(const std::string &system) {
  SCOPED_TRACE(system);
  const Script script{system, "run 1"};
  const Outcome expected = gale_outcome(script, resident);
  bool mixed = true;
  for (const Mode &mode : {mixed_resident, mixed_offloaded}) {
    Simulation simulation(mode);
    const Outcome found = observe(simulation, script);
    expect_close(found, expected, mixed_tolerance);
    EXPECT_NE(contains(found.log, device() + ", mixed, "), contains(found.log, "\n  in double: "));
    mixed = mixed && contains(found.log, device() + ", mixed, ");
  }
  return mixed;
}

void expect_same_trajectory(Script script) {
  if (script.action == "run 0") script.action = "run 100";
  const Outcome stock = stock_outcome(script);
  std::vector<Mode> modes = on_each_team(resident);
  modes.push_back(offloaded);
  for (const Mode &mode : modes) {
    SCOPED_TRACE(mode.command());
    expect_close(gale_outcome(script, mode), stock, trajectory_tolerance, script.force_scale);
  }
}

}  // namespace gale::test
