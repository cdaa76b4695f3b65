// Fails when docs/styles.md and the styles that GALE has differ, in a name or in how it runs.

#include <array>
#include <map>
#include <regex>

#include "library.h"
#include "support/log.h"
#include "support/parity.h"

namespace gale::test {
namespace {

// From a command and a style, as in "fix nve", to the page's words for how it runs.
using Ways = std::map<std::string, std::string>;

Ways ways_on_the_page() {
  const std::regex row(R"(\| (`[^|]*`) \| ([^|]*) \|.*)");
  Ways ways;
  std::string command;
  for (const std::string &line : lines_of(read_file(test_folder() + "/../docs/styles.md"))) {
    if (starts_with(line, "## ")) command = line.substr(3) + " ";
    std::smatch cells;
    if (!std::regex_match(line, cells, row)) continue;
    for (const auto &style : words_of(std::regex_replace(cells.str(1), std::regex("[`,]"), ""))) {
      EXPECT_TRUE(ways.emplace(command + style, cells[2]).second) << style << " comes twice";
    }
  }
  return ways;
}

// The page has them all, though a build takes only those that its LAMMPS has.
void add_tables(Ways &ways) {
#define TABULATED(name, term) ways.emplace("pair_style " name, "table");
#include "pair/tabulated_styles.def"
#undef TABULATED
}

void add_kernels(const Simulation &simulation, Ways &ways) {
  const std::map<std::string, const char *> categories{{"pair_style ", "pair"},
                                                       {"kspace_style ", "kspace"},
                                                       {"bond_style ", "bond"},
                                                       {"angle_style ", "angle"},
                                                       {"dihedral_style ", "dihedral"},
                                                       {"improper_style ", "improper"},
                                                       {"fix ", "fix"},
                                                       {"compute ", "compute"},
                                                       {"min_style ", "minimize"},
                                                       {"run_style ", "integrate"}};
  for (const auto &[command, category] : categories) {
    for (int k = 0; k < lammps_style_count(simulation.handle(), category); ++k) {
      std::array<char, 64> name{};
      lammps_style_name(simulation.handle(), category, k, name.data(), name.size());
      const std::string style = name.data();
      const std::size_t suffix = style.rfind("/gale");
      if (suffix != std::string::npos) ways.emplace(command + style.substr(0, suffix), "kernel");
    }
  }
}

void add_visits(Simulation &simulation, Ways &ways) {
  const std::string info = simulation.run("gale info").log();
  for (const auto &[start, command, way] :
       {std::tuple{"stock fixes that need only their group:", "fix ", "group visit"},
        {"stock fixes whose needs are known:", "fix ", "on the host"},
        {"stock computes whose needs are known:", "compute ", "on the host"}}) {
    ASSERT_THAT(info, HasSubstr(start));
    const std::string line = lines_of(info.substr(info.find(start) + std::strlen(start))).front();
    for (const std::string &style : words_of(line)) ways.emplace(command + style, way);
  }
}

TEST(StylesPage, ListsEachStyleWithHowItRuns) {
  Simulation simulation(resident);
  Ways actual;  // the first way that is found for a style stays
  add_tables(actual);
  add_kernels(simulation, actual);
  add_visits(simulation, actual);

  Ways listed = ways_on_the_page();
  if (lammps_has_style(simulation.handle(), "fix", "gjf") == 0) listed.erase("fix gjf");
  for (const auto &[style, way] : actual) EXPECT_EQ(listed[style], way) << style;
  for (const auto &[style, way] : listed) EXPECT_EQ(actual.count(style), 1) << "no " << style;
}

}  // namespace
}  // namespace gale::test
