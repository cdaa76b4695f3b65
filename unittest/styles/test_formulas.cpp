// Atom-style variables on the device, against LAMMPS's own evaluator.

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "input.h"
#include "library.h"
#include "support/parity.h"
#include "support/systems.h"
#include "variable.h"

namespace gale::test {
namespace {

// Formulas that LAMMPS can evaluate for every atom.
class RandomFormulas {
 public:
  explicit RandomFormulas(unsigned seed) : random_(seed) {}

  // With no parentheses between its operands, so precedence decides. LAMMPS has room for four.
  std::string chain(int depth) {
    std::string text = one_of({"", "", "", "-", "!"}) + operand(depth);
    for (unsigned more = random_() % 4; more > 0; --more) {
      const std::string sign =
          one_of({"+", "-", "*", "+",  "-", "*",  "+",  "-",  "*",  "/",  "/",
                  "%", "^", "<", "<=", ">", ">=", "==", "!=", "&&", "||", "|^"});
      text += one_of({"", " "}) + sign;
      if (sign == "^") {
        text += one_of({"2", "3", "1", "type"});
      } else {
        text +=
            sign == "/" || sign == "%" ? positive(depth) : one_of({"", "", "-"}) + operand(depth);
      }
    }
    return text;
  }

 private:
  std::string one_of(const std::vector<std::string> &words) {
    return words[random_() % words.size()];
  }
  std::string positive(int depth) { return "(1.25+sin(" + operand(depth) + "))"; }

  std::string operand(int depth) {
    if (depth == 0 || random_() % 3 == 0) return leaf();
    const auto inner = [&] { return chain(depth - 1); };
    const std::string first = inner();
    switch (random_() % 8) {
      case 0: return "(" + first + ")";
      case 1: return one_of({"sqrt", "ln", "log"}) + "(0.5+abs(" + first + "))";
      case 2: return one_of({"asin", "acos", "tan", "exp"}) + "(0.9*cos(" + first + "))";
      case 3: return one_of({"ceil", "floor", "round", "sign"}) + "(" + first + ")";
      case 4: return "atan2(" + first + "," + positive(depth - 1) + ")";
      case 5: {
        const std::string second = inner();
        return "ternary(vx>(" + first + ")," + second + "," + leaf() + ")";
      }
      case 6: return "((2+sin(" + first + "))^" + positive(0) + ")";
      default: return one_of({"sin", "atan", "abs"}) + "(" + first + ")";
    }
  }

  std::string leaf() {
    if (random_() % 3 == 0)
      return one_of({"2", "0", ".5", "1.5e-1", "3E0", "PI", "step", "lx", "ke", "v_level",
                     "v_list[2]", "ramp(1,2)", "swiggle(0,1,0.3)", "count(half)"});
    return one_of({"x",
                   "y",
                   "z",
                   "vx",
                   "vy",
                   "vz",
                   "fy",
                   "type",
                   "mass",
                   "(id%5)",
                   "gmask(half)",
                   "rmask(ball)",
                   "grmask(half,ball)",
                   "c_ke",
                   "c_pe",
                   "c_some[1]",
                   "c_some[2]",
                   "v_inner",
                   "ramp(x,2)",
                   "vdisplace(1,vy)",
                   "cwiggle(z,y,0.2)"});
  }

  std::mt19937 random_;
};

const std::string formula_system = lennard_jones({"block 0 3 0 3 0 3"}) + R"(
  group half id 1:54
  region ball sphere 2 2 2 2 units box
  compute ke half ke/atom
  compute pe all pe/atom
  compute some half property/atom yu vz
  variable level equal 0.3*step-1/3
  variable list vector [1,2.5,3]
  variable inner atom 0.1*x*vy-v_level
  variable a atom 0
  variable b atom 0
  variable c atom 0
  fix 1 all setforce v_a v_b v_c
  compute energy all reduce sum c_pe
  thermo_style custom step temp c_energy
  thermo 1
)";

TEST(Formulas, RandomOnesGiveStocksValues) {
  for (const Mode &mode : on_each_team(resident)) {
    Simulation stock;
    Simulation ours(mode);
    stock.run(formula_system);
    ours.run(formula_system);
    for (unsigned seed = 0; seed < (ranks() == 1 ? 300U : 40U); ++seed) {
      RandomFormulas formulas(seed);
      std::string script;
      for (const char *name : {"a", "b", "c"})
        script += std::string("variable ") + name + " atom \"" + formulas.chain(2) + "\"\n";
      SCOPED_TRACE(script);
      const Values right = stock.run(script + "run 2 post no").per_atom("f", 3);
      const std::int64_t before = backend().usage().resident_evaluations;
      const Values found = ours.run(script + "run 2 post no").per_atom("f", 3);
      ASSERT_TRUE(!first_rank() || backend().usage().resident_evaluations >= before + 2);
      for (std::size_t k = 0; k < right.size(); ++k) {
        ASSERT_NEAR(found[k], right[k], 1e-9 * (1 + std::abs(right[k]))) << "atom " << k / 3 + 1;
      }
    }
    ours.run("run 2");
    EXPECT_THAT(ours.log(), testing::Not(testing::HasSubstr("atoms to the host")));
    EXPECT_THAT(ours.log(), testing::HasSubstr(" 0 host visits"));
  }
}

// The last definition is one that the device lacks, though the plan has counted on it.
TEST(Formulas, AProgramMayDefineThemAnewWithinARun) {
  const auto redefine = [](void *lammps, std::int64_t step, int count, int * /*ids*/,
                           double ** /*x*/, double **f) {
    for (int i = 0; i < count; ++i) std::fill_n(f[i], 3, 0);
    auto &variables = *static_cast<LAMMPS_NS::LAMMPS *>(lammps)->input->variable;
    if (step == 3) variables.set("level equal vcm(half,y)");
    if (step == 6) variables.set("inner atom vz*y+v_level");
    if (step == 9) variables.set("inner atom vz*x+random(0,0,7)");
  };
  const auto velocities = [&](Simulation &&simulation) {
    simulation.run(formula_system + R"(
      unfix 1
      variable level equal xcm(half,x)
      fix 1 all nve
      fix 2 all external pf/callback 1 1
      fix 3 half addforce v_inner v_level 0)");
    lammps_set_fix_external_callback(simulation.handle(), "2", redefine, simulation.handle());
    return simulation.run("run 12").per_atom("v", 3);
  };
  const std::int64_t before = backend().usage().resident_evaluations;
  EXPECT_THAT(velocities(Simulation(resident)),
              testing::Pointwise(testing::DoubleNear(1e-10), velocities(Simulation())));
  EXPECT_TRUE(!first_rank() || backend().usage().resident_evaluations >= before + 12);
}

TEST(Formulas, AForceTakesNoWaitAndNoUpload) {
  const auto cost_of = [](const std::string &force, int steps) {
    Simulation simulation(resident);
    simulation.run(formula_system + "unfix 1\nthermo 0\ntimestep 1e-4\nfix 1 all nve\n" +
                   "variable a atom sin(x+step)/v_inner*rmask(ball)\nfix 2 all addforce " + force);
    const std::int64_t before = backend().usage().waits;
    simulation.run("run " + std::to_string(steps));
    return backend().usage().waits - before;
  };
  const auto added = [&](const std::string &force) {  // an upload waits too
    return cost_of(force, 19) - cost_of(force, 9);
  };
  EXPECT_EQ(added("v_a v_inner 0"), added("1 0 0"));
}

}  // namespace
}  // namespace gale::test
