// Temperatures and thermostats with a bias, or for spheres. The plain ones are operations.
#pragma once

#include <cstdint>

#include "formulas/bias.h"
#include "formulas/rigid_body.h"
#include "interface/langevin.h"
#include "interface/tripwire.h"

namespace gale {

enum class Spin : std::uint8_t { none, ellipsoid, sphere };

GALE_INLINE Vec3d sphere_inertia(double mass, double radius) {
  const double moment = 0.4 * mass * radius * radius;
  return {moment, moment, moment};
}

// Twice the kinetic energy as a tensor, and the number of atoms in the bias's region.
struct ThermalEnergy : Action {
  static constexpr const char *label = "gale::thermal_energy";
  static constexpr int sums = 7;
  Bias bias;
  bool translation;
  Spin spin;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const double m = atoms.mass[i];
    if (translation) add_kinetic(bias.thermal_velocity(atoms, i), {m, m, m}, share);
    if (spin == Spin::sphere)
      add_kinetic(atoms.omega[i], sphere_inertia(m, atoms.radius[i]), share);
    if (spin == Spin::ellipsoid) {
      const Vec3d inertia = atoms.inertia[i];
      add_kinetic(body_spin(Rotation(atoms.orientation[i]), atoms.angmom[i], inertia), inertia,
                  share);
    }
    share[6] = bias.region.holds(atoms.x, i) ? 1 : 0;
  }
};

// Its trace alone, for a thermostat on the device.
struct RegulatedEnergy : Action {
  static constexpr const char *label = "gale::regulated_energy";
  static constexpr int sums = 1;
  static constexpr bool feeds_regulator = true;
  ThermalEnergy energy;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    double tensor[ThermalEnergy::sums] = {};
    energy(atoms, i, tensor);
    share[0] = tensor[0] + tensor[1] + tensor[2];
  }
};

// The momentum and the mass, or the largest size of either.
template <bool largest>
struct MomentumAndMass : Action {
  static constexpr const char *label =
      largest ? "gale::largest_momentum" : "gale::momentum_and_mass";
  static constexpr int sums = 4;
  static constexpr bool maxima = largest;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    const Vec3d p = atoms.v[i] * atoms.mass[i];
    put(share, largest ? Vec3d{std::abs(p.x), std::abs(p.y), std::abs(p.z)} : p);
    share[3] = atoms.mass[i];
  }
};
using GroupMomentum = MomentumAndMass<false>;
using LargestMomentum = MomentumAndMass<true>;

// The momentum and the mass of each bin of compute temp/profile, in whole quanta, which add up to
// the same bits in any order.
struct BinMomenta : Action {
  static constexpr const char *label = "gale::bin_momenta";
  Triangular to_fraction;
  Vec3d lo;
  Vec3<bool> periodic;
  Vec3<int> bins;
  double per_momentum, per_mass;
  int *bin_of;
  std::int64_t *quanta;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    const Vec3d s = to_fraction * (atoms.x[i] - lo);
    const auto along = [&](int axis) {
      const double turns = !periodic[axis] ? 0 : s[axis] < 0 ? -1 : s[axis] >= 1 ? 1 : 0;
      return static_cast<int>(clamp((s[axis] - turns) * bins[axis], 0.0, bins[axis] - 1.0));
    };
    const int bin = (along(2) * bins.y + along(1)) * bins.x + along(0);
    bin_of[atoms.host_index(i)] = bin;
    const Vec3d p = atoms.v[i] * (atoms.mass[i] * per_momentum);
    for (int k = 0; k < 4; ++k) add(4 * bin + k, k < 3 ? p[k] : atoms.mass[i] * per_mass);
  }

 private:
  GALE_INLINE void add(int word, double value) const {
    const auto whole = static_cast<std::int64_t>(clamp(std::rint(value), -0x1p62, 0x1p62));
#ifdef __CUDA_ARCH__
    atomicAdd(reinterpret_cast<unsigned long long *>(quanta + word), whole);
#else
    quanta[word] += whole;
#endif
  }
};

