// The potentials with angles, against stock: each of LAMMPS's files, and MEAM's options.

#include <cmath>
#include <sstream>

#include "support/log.h"
#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

struct Material {
  std::string style, files, elements;
  std::string lattice;
  double constant;

  int types() const {
    return 1 + static_cast<int>(std::count(elements.begin(), elements.end(), ' '));
  }

  // The elements are mixed at random, and each atom is off its site by up to `disorder` of a cell.
  std::string block(const std::string &cells, double disorder,
                    const std::string &boundary = "p p p") const {
    std::ostringstream script;
    script << "units metal\natom_modify map array\nboundary " << boundary << "\nlattice " << lattice
           << ' ' << constant << " origin 0.1 0.1 0.1\nregion box block " << cells
           << "\ncreate_box " << types() << " box\ncreate_atoms 1 box\nmass * 30\n";
    for (int type = 2; type <= types(); ++type)
      script << "set group all type/ratio " << type << ' ' << 1.0 / type << ' ' << type << '\n';
    script << "displace_atoms all random " << disorder << ' ' << disorder << ' ' << disorder
           << " 3\n";
    return script.str() + "neighbor 1 bin\npair_style " + style + "\npair_coeff * * " + files +
           " " + elements + "\n";
  }

  std::string crystal() const { return block("0 3 0 3 0 3", 0.02); }
  std::string melt() const { return block("0 3 0 3 0 3", lattice == "diamond" ? 0.07 : 0.12); }
  std::string surface() const { return block("0 3 0 3 0 2", 0.04, "p p s"); }
  std::string short_box() const { return block("0 1 0 1 0 2", 0.04) + squeezed; }
  std::string hot() const {
    return crystal() + "velocity all create 1500 7 loop geom\ntimestep 0.0005\n";
  }

  static constexpr const char *squeezed = "change_box all triclinic xy final 0.5 remap units box\n";
};

Material meam(const std::string &elements, const std::string &parameters,
              const std::string &lattice, double constant,
              const std::string &library = "library.meam") {
  return {"meam", library + " " + elements + " " + parameters, elements, lattice, constant};
}

const Material silicon_sw{"sw", "Si.sw", "Si", "diamond", 5.43};
const Material carbide_tersoff{"tersoff", "SiC_1994.tersoff", "Si C", "diamond", 4.36};
const Material phosphide{"vashishta", "InP.vashishta", "In P", "diamond", 5.87};
const Material alloy_adp{"adp", "AlCu.adp", "Al Cu", "fcc", 3.9};
const Material carbide_meam = meam("Si C", "SiC.meam", "diamond", 4.8);
const std::vector<Material> one_of_each{silicon_sw, carbide_tersoff, phosphide, alloy_adp,
                                        carbide_meam};

// One step that moves nothing, so that the last forces are a resident step's.
void expect_stocks_forces(const std::string &system, double tolerance = double_tolerance) {
  SCOPED_TRACE(system);
  const Script script{system, "run 1"};
  const Outcome stock = stock_outcome(script);
  expect_close(gale_outcome(script, resident), stock, tolerance);
  expect_close(gale_outcome(script, mixed_resident), stock, mixed_tolerance);
}

void expect_in_all_structures(const std::vector<Material> &materials,
                              double tolerance = double_tolerance) {
  if (ranks() > 1) GTEST_SKIP() << "one of each style serves for several ranks";
  for (const Material &m : materials) {
    for (const std::string &system : {m.crystal(), m.melt(), m.surface(), m.short_box()})
      expect_stocks_forces(system, tolerance);
  }
}

TEST(ManyBodyFiles, StillingerWeber) {
  expect_in_all_structures({silicon_sw,
                            {"sw", "CdTe.sw", "Cd Te", "diamond", 6.48},
                            {"sw", "GaN.sw", "Ga N", "diamond", 4.5},
                            {"sw threebody off", "Si.sw", "Si", "diamond", 5.43},
                            {"sw/mod", "tmd.sw.mod", "Mo S Se Te W", "diamond", 5.8},
                            {"sw/mod maxdelcs 0.1 0.6", "Si.sw", "Si", "diamond", 5.43}});
}

// The file's entries I J K and I K J differ by 3e-7, and stock takes whichever its list gives it.
TEST(ManyBodyFiles, StillingerWeberWithRoundedEntries) {
  expect_in_all_structures({{"sw", "CdTeZnSeHgS0.sw", "Cd Te Zn Se Hg S", "diamond", 6.1}}, 1e-6);
}

