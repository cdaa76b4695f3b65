// Sums over the atoms of each chunk.
#pragma once

#include "formulas/actions/histograms.h"

namespace gale {

// As BinnedSums. Positions are unwrapped, and count from their chunk's center if one is given.
// For `thermal`, that is a velocity.
struct ChunkMoments {
  static constexpr const char *label = "gale::chunk_moments";
  static constexpr Columns writes = 0;
  enum Kind : std::uint8_t {
    weighed,   // m x, and m
    counted,   // x, and 1
    momentum,  // m v, and m
    spread,    // m xx, yy, zz, xy, xz, yz
    thermal,   // the same of v
    spin,      // m x cross v
    torque,    // x cross f
    dipole     // q x + mu
  };
  Bins bins;
  Kind kind;
  const Vec3d *centers = nullptr;

  GALE_INLINE int terms() const { return kind < spread ? 4 : kind <= thermal ? 6 : 3; }

  GALE_INLINE double term(const AtomView &atoms, int i, int bin, int k) const {
    const Vec3d x = (kind == thermal ? atoms.v[i] : atoms.unwrapped(i)) -
                    (centers != nullptr ? centers[bin] : Vec3d{});
    const double mass = atoms.mass[i];
    switch (kind) {
      case weighed: return k < 3 ? mass * x[k] : mass;
      case counted: return k < 3 ? x[k] : 1;
      case momentum: return k < 3 ? mass * atoms.v[i][k] : mass;
      case spread:
      case thermal: return mass * (k < 3 ? x[k] * x[k] : k == 3 ? x.x * x.y : x[k - 4] * x.z);
      case spin: return mass * cross(x, atoms.v[i])[k];
      case torque: return cross(x, atoms.f[i])[k];
      default:
        return (atoms.charge != nullptr ? atoms.charge[i] * x[k] : 0) +
               (atoms.dipole != nullptr ? atoms.dipole[i].moment[k] : 0);
    }
  }
};

}  // namespace gale
