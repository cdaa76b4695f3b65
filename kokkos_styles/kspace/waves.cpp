// The plain sum of P. P. Ewald, Ann. Phys. 369, 253 (1921): every charge meets every wave.

#include "kspace/solver.h"

namespace gale {
namespace {

template <class Real>
struct Phase {
  Real cos, sin;

  // Whole turns come off in double, so that a short wave loses no digits.
  GALE_INLINE Phase(const Vec3<int> &periods, const Vec3d &fraction) {
    const double turns = dot(periods.as<double>(), fraction);
    const auto angle = static_cast<Real>(2 * M_PI * (turns - std::rint(turns)));
    cos = std::cos(angle);
    sin = std::sin(angle);
  }
};

// A wave of the potential, with its opposite.
struct Amplitude {
  Vec3d k;
  double cos, sin;
};

template <class Real>
struct FindAmplitudes {
  using Partial = Sums<double, 2>;
  Charges charges;
  Span<const Vec3<int>> waves;
  Span<Amplitude> amplitudes;
  // With several engines it runs twice: to store the structure factors of its own charges, and
  // with the sums of all.
  Span<Partial> own;
  Span<const Partial> summed;

  GALE_INLINE Partial gather(int wave, int lane) const {
    if (summed) return lane == 0 ? summed[wave] : Partial{};
    Partial structure;
    for (int i = lane; i < charges.count; i += warp_size) {
      const Phase<Real> phase(waves[wave], charges.cell.fraction(charges.x[i]));
      structure[0] = mad<double>(charges.q[i], phase.cos, structure[0]);
      structure[1] = mad<double>(charges.q[i], phase.sin, structure[1]);
    }
    return structure;
  }

  GALE_INLINE void finish(int wave, Partial &s, Sums<double, energy_slot + 1> &share) const {
    if (own) own[wave] = s;
    const Vec3d k = charges.cell.wave(waves[wave]);
    const double ksq = dot(k, k);
    const double strength = 8 * M_PI * charges.prefactor * std::exp(-ksq * charges.width_sq) /
                            (ksq * charges.cell.volume);
    amplitudes[wave] = {k, strength * s[0], strength * s[1]};
    share[energy_slot] = strength * (s[0] * s[0] + s[1] * s[1]) / 2;
    const auto virial = virial_per_energy(k, charges.width_sq);
    GALE_UNROLL
    for (int c = 0; c < 6; ++c) share[c] = share[energy_slot] * virial.value[c];
  }
};

template <class Real>
struct SumWaves {
  static constexpr int field = energy_slot + 1;  // its place, after the tallies
  using Partial = Sums<double, field + 3>;
  Charges charges;
  Span<const Vec3<int>> waves;
  Span<const Amplitude> amplitudes;
  int count, lanes;

  GALE_INLINE Partial gather(int i, int lane) const {
    const Vec3d fraction = charges.cell.fraction(charges.x[i]);
    Partial sum;
    for (int wave = lane; wave < count; wave += lanes) {
      const Phase<Real> phase(waves[wave], fraction);
      const Amplitude a = amplitudes[wave];
      sum.set(field, mad(a.k, a.cos * phase.sin - a.sin * phase.cos, sum.vector(field)));
      if (!charges.tallies) continue;
      const double potential = a.cos * phase.cos + a.sin * phase.sin;
      const auto virial = virial_per_energy(a.k, charges.width_sq);
      sum[energy_slot] += potential;
      GALE_UNROLL
      for (int c = 0; c < 6; ++c) sum[c] += potential * virial.value[c];
    }
    return sum;
  }

  GALE_INLINE void finish(int i, Partial &sum, Sums<double, 0> & /*share*/) const {
    charges.add_force(i, sum.vector(field) * charges.q[i]);
    if (!charges.tallies) return;
    GALE_UNROLL
    for (int c = 0; c < field; ++c) charges.tallies[i].value[c] = sum[c] * charges.q[i] / 2;
  }
};

template <class Real>
class WaveSolver : public Solver {
 public:
  void solve(const KSpaceSpec &spec, const Charges &charges, KSpaceSums *sums) override {
    const auto &listed = std::get<WaveSpec>(spec.method).waves;
    if (std::exchange(uploaded_, listed) != listed) waves_.upload(*listed);
    const int count = static_cast<int>(waves_.size());
    amplitudes_.resize(count);
    FindAmplitudes<Real> find{charges, waves_.view(), amplitudes_.span(), {}, {}};
    if (!charges.peers->alone()) {
      factors_.resize(std::size_t{2} * count);
      auto *pairs = reinterpret_cast<Sums<double, 2> *>(factors_.data());
      find.own = Span<Sums<double, 2>>(pairs, count);
      launch_teams("gale::ewald_amplitudes", count, 5, find, unread_);
      std::vector<double> factors = factors_.to_vector();
      charges.peers->join(factors);
      factors_.upload(factors);
      find.own = {};
      find.summed = Span<const Sums<double, 2>>(pairs, count);
    }
    launch_teams("gale::ewald_amplitudes", count, 5, find, sums != nullptr ? *sums : unread_);
    const int bits = lane_bits_for(charges.count, 5);
    launch_teams("gale::ewald_forces", charges.count, bits,
                 SumWaves<Real>{charges, waves_.view(), amplitudes_.view(), count, 1 << bits});
  }

 private:
  std::shared_ptr<const std::vector<Vec3<int>>> uploaded_;
  Buffer<Vec3<int>> waves_{"waves"};
  Buffer<Amplitude> amplitudes_{"waves' amplitudes"};
  Buffer<double> factors_{"structure factors"};
  KSpaceSums unread_{/*seldom_read=*/true};
};

}  // namespace

std::unique_ptr<Solver> make_solver(const WaveSpec & /*kind*/, Precision precision) {
  if (precision == Precision::mixed) return std::make_unique<WaveSolver<float>>();
  return std::make_unique<WaveSolver<double>>();
}

}  // namespace gale
