// Every style that GALE tabulates against stock, and what becomes of coefficients at the extremes.

#include <cmath>
#include <iomanip>
#include <sstream>

#include "library.h"
#include "support/log.h"
#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

// What is promised. Where no piece has to be halved, the tables are as good as the formulas.
constexpr double tabulation_tolerance = 1e-7;

const std::vector<std::string> tabulated_styles{
#define TABULATED(name, coulomb) name,
#include "pair/tabulated_styles.def"
#undef TABULATED
};

// In Lennard-Jones units: the settings, the coefficients of all types, and others for types 2 2.
struct Example {
  std::string settings, all, second;
};

const Example born_example{"2.5", "0.5 0.2 1.3 1.1 0.4", "0.3 0.15 1.2 0.8 0.3 2.2"};
const Example buck_example{"2.5", "3000 0.14 1.5", "2000 0.15 1.0 2.2"};
const Example lj_example{"2.5", "1 0.9", "0.6 1.0 2.2"};
const Example expand_example{"2.2", "1 0.7 0.2", "0.6 1.1 -0.1 2.4"};
const Example nm_example{"2.5", "1 1.05 10 5", "0.6 1.1 11.5 6.5 2.2"};
const Example switched_example{"1.9 2.5", "1 0.9", "0.6 1.0 1.5 2.2"};
const Example morse_example{"2.5", "1 3 1.1", "0.6 4 1.2 2.2"};
const Example spica_example{"2.5", "lj9_6 1 0.9", "lj12_4 0.6 1.0 2.2"};

Example with_settings(Example example, const std::string &settings) {
  example.settings = settings;
  return example;
}

const std::map<std::string, Example> examples{
    {"beck", {"2.5", "400 1.2 0.3 4.4 0.05", "300 0.8 0.4 4.0 0.03 2.2"}},
    {"born", born_example},
    {"born/coul/dsf", with_settings(born_example, "0.6 2.5 3")},
    {"born/coul/dsf/cs", with_settings(born_example, "0.6 2.5 3")},
    {"born/coul/long", with_settings(born_example, "2.5 3")},
    {"born/coul/long/cs", with_settings(born_example, "2.5 3")},
    {"born/coul/wolf", with_settings(born_example, "0.6 3 2.5")},
    {"born/coul/wolf/cs", with_settings(born_example, "0.6 3 2.5")},
    {"born/gauss", {"2.5", "900 6 1 4 1.3", "700 6.5 0.5 9 1.2 2.2"}},
    {"buck", buck_example},
    {"buck/coul/cut", {"2.5 3", "3000 0.14 1.5", "2000 0.15 1.0 2.8 2.0"}},
    {"buck/coul/long", with_settings(buck_example, "2.5 3")},
    {"buck/coul/long/cs", with_settings(buck_example, "2.5 3")},
    {"buck/mdf", {"1.9 2.5", "3000 0.14 1.5", "2000 0.15 1.0 1.5 2.2"}},
    {"cosine/squared", {"2.5", "1 1.1 wca", "0.6 1.2 2.2"}},
    {"coul/diel", {"3", "78 1.4 0.4", "78 1.2 0.5 2.5"}},
    {"coul/slater/cut", {"0.7 3", "", "2.5"}},
    {"coul/wolf/cs", {"0.6 3", "", ""}},
    {"gauss", {"2.5", "1 0.8", "-2 3 2.2"}},
    {"gauss/cut", {"2.5", "1 1.2 0.3", "-0.5 1.4 0.1 2.2"}},
    {"harmonic/cut", {"", "5 1.8", "8 2.2"}},
    {"lennard/mdf", {"1.9 2.5", "1.1 2.1", "2.4 2.4 1.5 2.2"}},
    {"lj/charmm/coul/charmm/implicit", {"1.9 2.5 2.2 3", "1 0.9", "0.6 1.0"}},
    {"lj/class2", lj_example},
    {"lj/class2/coul/cut", with_settings(lj_example, "2.5 3")},
    {"lj/class2/coul/long", with_settings(lj_example, "2.5 3")},
    {"lj/class2/coul/long/cs", with_settings(lj_example, "2.5 3")},
    {"lj/cubic", {"", "1 0.9", "0.6 1.0"}},
    {"lj/expand", expand_example},
    {"lj/expand/coul/long", with_settings(expand_example, "2.2 3")},
    {"lj/gromacs", switched_example},
    {"lj/gromacs/coul/gromacs", {"1.9 2.5 0 3", "1 0.9", "0.6 1.0"}},
    {"lj/mdf", switched_example},
    {"lj/relres", {"1.2 1.5 2.0 2.5", "1 0.9 2 0.85", "0.6 1.0 0 0"}},
    {"lj/sdk", spica_example},
    {"lj/sdk/coul/long", with_settings(spica_example, "2.5 3")},
    {"lj/sf", lj_example},
    {"lj/smooth", switched_example},
    {"lj/smooth/linear", lj_example},
    {"lj/spica", spica_example},
    {"lj/spica/coul/long", with_settings(spica_example, "2.5 3")},
    {"lj96/cut", lj_example},
    {"mie/cut", {"2.5", "1 0.9 12 6", "0.6 1.0 19.5 6.66 2.2"}},
    {"momb", {"2.5 0.75 20", "1 3 1.1 1.5 1.3", "0.6 4 1.2 0.5 1.5 2.2"}},
    {"morse", morse_example},
    {"morse/smooth/linear", morse_example},
    {"nm/cut", nm_example},
    {"nm/cut/coul/cut", with_settings(nm_example, "2.5 3")},
    {"nm/cut/coul/long", with_settings(nm_example, "2.5 3")},
    {"nm/cut/split", nm_example},
    {"pedone", {"2.5", "1 3 1.1 0.2", "0.6 4 1.2 0.1 2.2"}},
    {"soft", {"2.0", "5", "8 2.4"}},
    {"ufm", {"4", "10 1", "20 0.7 3.5"}},
    {"wf/cut", {"2.0", "1 0.9 1 1", "0.6 1.0 2 2 2.2"}},
    {"yukawa", {"1.5 2.5", "10", "4 2.2"}},
    {"zbl", {"1.8 2.5", "6 6", "14 14"}},
};