// A thermostat's factor: a number, or the one that the device has found with this outcome.
struct Factor {
  static constexpr int known = -1;

  double value;
  int outcome = known;
};

// The thermal velocity u becomes `factor` u + `thermal` u, and the flow w adds `flow` w to it.
struct ScaleThermal : Action {
  static constexpr const char *label = "gale::scale_thermal";
  static constexpr Columns writes = column::v | column::omega | column::angmom;
  Bias bias;
  Factor factor;
  Triangular thermal, flow;
  Spin spin;  // that the factor scales too

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    const double by =
        factor.outcome == Factor::known ? factor.value : atoms.factors[factor.outcome];
    const Vec3d u = bias.thermal_velocity(atoms, i);
    const Vec3d w = atoms.v[i] - u;
    atoms.v[i] = u * by + thermal * u + flow * w + w;
    if (spin == Spin::sphere) atoms.omega[i] = atoms.omega[i] * by;
    if (spin == Spin::ellipsoid) atoms.angmom[i] = atoms.angmom[i] * by;
  }
};

// What the actions of a Langevin bath share.
struct BathAction : Action {
  LangevinBath bath;
  const double *coupling;  // by type
  bool biased;
  Bias bias;
  const double *temperatures;  // of each atom, over the bath's; may be null
  Tripwire negative;           // one of those

  GALE_INLINE LangevinBath bath_of(int i) const {
    if (temperatures == nullptr) return bath;
    if (temperatures[i] < 0) negative.trip();
    return bath.warmed_by(larger(temperatures[i], 0.0));
  }
  GALE_INLINE Vec3d velocity(const AtomView &atoms, int i) const {
    return biased ? bias.thermal_velocity(atoms, i) : atoms.v[i];
  }
  GALE_INLINE Vec3d noise(const AtomView &atoms, int i) const {
    const Vec3d all = bath_of(i).random_force(atoms.tag[i], atoms.mass[i], coupling[atoms.type[i]]);
    return biased ? where_moving(all, velocity(atoms, i)) : all;
  }
};

struct BathNoise : BathAction {
  static constexpr const char *label = "gale::bath_noise";
  static constexpr int sums = 3;
  static constexpr bool feeds_next = true;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    put(share, noise(atoms, i));
  }
};

struct BathForce : BathAction {
  static constexpr const char *label = "gale::bath_force";
  static constexpr Columns writes = column::f | column::torque;
  double share_of_sums;  // of BathNoise, which is taken off each force; 0 without that
  Vec3d *tally;          // in the host's order; may be null
  Spin spin;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    const double c = coupling[atoms.type[i]];
    const Vec3d mean = share_of_sums != 0 ? vector_at(atoms.sums) * share_of_sums : Vec3d{};
    const Vec3d push = bath.drag(atoms.mass[i], c, velocity(atoms, i), noise(atoms, i)) - mean;
    atoms.f[i] += push;
    if (tally != nullptr) tally[atoms.host_index(i)] = push;
    if (spin == Spin::none) return;
    const bool round = spin == Spin::sphere;
    const Vec3d inertia = round ? sphere_inertia(atoms.mass[i], atoms.radius[i]) : atoms.inertia[i];
    const Vec3d omega =
        round ? atoms.omega[i] : angular_velocity(atoms.orientation[i], atoms.angmom[i], inertia);
    atoms.torque[i] += bath_of(i).torque(atoms.tag[i], inertia, c, omega);
  }
};

struct BathPower : Action {
  static constexpr const char *label = "gale::bath_power";
  static constexpr int sums = 1;
  const Vec3d *force;  // in the host's order

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    share[0] = dot(force[atoms.host_index(i)], atoms.v[i]);
  }
};

}  // namespace gale