TEST(ManyBodyFiles, Tersoff) {
  std::vector<Material> all{{"tersoff", "Si.tersoff", "Si", "diamond", 5.43},
                            {"tersoff shift 0.05", "Si.tersoff", "Si", "diamond", 5.43},
                            {"tersoff shift -0.1", "BNC.tersoff", "B N C", "diamond", 3.7},
                            {"tersoff", "BNC.tersoff", "B N C", "diamond", 3.6},
                            {"tersoff", "GaN.tersoff", "Ga N", "diamond", 4.5},
                            {"tersoff", "Ge.tersoff", "Ge", "diamond", 5.66},
                            {"tersoff", "SiCGe.tersoff", "Si(B)", "diamond", 5.43},
                            {"tersoff", "SiCGe.tersoff", "Si(C)", "diamond", 5.43},
                            {"tersoff", "SiCGe.tersoff", "Si(D) Ge", "diamond", 5.5},
                            {"tersoff", "SiO.tersoff", "Si O", "diamond", 4.4},
                            {"tersoff/mod", "Si.tersoff.mod", "Si", "diamond", 5.43},
                            {"tersoff/mod/c", "Si.tersoff.modc", "Si", "diamond", 5.43},
                            {"tersoff/zbl", "SiC.tersoff.zbl", "Si C", "diamond", 4.36},
                            {"tersoff/zbl", "SiC.tersoff.zbl", "Si C", "diamond", 2.8}};
  for (const char *name : {"SiC", "SiC_1989", "SiC_1990", "SiC_1994", "SiC_Erhart-Albe"})
    all.push_back({"tersoff", name + std::string(".tersoff"), "Si C", "diamond", 4.36});
  expect_in_all_structures(all);
}

TEST(ManyBodyFiles, VashishtaAndAdp) {
  std::vector<Material> all{phosphide,
                            {"vashishta", "SiC.vashishta", "Si C", "diamond", 4.6},
                            alloy_adp,
                            {"adp", "Ni.adp", "Ni", "fcc", 3.52}};
  for (const char *year : {"1990", "1994", "1997"})
    all.push_back({"vashishta", "SiO." + std::string(year) + ".vashishta", "Si O", "diamond", 4.9});
  expect_in_all_structures(all);
}

TEST(ManyBodyFiles, Meam) {
  expect_in_all_structures(
      {carbide_meam, meam("Ni4", "Ni.meam", "fcc", 3.52), meam("Cu", "Cu.meam", "fcc", 3.62),
       meam("WL", "WL.meam", "bcc", 3.16), meam("Bi", "Bi.meam", "sc", 3.3),
       meam("AlS SiS MgS CuS FeS", "AlSiMgCuFe.meam", "fcc", 4.0), meam("Fe", "NULL", "bcc", 2.85),
       meam("Mo Co Ni V Fe Al Cr", "MoCoNiVFeAlCr_2nn.meam", "bcc", 2.95, "library_2nn.meam")});
}

// Two elements with this form of G, and these lines in their parameter file.
Material with_options(int ibar, const std::string &options) {
  const std::string form = " " + std::to_string(ibar) + "\n";
  const std::string library = write_file(
      "options.library",
      "A fcc 12 28 58.7\n4.99 2.45 1.5 6.0 2.2 3.52 4.45 1.1\n1 -9.5 1.6 -12 1.0" + form +
          "B bcc 8 26 55.8\n5.07 2.94 1.0 1.0 1.0 2.87 4.29 0.89\n1 3.9 4.1 -1.5 0.9" + form);
  return meam("A B", write_file("options.meam", "lattce(1,2) = b2\n" + options), "fcc", 3.6,
              library);
}

TEST(ManyBodyFiles, MeamOptions) {
  if (ranks() > 1) GTEST_SKIP() << "one of each style serves for several ranks";
  const std::vector<std::pair<int, std::string>> variants{
      {0, "gsmooth_factor = 2\naugt1 = 0"},
      {1, "mixture_ref_t = 1"},
      {3, "mixture_ref_t = 1\nialloy = 1"},
      {4, "ialloy = 2\nbkgd_dyn = 1\nerose_form = 2\nattrac(1,2) = 0.05\nrepuls(1,2) = 0.1"},
      {-5, "emb_lin_neg = 1\nzbl(1,1) = 0\nrho0(2) = 1.3\ndelta(1,2) = 0.2"},
      {-5, "rc = 3.3\ndelr = 0.6"},
      {3,
       "rc = 6\nnn2(1,1) = 1\nnn2(1,2) = 1\nnn2(2,2) = 1\nCmin(1,1,1) = 0.8\nCmin(2,2,2) = 0.36\n"
       "Cmin(1,2,1) = 0.5\nCmin(1,1,2) = 0.2\nCmax(1,2,2) = 1.44\nCmin(1,2,2) = 0.5\nCmax(1,1,2) = "
       "3.5"}};
  for (const auto &[ibar, options] : variants) {
    SCOPED_TRACE(options);
    const Material m = with_options(ibar, options + "\n");
    for (const std::string &system :
         {m.melt(), m.surface() + "group some id 1:999:3\ndelete_atoms group some"}) {
      const Script script{system, "run 1"};
      expect_close(gale_outcome(script, resident), stock_outcome(script), double_tolerance);
      // The root in G = sqrt(|1 + Gamma|) has no finite slope, which may take double.
      EXPECT_TRUE(expect_within_limit(system) || ibar == -5);
    }
  }
}

