// The plain sum of P. P. Ewald, Ann. Phys. 369, 253 (1921): every charge meets every wave.
// A dipole m acts as the charge m . k: Wang and Holm, J. Chem. Phys. 115, 6351 (2001).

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

// The part of a virial that comes from the waves' turning against the dipoles.
GALE_INLINE Sums<double, 6> dyad_of(const Vec3d &m, const Vec3d &k) {
  return {{m.x * k.x, m.y * k.y, m.z * k.z, m.x * k.y, m.x * k.z, m.y * k.z}};
}

template <class Real, bool polar>
struct FindAmplitudes {
  // The structure factor of the charges, or of each component of the dipoles: cosines, then sines.
  static constexpr int parts = polar ? 3 : 1;
  using Partial = Sums<double, 2 * parts>;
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
      GALE_UNROLL
      for (int c = 0; c < parts; ++c) {
        const double weight = polar ? charges.dipoles[i].moment[c] : charges.q[i];
        structure[c] = mad<double>(weight, phase.cos, structure[c]);
        structure[parts + c] = mad<double>(weight, phase.sin, structure[parts + c]);
      }
    }
    return structure;
  }

  GALE_INLINE void finish(int wave, Partial &s, Sums<double, energy_slot + 1> &share) const {
    if (own) own[wave] = s;
    const Vec3d k = charges.cell.wave(waves[wave]);
    const double ksq = dot(k, k);
    const double strength = 8 * M_PI * charges.prefactor * std::exp(-ksq * charges.width_sq) /
                            (ksq * charges.cell.volume);
    double cos = s[0];
    double sin = s[1];
    Sums<double, 6> turning;
    if constexpr (polar) {
      cos = dot(s.vector(0), k);
      sin = dot(s.vector(3), k);
      turning = dyad_of(mad(s.vector(0), cos, s.vector(3) * sin) * strength, k);
    }
    amplitudes[wave] = {k, strength * cos, strength * sin};
    share[energy_slot] = strength * (cos * cos + sin * sin) / 2;
    const auto virial = virial_per_energy(k, charges.width_sq);
    GALE_UNROLL
    for (int c = 0; c < 6; ++c) share[c] = share[energy_slot] * virial.value[c] + turning[c];
  }
};

template <class Real, bool polar>
struct SumWaves {
  // The places of the force and of the field on a dipole, after the tallies.
  static constexpr int force = energy_slot + 1, field = force + 3;
  using Partial = Sums<double, field + (polar ? 3 : 0)>;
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
      const double weight = polar ? dot(charges.dipoles[i].moment, a.k) : 1;
      const double potential = a.cos * phase.cos + a.sin * phase.sin;
      sum.set(force, mad(a.k, weight * (a.cos * phase.sin - a.sin * phase.cos), sum.vector(force)));
      if constexpr (polar) sum.set(field, mad(a.k, -potential, sum.vector(field)));
      if (!charges.tallies) continue;
      const auto virial = virial_per_energy(a.k, charges.width_sq);
      sum[energy_slot] += weight * potential;
      GALE_UNROLL
      for (int c = 0; c < 6; ++c) sum[c] += weight * potential * virial.value[c];
    }
    return sum;
  }

  GALE_INLINE void finish(int i, Partial &sum, Sums<double, 0> & /*share*/) const {
    const double weight = polar ? 1 : charges.q[i];
    charges.add_force(i, sum.vector(force) * weight);
    Sums<double, 6> turning;
    if constexpr (polar) {
      charges.torque[i] += cross(charges.dipoles[i].moment, sum.vector(field));
      turning = dyad_of(charges.dipoles[i].moment, -sum.vector(field));
    }
    if (!charges.tallies) return;
    GALE_UNROLL
    for (int c = 0; c < force; ++c)
      charges.tallies[i].value[c] = sum[c] * weight / 2 + (c < 6 ? turning[c] : 0);
  }
};

template <class Real>
class WaveSolver : public Solver {
 public:
  void solve(const KSpaceSpec &spec, const Charges &charges, KSpaceSums *sums) override {
    const auto &listed = std::get<WaveSpec>(spec.method).waves;
    if (std::exchange(uploaded_, listed) != listed) waves_.upload(*listed);
    charges.polar ? solve_for<true>(charges, sums) : solve_for<false>(charges, sums);
  }

 private:
  template <bool polar>
  void solve_for(const Charges &charges, KSpaceSums *sums) {
    using Find = FindAmplitudes<Real, polar>;
    using Factors = typename Find::Partial;
    const int count = static_cast<int>(waves_.size());
    amplitudes_.resize(count);
    Find find{charges, waves_.view(), amplitudes_.span(), {}, {}};
    if (!charges.peers->alone()) {
      factors_.resize(std::size_t{2} * Find::parts * count);
      auto *pairs = reinterpret_cast<Factors *>(factors_.data());
      find.own = Span<Factors>(pairs, count);
      launch_teams("gale::ewald_amplitudes", count, 5, find, unread_);
      std::vector<double> factors = factors_.to_vector();
      charges.peers->join(factors);
      factors_.upload(factors);
      find.own = {};
      find.summed = Span<const Factors>(pairs, count);
    }
    launch_teams("gale::ewald_amplitudes", count, 5, find, sums != nullptr ? *sums : unread_);
    const int bits = lane_bits_for(charges.count, 5);
    launch_teams(
        "gale::ewald_forces", charges.count, bits,
        SumWaves<Real, polar>{charges, waves_.view(), amplitudes_.view(), count, 1 << bits});
  }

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