std::string force_field(const std::string &style) {
  const Example &example = examples.at(style);
  return "pair_style " + style + " " + example.settings + "\npair_coeff * * " + example.all +
         "\npair_coeff 2 2 " + example.second + "\n" +
         (contains(style, "/long") ? "kspace_style ewald 1e-3\npair_modify table 0\n" : "");
}

// One step, of which the set-up is offloaded and the rest resident.
void expect_tabulated(const std::string &system, double in_double = double_tolerance) {
  const Script script{system, "run 1"};
  const Outcome stock = stock_outcome(script);
  for (const Mode &mode : {resident, mixed_resident}) {
    SCOPED_TRACE(mode.command());
    const Outcome gale = gale_outcome(script, mode);
    EXPECT_THAT(gale.log, HasSubstr("\n  tabulated: "));
    expect_close(gale, stock, mode.precision == "mixed" ? mixed_tolerance : in_double);
  }
}

TEST(Tabulated, EveryStyleMatchesStock) {
  const Simulation lammps;
  int tested = 0;
  for (const std::string &style : tabulated_styles) {
    SCOPED_TRACE(style);
    ASSERT_EQ(examples.count(style), 1) << "this style needs an example";
    if (lammps_has_style(lammps.handle(), "pair", style.c_str()) == 0) continue;
    ++tested;
    expect_tabulated(chains() + force_field(style));
    // With its shift, coul/diel gives uncharged atoms an energy.
    if (style == "coul/diel") continue;
    expect_tabulated(Crystal{"block 0 4 0 4 0 4", "atom_style charge"}.atoms() +
                     "set type 1 charge 0.5\nset type 2 charge -0.4\ndielectric 1.3\n" +
                     force_field(style) + "pair_modify shift yes\n");
  }
  EXPECT_GE(tested, 43);
}

