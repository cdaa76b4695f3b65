// Random inputs against stock. GALE_RANDOM_CASES and GALE_RANDOM_SEED make the search longer.

#include "engine/cluster.h"
#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

class RandomInput {
 public:
  explicit RandomInput(unsigned seed) : random_(seed) {
    ellipsoids_ = chance(4);
    bonded_ = chance(2);
    types_ = random_.integer(1, 4);
    add_box();
    add_atoms();
    if (bonded_) add_bonds();
    add_pair_style();
    add_fixes();
  }

  std::string text() const { return out_.str(); }

 private:
  bool chance(int one_in) { return random_.integer(1, one_in) == 1; }
  std::string any(const std::vector<std::string> &options) {
    return options[random_.integer(0, static_cast<int>(options.size()) - 1)];
  }

  int side() { return random_.integer(bonded_ ? 5 : 1, 7); }

  void add_box() {
    const std::string z = chance(3) ? any({"s", "m", "f"}) : "p";
    out_ << "units lj\natom_style hybrid full" << (ellipsoids_ ? " ellipsoid" : " charge")
         << "\nnewton " << any({"on", "off"}) << "\nboundary p p " << z << "\nlattice sc "
         << random_.real(0.3, 0.8) << " origin 0.5 0.5 0.5\n";
    const int origin = chance(3) ? random_.integer(-300, 300) : 0;
    const bool tilted = chance(2);
    const Vec3<int> cells{side(), std::max(side(), 5), side()};
    const int xy = tilted ? random_.integer(-4, 4) : 0;
    const int xz = tilted && z == "p" ? random_.integer(-2, 2) : 0;
    takes_barostat_ = z == "p" && std::max(std::abs(xy), std::abs(xz)) <= cells.x;
    out_ << "region box " << (tilted ? "prism" : "block");
    for (int axis = 0; axis < 3; ++axis) out_ << ' ' << origin << ' ' << origin + cells[axis];
    if (tilted) out_ << ' ' << xy << ' ' << xz << " 0";
    out_ << "\ncreate_box " << types_
         << " box bond/types 1 extra/bond/per/atom 12 extra/special/per/atom 150\n";
  }

  void add_atoms() {
    out_ << "create_atoms 1 box\nvariable kind atom 1+(id*" << random_.integer(1, 9)
         << "+floor(id/4))%" << types_
         << "\nset group all type v_kind\nvariable q atom 0.5*sin(id)\nset group all charge "
            "v_q\nmass * 1.0\n"
         << "variable mol atom 1+floor(id/6)\nset group all mol v_mol\ngroup some id 1:9999:"
         << random_.integer(2, 3) << '\n';
    if (ellipsoids_)
      out_ << "set group all shape 0.7 0.8 1.0\nset group all mass 1.0\nset group all quat/random "
              "5\n";
    out_ << "displace_atoms all random 0.06 0.06 0.06 " << random_.integer(1, 9999)
         << " units box\nvelocity all create " << random_.real(0.2, 2)
         << " 7 loop geom\ntimestep 0.003\n";
  }

  void add_bonds() {
    out_
        << "special_bonds lj/coul 0 1 1\npair_style zero 2.0\npair_coeff * *\nbond_style harmonic\n"
        << "bond_coeff 1 20 $(xlat)\ngroup linked id 1:9999:4\n"
        << "create_bonds many linked all 1 0 $(1.2*xlat)\ncomm_modify cutoff 3.5\n"
        << "special_bonds lj " << any({"0 0 0", "0 0.5 1", "0.2 0.3 0.4"}) << " coul "
        << any({"0 0 0", "0.5 1 1"}) << '\n';
  }

  void add_pair_style() {
    const std::string style = any({"lj/cut", "lj/cut/coul/cut", "lj/cut/coul/debye 0.8",
                                   "lj/cut/coul/dsf 0.6", "lj/cut/coul/wolf 0.6"});
    out_ << "pair_style " << (ellipsoids_ ? "gayberne 1 " + any({"1 2", "-0.5 1.3", "2 1"}) : style)
         << ' ' << random_.real(1.8, 3.5) << '\n';
    for (int type = 1; type <= types_; ++type) {
      out_ << "pair_coeff " << type << ' ' << type << ' ' << random_.real(0.3, 1.2) << ' '
           << random_.real(0.7, 0.95) * (ellipsoids_ ? 0.7 : 1)
           << (ellipsoids_ ? " 1 0.8 0.4 1 0.8 0.4" : "") << (chance(3) ? " 2.2\n" : "\n");
    }
    out_ << "pair_modify mix " << any({"geometric", "arithmetic"}) << " shift "
         << any({"yes", "no"}) << "\nneighbor " << random_.real(0.1, 0.5)
         << " bin\nneigh_modify delay 0 every " << random_.integer(1, 3) << " check "
         << any({"yes", "no"}) << '\n';
    if (chance(3))
      out_ << "neigh_modify exclude " << any({"type 1 1", "group some some", "molecule/intra all"})
           << '\n';
  }

  void add_fixes() {
    const std::string suffix = ellipsoids_ ? "/asphere" : "";
    const std::string fix = any({"nve", "nvt", takes_barostat_ ? "npt" : "nve"});
    out_ << "fix 1 " << (fix != "npt" && chance(4) ? "some " : "all ") << fix << suffix
         << (fix == "nve" ? "" : " temp 1 1 0.3")
         << (fix == "npt" ? any({" iso 1 1 2\n", " aniso 1 1 2\n"}) : "\n");
    if (chance(2)) {
      out_ << "fix 2 some "
           << any({"setforce 0 NULL 0.1", "addforce 0.3 0 0", "viscous 0.5",
                   "momentum 4 linear 1 1 0", "langevin 0 0 1 5"})
           << '\n';
    }
  }

  Random random_;
  std::ostringstream out_;
  bool ellipsoids_, bonded_, takes_barostat_ = false;
  int types_;
};

TEST(Random, InputsGiveStocksTrajectory) {
  const int first = std::stoi(environment("GALE_RANDOM_SEED", "1")) + 1000 * ranks();
  const int cases = std::stoi(environment("GALE_RANDOM_CASES", "40"));
  for (int seed = first; seed < first + cases && !HasFailure(); ++seed) {
    const Script script{RandomInput(seed).text(),
                        "thermo_modify lost ignore lost/bond ignore\nrun 25"};
    SCOPED_TRACE("This input fails on " + std::to_string(ranks()) + " ranks:\n" + script.system +
                 script.action);
    const Outcome stock = stock_outcome(script);
    for (const Mode &mode : {resident, offloaded}) {
      const auto launches = backend().usage().launches;
      Simulation simulation(mode);
      expect_close(observe(simulation, script), stock, trajectory_tolerance, /*force_scale=*/1);
      EXPECT_TRUE(backend().usage().launches > launches || ranks() > 1);
      EXPECT_THAT(simulation.log(), HasSubstr(" on " + device() + ", double"));
    }
  }
}

}  // namespace
}  // namespace gale::test
