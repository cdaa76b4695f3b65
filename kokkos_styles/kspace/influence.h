// The optimal influence function, which turns a mode of the charge on a mesh into one of the
// potential: Hockney and Eastwood, Computer Simulation Using Particles (1988), chapter 8.
#pragma once

#include <vector>

#include "kspace/solver.h"

namespace gale {

// What the splines do to one mode along one axis. U is their transform.
struct AxisMode {
  double window;  // U^2, over the square of the sum of U^2 over all aliases
  float short_window;
  double overlap[3];  // sums of U times the U that lies 0, 1 and 2 aliases on
};

// The modes from 0 up, and then the negative ones. The shortest counts as negative.
GALE_INLINE int signed_mode(int index, int points) {
  return 2 * index < points ? index : index - points;
}

// For x, y and z in turn.
std::vector<AxisMode> axis_modes(const MeshSpec &mesh);

template <class Real>
struct Influence {
  MeshSpec mesh;
  Span<const AxisMode> axes;
  WaveBasis<Real> wave;
  Real width_sq;
  Real strength;  // 4 pi over the volume, with the prefactor

  Influence(const MeshSpec &mesh, Span<const AxisMode> axes, const Charges &charges)
      : mesh(mesh),
        axes(axes),
        wave(charges.cell.to_fraction),
        width_sq(charges.width_sq),
        // LAMMPS has 4 pi to nine digits for i k.
        strength((mesh.analytic ? 4 * M_PI : 12.5663706) * charges.prefactor /
                 charges.cell.volume) {}

  struct Mode {
    Vec3<Real> k;
    Real gain;
  };

  GALE_INLINE const AxisMode &along(int axis, const Vec3<int> &index) const {
    return axes[index[axis] + (axis > 0 ? mesh.points.x : 0) + (axis > 1 ? mesh.points.y : 0)];
  }

  GALE_INLINE Mode operator()(const Vec3<int> &index) const {
    const Vec3<int> size = mesh.points;
    const Vec3<int> n{signed_mode(index.x, size.x), signed_mode(index.y, size.y),
                      signed_mode(index.z, size.z)};
    if (!(n != Vec3<int>{})) return {{1, 1, 1}, 0};
    const Vec3<Real> k = wave(n);
    Real sum = 0;
    for (int c = -mesh.aliases.z; c <= mesh.aliases.z; ++c) {
      for (int b = -mesh.aliases.y; b <= mesh.aliases.y; ++b) {
        for (int a = -mesh.aliases.x; a <= mesh.aliases.x; ++a) {
          sum += alias(n, k, n + componentwise({a, b, c}, size));
        }
      }
    }
    const Real window =
        window_of(along(0, index)) * window_of(along(1, index)) * window_of(along(2, index));
    return {k, strength * window * sum / dot(k, k)};
  }

 private:
  static GALE_INLINE Real window_of(const AxisMode &mode) {
    return std::is_same_v<Real, float> ? mode.short_window : Real(mode.window);
  }

  // The term of mode m in the sum for mode n. Its U is that of n, times a power of n / m.
  GALE_INLINE Real alias(const Vec3<int> &n, const Vec3<Real> &k, const Vec3<int> &m) const {
    if (!(m != n)) return std::exp(-dot(k, k) * width_sq);
    const auto ratio = [](int own, int other) {
      return own == other ? 1 : Real(own) / Real(other);
    };
    const Real fade = ratio(n.x, m.x) * ratio(n.y, m.y) * ratio(n.z, m.z);
    const Vec3<Real> q = wave(m);
    Real term = std::exp(-dot(q, q) * width_sq) * dot(k, q) / dot(q, q);
    for (int p = 0; p < mesh.order; ++p) term *= fade * fade;
    return term;
  }
};

// With `analytic`, a charge pushes itself. The amplitudes of the first two harmonics of that
// force: Ballenegger, Cerda and Holm, Comput. Phys. Commun. 182, 1919 (2011).
struct SelfForce {
  Vec3d first{}, second{};
};
// Waits for the device.
SelfForce find_self_force(const Influence<double> &influence, Reduction<6> &scratch);

}  // namespace gale
