// Fails when a style, or a row of the tables of needs, has no case.

#include <array>
#include <map>
#include <regex>
#include <set>

#include "library.h"
#include "scripts/case_file.h"
#include "support/log.h"
#include "support/parity.h"

namespace gale::test {
namespace {

using Names = std::set<std::string>;

const std::map<std::string, std::string> fixes_left_out{
    {"alchemy", "takes two partitions"},
    {"gemc", "takes two partitions"},
    {"graphics/replica", "takes partitions"},
    {"pimd/langevin/bosonic", "takes partitions"},
    {"pimd/nvt/bosonic", "takes partitions"},
    {"neighbor/swap", "takes the VORONOI package"},
    {"neb", "takes partitions; Ranks.NebTakesStocksPath audits it"},
    {"imd", "talks to another program"},
    {"ipi", "talks to another program"},
    {"acks2/reax", "another name of acks2/reaxff"},
    {"qeq/comb", "takes pair_style comb, and GALE has none"},
    {"ffl", "LAMMPS refuses to run it: it lacks 'extscalar'"},
    {"tune/kspace", "goes by timings, so no two runs agree; Lifetimes.TuneKspace runs it"},
    {"atc", "removed from LAMMPS"},
    {"nve/awpmd", "removed from LAMMPS"},
    {"poems", "removed from LAMMPS"},
    {"ave/spatial", "removed from LAMMPS"},
    {"ave/spatial/sphere", "removed from LAMMPS"},
    {"lb/pc", "removed from LAMMPS"},
    {"lb/rigid/pc/sphere", "removed from LAMMPS"},
    {"reax/c/bonds", "removed from LAMMPS"},
    {"reax/c/species", "removed from LAMMPS"},
};

// The styles of the fixes that a run follows, or of the computes that a later command refers to.
void add_styles(const std::string &command, const Case &test, Names &styles) {
  Names later;  // words, and the IDs in them
  const std::vector<std::string> lines = lines_of(test.script);
  for (auto line = lines.rbegin(); line != lines.rend(); ++line) {
    const std::vector<std::string> words = words_of(*line);
    const bool runs = later.count("run") + later.count("minimize") + later.count("hyper") > 0;
    if (runs && words.size() >= 4) {
      if (words[0] == command && (command == "fix" || later.count(words[1]) > 0))
        styles.insert(words[3].substr(0, words[3].find("/gale")));
      if (command == "fix" && words[0] == "group" && words[2] == "dynamic") styles.insert("GROUP");
    }
    const std::regex name(R"((?:\bc_)?(\w+))");
    const bool defines = !words.empty() && words[0] == "compute";
    int place = 0;
    for (std::sregex_iterator found(line->begin(), line->end(), name), end; found != end; ++found) {
      if (!defines || ++place > 4) later.insert((*found)[1]);
    }
  }
}

TEST(Coverage, EachFixOfLammpsHasACaseOrAReason) {
  if (GALE_BUNDLED_LAMMPS == 0) GTEST_SKIP() << "takes a tested release, with no further package";
  Names tested;
  for (const Case &test : cases_under(test_folder() + "/cases")) add_styles("fix", test, tested);

  const Simulation simulation;
  const int count = lammps_style_count(simulation.handle(), "fix");
  EXPECT_GT(count, 100);
  for (int k = 0; k < count; ++k) {
    std::array<char, 64> name{};
    lammps_style_name(simulation.handle(), "fix", k, name.data(), name.size());
    const std::string style = name.data();
    const bool internal = std::isupper(style[0]) != 0;
    if (internal || contains(style, "/gale")) continue;
    EXPECT_EQ(tested.count(style) + fixes_left_out.count(style), 1) << "fix " << style;
  }
}

TEST(Coverage, EachListedStyleIsAudited) {
  const std::vector<std::string> info = lines_of(Simulation(resident).run("gale info").log());
  for (const auto &[command, plural] : {std::pair{"fix", "fixes"}, {"compute", "computes"}}) {
    Names audited{"neb"};  // among the fixes left out
    for (const Case &test : cases_under(test_folder() + "/cases/needs")) {
      if (contains(test.settings, "audit on")) add_styles(command, test, audited);
    }
    const std::string start = std::string("  stock ") + plural + " whose needs are known:";
    const auto line = std::find_if(info.begin(), info.end(),
                                   [&](const auto &text) { return starts_with(text, start); });
    ASSERT_NE(line, info.end());
    const std::vector<std::string> listed = words_of(line->substr(start.size()));
    EXPECT_GT(listed.size(), 30);
    for (const std::string &style : listed) {
      EXPECT_EQ(audited.count(style), 1) << command << " " << style << " has no case in needs/";
    }
  }
}

}  // namespace
}  // namespace gale::test