TEST(ManyBody, EachStyleInEveryWayToRun) {
  for (const Material &m : one_of_each) {
    SCOPED_TRACE(m.style);
    expect_parity({m.melt()});
    expect_same_trajectory({m.hot() + "fix 1 all npt temp 900 900 0.1 aniso 0 0 1", "run 30"});
  }
}

TEST(ManyBody, EntriesThatDependOnTheOrderOfStocksListsAreLeftToIt) {
  std::string lines;
  for (const char *names :
       {"A A A", "A A B", "A B A", "A B B", "B A A", "B A B", "B B A", "B B B"}) {
    lines += names + std::string(" 2.17 2.1 1.8 ") + (names == std::string("A A B") ? "30" : "21") +
             " 1.2 -0.33 7.05 0.6 4 0 0\n";
  }
  const Material lopsided{"sw", write_file("lopsided.sw", lines), "A B", "diamond", 5.43};
  for (const std::string &system :
       {lopsided.melt(), carbide_meam.melt() + "neigh_modify exclude type 1 1\n"}) {
    Simulation simulation(resident);
    expect_close(observe(simulation, {system}), stock_outcome({system}), double_tolerance);
    EXPECT_THAT(simulation.log(), HasSubstr("the order of stock's lists"));
  }
}

// The sums of the neighbors' pushes must be the same in any order.
TEST(ManyBody, NeitherTheOrderOfThreadsNorOutputChangesABit) {
  for (const Material &m : one_of_each) {
    SCOPED_TRACE(m.style);
    const std::string system = m.hot() + "fix 1 all npt temp 900 900 0.1 iso 0 0 1\n";
    const std::string sampling =
        "compute s all stress/atom NULL\ncompute r all reduce sum c_s[4]\nfix 2 all ave/time 3 1 3 "
        "c_r\n";
    for (const Mode &mode : {resident, mixed_resident}) {
      const Outcome plain = gale_outcome({system, "run 20"}, mode);
      Sabotage shuffled;
      shuffled.shuffle = true;
      backend().sabotage(shuffled);
      const Outcome sampled = gale_outcome({system + sampling, "run 20"}, mode);
      backend().sabotage({});
      expect_identical(sampled, plain);
    }
  }
}

// The sums outgrow the range in which they are exact.
TEST(ManyBody, AtomsThatClashGetStocksForces) {
  const std::string system = silicon_sw.crystal() + "create_atoms 1 single 6 6 6 units box\n" +
                             "create_atoms 1 single 6 6.004 6 units box\n";
  const Script script{system, "run 1"};
  const Outcome stock = stock_outcome(script);
  const Values &forces = stock.per_atom.at("f").second;
  EXPECT_GT(*std::max_element(forces.begin(), forces.end()), 1e12);
  expect_close(gale_outcome(script, resident), stock, double_tolerance);
}

TEST(ManyBody, MixedPrecisionConservesEnergyAsDoubleDoes) {
  if (ranks() > 1) GTEST_SKIP() << "the ranks change no arithmetic";
  for (const Material &m :
       {silicon_sw, carbide_tersoff, phosphide, alloy_adp, meam("Ni4", "Ni.meam", "fcc", 3.52)}) {
    const auto drift = [&](const Mode &mode) {
      Simulation simulation(mode);
      simulation.run(m.block("0 2 0 2 0 2", 0.01) + "velocity all create 900 7\ntimestep 0.0002\n" +
                     "fix 1 all nve\nrun 0");
      const double before = simulation.value("etotal");
      simulation.run("run 1000");
      EXPECT_THAT(simulation.log(), HasSubstr(mode.precision + ", resident"));
      return (simulation.value("etotal") - before) / simulation.value("ke");
    };
    EXPECT_LT(std::abs(drift(mixed_resident)), std::max(3 * std::abs(drift(resident)), 1e-5))
        << m.style;
  }
}

}  // namespace
}  // namespace gale::test