// The device sums what the style's forces come from, and stock what its single() gives.
TEST(Tabulated, EveryStyleGivesStocksEnergyBetweenGroups) {
  int on_device = 0;
  for (const std::string &style : tabulated_styles) {
    SCOPED_TRACE(style);
    Simulation stock;
    if (lammps_has_style(stock.handle(), "pair", style.c_str()) == 0) continue;
    if (style == "lj/spica" || style == "lj/sdk") continue;  // stock reads what it has not set
    Simulation gale(resident);
    const std::string script = chains() + force_field(style) + R"(
      pair_modify shift yes
      group first type 1
      compute between first group/group all
      fix kept all ave/time 1 1 1 c_between c_between[1]
    )";
    const auto found = [&](Simulation &simulation) {
      simulation.run(script + "run 1");
      return Values{simulation.value("f_kept[1]"), simulation.value("f_kept[2]")};
    };
    try {
      const Values expected = found(stock);
      EXPECT_LT(worst_error(found(gale), expected, 1), tabulation_tolerance);
    } catch (const std::exception &refusal) {
      EXPECT_THAT(refusal.what(), HasSubstr("does not support compute group/group"));
    }
    on_device += contains(gale.log(), "1 steps, 0 host visits") ? 1 : 0;
  }
  EXPECT_GE(on_device, 35);
}

TEST(Tabulated, SpicasPairsAddUpToItsEnergy) {
  for (const std::string style : {"lj/spica", "lj/sdk"}) {
    const std::string script = chains() + force_field(style) + R"(
      compute between all group/group all
      thermo_style custom step evdwl c_between
      thermo_modify norm no
      run 0
    )";
    const double expected = Simulation().run(script).value("evdwl");
    EXPECT_NEAR(Simulation(resident).run(script).value("c_between"), expected,
                double_tolerance * std::abs(expected));
  }
}

std::string one_type(const std::string &style) {
  return Crystal{"block 0 4 0 4 0 4", "", 1}.atoms() + style + "\n";
}

TEST(Tabulated, TailsThatEndInRoundingErrors) {
  expect_tabulated(chains() + "pair_style ufm 3.5\npair_coeff * * 10 0.4\n");
  expect_tabulated(chains() + "pair_style coul/diel 3.5\npair_coeff * * 78 1.2 0.05\n");
}

TEST(Tabulated, OneType) {
  expect_tabulated(one_type("pair_style mie/cut 2.5\npair_coeff 1 1 1 1 12 6"));
  expect_tabulated(one_type("pair_style mie/cut 1.15\npair_coeff 1 1 1 1 50 49"),
                   tabulation_tolerance);
}

// A wall is steep all the way, so no pair on it is negligible beside a closer one.
TEST(Tabulated, ALiquidOfNearlyHardSpheres) {
  const std::string liquid = R"(
    lattice fcc 0.7
    region box block 0 6 0 6 0 6
    create_box 1 box
    create_atoms 1 box
    mass 1 1
    velocity all create 1.5 5 loop geom
    pair_style mie/cut 1.02
    pair_coeff 1 1 1 1 50 49
    timestep 0.001
    fix 1 all nve
    run 300
    gale check steps 1 repeat 2
  )";
  const std::string log = Simulation(mixed_resident).run(liquid).log();
  EXPECT_THAT(log, HasSubstr("(" + device() + ", mixed)"));
  EXPECT_THAT(log, HasSubstr("GALE check: PASS"));
}

// The energy and the force at each of these distances, of two atoms alone.
std::vector<Values> scan(Simulation &simulation, const std::string &style, const Values &places) {
  simulation.run(
      "boundary f f f\natom_modify map array\nregion box block -1 9 -1 1 -1 1\ncreate_box 1 box\n"
      "create_atoms 1 single 0 0 0\ncreate_atoms 1 single 1 0 0\nmass 1 1\n" +
      style + "\n");
  std::vector<Values> found;
  for (const double r : places) {
    simulation.run((std::ostringstream() << std::setprecision(17) << "set atom 2 x " << r).str());
    simulation.run("run 0 post no");
    found.push_back({simulation.value("pe"), simulation.per_atom("f", 3)[0]});
  }
  return found;
}

void expect_same_at(const std::string &style, const Values &places) {
  SCOPED_TRACE(style);
  Simulation stock;
  Simulation gale(resident);
  const std::vector<Values> expected = scan(stock, style, places);
  const std::vector<Values> found = scan(gale, style, places);
  EXPECT_THAT(gale.log(), Not(HasSubstr(" on stock, ")));
  for (std::size_t k = 0; k < places.size(); ++k) {
    const double scale = std::abs(expected[k][0]) + std::abs(expected[k][1]);
    for (int q = 0; q < 2; ++q) EXPECT_NEAR(found[k][q], expected[k][q], 1e-8 * scale) << places[k];
  }
}

