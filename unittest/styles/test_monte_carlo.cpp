// Monte Carlo in a resident run: the distribution that it samples, and its precision.

#include <cmath>
#include <numeric>

#include "support/parity.h"
#include "support/systems.h"

namespace gale::test {
namespace {

constexpr int sites = 4;
constexpr int states = 1 << sites;

// One distorted cell of Cu and Ni. Bit k of `code` is set where atom k + 1 is Ni.
const std::string small_alloy = R"(
units metal
atom_modify map array
lattice fcc 3.6 origin 0.2 0.2 0.2
region box block 0 1 0 1 0 1
create_box 2 box
create_atoms 1 box
pair_style eam/alloy
pair_coeff * * CuNi.eam.alloy Cu Ni
displace_atoms all random 0.3 0.3 0.3 3 units box
variable bit atom (type-1)*2^id/2
compute code all reduce sum v_bit
)";

std::string types_of(int code) {
  std::string commands;
  for (int k = 0; k < sites; ++k) {
    commands +=
        "set atom " + std::to_string(k + 1) + " type " + std::to_string(1 + (code >> k & 1)) + "\n";
  }
  return commands;
}

int nickel_in(int code) { return __builtin_popcount(code); }

constexpr double nickel_potential = -0.8;
double temperature_of(bool semi_grand) { return semi_grand ? 2500 : 1000; }

// From stock's energy of each state. Without `semi_grand`, half of the atoms are Ni.
Values boltzmann_weights(bool semi_grand) {
  const double kt = 8.617343e-5 * temperature_of(semi_grand);
  Simulation stock;
  stock.run(small_alloy);
  Values weights;
  for (int code = 0; code < states; ++code) {
    const double energy = stock.run(types_of(code) + "run 0").value("pe");
    const bool reached = semi_grand || nickel_in(code) == sites / 2;
    weights.push_back(reached ? std::exp((nickel_potential * nickel_in(code) - energy) / kt) : 0);
  }
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double &weight : weights) weight /= sum;
  return weights;
}

TEST(MonteCarlo, SwapsSampleTheBoltzmannDistribution) {
  const int samples = 1000;
  const std::string count = std::to_string(samples);
  const std::string sampling =
      "fix seen all ave/histo 1 " + count + " " + count + " -0.5 15.5 16 c_code\nrun " + count;
  for (const bool semi_grand : {false, true}) {
    Simulation simulation(resident);
    simulation.run(small_alloy + types_of(3) + "fix mc all atom/swap 1 10 41 " +
                   std::to_string(temperature_of(semi_grand)) + " types 1 2" +
                   (semi_grand ? " semi-grand yes mu 0 " + std::to_string(nickel_potential) : ""));
    simulation.run(sampling);
    EXPECT_THAT(simulation.log(), HasSubstr(", resident"));
    EXPECT_THAT(simulation.log(), Not(HasSubstr("(atom/swap) with")));
    const Values weights = boltzmann_weights(semi_grand);
    const double likeliest = *std::max_element(weights.begin(), weights.end());
    EXPECT_GT(likeliest, semi_grand ? 2.0 / states : 1.2 / 6);  // so the energies matter
    EXPECT_LT(likeliest, 0.7);
    for (int code = 0; code < states; ++code) {
      const double share = simulation.value("f_seen[" + std::to_string(code + 1) + "][3]");
      const double deviation = std::sqrt(weights[code] * (1 - weights[code]) / samples);
      EXPECT_NEAR(share, weights[code], 4 * deviation) << "state " << code;
    }
  }
}

TEST(MonteCarlo, TheBackEndPricesManyAttemptsAtOnce) {
  const std::string fluid = Crystal{"block 0 9 0 9 0 9", "", 2, 0.84}.atoms();
  for (const char *style : {"lj/cut 2.0\npair_coeff * * 1 1\npair_coeff 1 2 1.1 1",
                            "morse 2.0\npair_coeff * * 1 4 1.1\npair_coeff 1 2 1.1 4 1.1"}) {
    for (const char *fix : {"atom/swap 5 100 29 2.0 types 1 2", "widom 5 100 1 29 2.0",
                            "gcmc 5 50 50 1 29 2.0 -1 0.1 full_energy"}) {
      SCOPED_TRACE(std::string(style) + ", " + fix);
      const std::string script = fluid + "pair_style " + style + "\nfix 2 all " + fix + "\nrun 10";
      const double expected = Simulation().run(script).value("pe");
      const auto before = backend().usage();
      EXPECT_NEAR(Simulation(resident).run(script).value("pe"), expected, 1e-7);
      if (!first_rank()) continue;
      const auto trials = backend().usage().trials - before.trials;
      EXPECT_GE(trials, 200);
      EXPECT_LT(3 * (backend().usage().trial_batches - before.trial_batches), trials);
    }
  }
}

// The atoms stand still, so only the fix's own evaluations could make the result differ.
TEST(MonteCarlo, AFixEvaluatesInDoubleAmidMixedSteps) {
  const std::string script =
      lennard_jones() + "suffix off\nfix 2 all widom 5 20 1 29 500.0 full_energy\nrun 10";
  const double expected = Simulation().run(script).value("f_2[1]");
  const auto before = backend().usage();
  Simulation simulation(mixed_resident);
  EXPECT_NEAR(simulation.run(script).value("f_2[1]"), expected, 1e-11 * std::abs(expected));
  EXPECT_THAT(simulation.log(), HasSubstr("mixed, resident"));
  if (!first_rank()) return;
  EXPECT_GE(backend().usage().mixed_evaluations - before.mixed_evaluations, 10);
}

}  // namespace
}  // namespace gale::test
