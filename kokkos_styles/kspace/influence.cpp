#include "kspace/influence.h"

namespace gale {
namespace {

double transform(double turns, int order) {
  return turns == 0 ? 1 : std::pow(std::sin(M_PI * turns) / (M_PI * turns), order);
}

// By Poisson's formula, the sum of U^2 over all aliases is a cosine series whose coefficients are
// the spline of twice the order, at whole numbers.
double aliased_power(double turns, int order) {
  std::vector<double> spline{1};  // at 1, 2, ...
  for (int degree = 2; degree < 2 * order; ++degree) {
    spline.push_back(0);
    for (int k = degree - 1; k >= 0; --k) {
      spline[k] = ((k + 1) * spline[k] + (k > 0 ? (degree - k) * spline[k - 1] : 0)) / degree;
    }
  }
  double sum = 0;
  for (int k = 0; k < 2 * order - 1; ++k) {
    sum += spline[k] * std::cos(2 * M_PI * turns * (k + 1 - order));
  }
  return sum;
}

struct SelfForceShare {
  Influence<double> influence;

  GALE_INLINE void operator()(int mode, Sums<double, 6> &share) const {
    const Vec3<int> n = influence.mesh.points;
    const Vec3<int> index{mode % n.x, mode / n.x % n.y, mode / n.x / n.y};
    const double gain = influence(index).gain;
    const double *x = influence.along(0, index).overlap;
    const double *y = influence.along(1, index).overlap;
    const double *z = influence.along(2, index).overlap;
    GALE_UNROLL
    for (int h = 1; h <= 2; ++h) {
      share.set(3 * (h - 1),
                Vec3d{x[h] * y[0] * z[0], x[0] * y[h] * z[0], x[0] * y[0] * z[h]} * (h * gain));
    }
  }
};

}  // namespace

std::vector<AxisMode> axis_modes(const MeshSpec &mesh) {
  std::vector<AxisMode> modes;
  for (const int points : {mesh.points.x, mesh.points.y, mesh.points.z}) {
    for (int index = 0; index < points; ++index) {
      const double turns = 1.0 * signed_mode(index, points) / points;
      const auto u = [&](int alias) { return transform(turns + alias, mesh.order); };
      const double window = std::pow(u(0) / aliased_power(turns, mesh.order), 2);
      AxisMode mode{window, static_cast<float>(window), {}};
      for (int alias = -2; alias <= 2; ++alias) {  // as many as LAMMPS takes
        for (int h = 0; h < 3; ++h) mode.overlap[h] += u(alias) * u(alias + h);
      }
      modes.push_back(mode);
    }
  }
  return modes;
}

SelfForce find_self_force(const Influence<double> &influence, Reduction<6> &scratch) {
  const Vec3<int> n = influence.mesh.points;
  reduce("gale::pppm_self_force", n.x * n.y * n.z, scratch, SelfForceShare{influence});
  const std::array<double, 6> sums = scratch.read();
  return {Vec3d{sums[0], sums[1], sums[2]} * (2 * M_PI),
          Vec3d{sums[3], sums[4], sums[5]} * (2 * M_PI)};
}

}  // namespace gale