TEST(Tabulated, KinksJumpsPolesAndOverlaps) {
  const auto around = [](double r) {
    Values places;
    for (const double gap : {1e-2, 1e-4, 1e-7, 1e-11})
      places.insert(places.end(), {r - gap, r + gap});
    return places;
  };
  expect_same_at("pair_style nm/cut/split 2.5\npair_coeff 1 1 1 1.3 10 5", around(1.3));
  expect_same_at("pair_style lj/gromacs 1.9 2.5\npair_coeff 1 1 1 1", around(1.9));
  expect_same_at("pair_style cosine/squared 2.5\npair_coeff 1 1 1 1.1 wca", around(1.1));
  expect_same_at("pair_style lj/expand 2.5\npair_coeff 1 1 1 1 4",
                 {1, 3.9, 3.999, 4.001, 4.1, 6.4});
  expect_same_at("pair_style morse 2.5\npair_coeff 1 1 1 3 1.1", {1e-4, 2.5 - 1e-15, 2.5});
  expect_same_at("pair_style soft 1.5\npair_coeff 1 1 7", {0, 1e-9, 1e-3, 1.49});
  expect_same_at("pair_style zbl 2 2.5\npair_coeff 1 1 26 26", {1e-4, 1e-3, 0.02, 2, 2.4});
  expect_same_at("pair_style gauss/cut 6\npair_coeff 1 1 1 3 0.01", {2.97, 2.999, 3.02});
}

TEST(Tabulated, TheForceIsTheGradientOfTheEnergy) {
  Simulation gale(resident);
  constexpr double step = 1e-6;
  Values places;
  // Some of these straddle two pieces.
  for (const double r : {1.0, 1.25, 1.77, 2.1})
    places.insert(places.end(), {r - step, r, r + step});
  const auto found = scan(gale, "pair_style lj/gromacs 1.9 2.5\npair_coeff 1 1 1 1", places);
  for (std::size_t k = 0; k < found.size(); k += 3) {
    // The energy is by atom.
    const double slope = (found[k + 2][0] - found[k][0]) / step;
    EXPECT_NEAR(found[k + 1][1], slope, 1e-7 * std::abs(slope));
  }
}

TEST(Tabulated, GaleCheckPasses) {
  const std::string file = scratch_file("check.table");
  const std::string table = force_field("morse") + "pair_write 1 1 400 r 0.3 2.5 " + file +
                            " ONE\npair_style table spline 500\npair_coeff * * " + file + " ONE\n";
  for (const std::string &styles :
       {force_field("lj/smooth"), force_field("buck/coul/long"), table}) {
    for (const Mode &mode : {resident, mixed_resident}) {
      const std::string log =
          Simulation(mode).run(chains() + styles + "gale check steps 6 repeat 2").log();
      EXPECT_THAT(log, HasSubstr("(" + device() + ", " + mode.precision + ")"));
      EXPECT_THAT(log, HasSubstr("GALE check: PASS"));
    }
  }
}

TEST(Tabulated, StockReadsItsFiles) {
  const std::string restart = scratch_file("tabulated.restart");
  const std::string data = scratch_file("tabulated.data");
  const std::string system = Crystal{}.atoms() + force_field("morse");
  Simulation(resident).run(system + "run 0\nsuffix off\nwrite_restart " + restart +
                           "\nwrite_data " + data + " pair ij");
  EXPECT_THAT(read_file(data), HasSubstr("PairIJ Coeffs # morse\n"));
  expect_close(stock_outcome({"read_restart " + restart + "\n"}), stock_outcome({system}),
               double_tolerance);
}

TEST(Tabulated, TheSettingRefusesBadNames) {
  for (const char *words : {"", " no/such/style", " hybrid/overlay"}) {
    EXPECT_THAT(Simulation(resident).error_of(std::string("gale tabulate") + words),
                HasSubstr("'tabulate' in the gale command takes the name of a pair style"));
  }
}

}  // namespace
}  // namespace gale::test
