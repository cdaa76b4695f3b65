// The box as a coordinate of a minimization, with the enthalpy and the strains of fix box/relax.
#pragma once

#include "formulas/descent.h"

namespace gale {

// Returns the work done against the load, and sets the force on each freedom.
GALE_INLINE double relax(const BoxRelaxation &rule, const Triangular &edges, const Tensor6 &virial,
                         double *force) {
  const double per_volume = 1 / volume_of(edges);
  const auto pressure = [&](int k) {
    const double tail = k < 3 ? rule.tail_virial * per_volume : 0;
    return (virial.value[k] + tail) * per_volume;
  };
  const Vec3d own{pressure(0), pressure(1), pressure(2)};
  const Vec3d weights = rule.coupled.as<double>();
  const double common = dot(own, weights) / larger(dot(weights, weights), 1.0);
  const auto excess = [&](int axis) {
    return (rule.coupled[axis] ? common : own[axis]) - rule.pressure;
  };

  const Vec3d first = rule.first_lengths;
  if (rule.freedoms == 1) {
    const double scale = edges.xx / first.x;
    force[0] = excess(0) * 3 * scale * scale * rule.first_volume;
    return rule.pressure * (scale * scale * scale - 1) * rule.first_volume;
  }
  const Vec3d scale{rule.drives[0] ? edges.xx / first.x : 1,
                    rule.drives[1] ? edges.yy / first.y : 1,
                    rule.drives[2] ? edges.zz / first.z : 1};
  const Vec3d faces{scale.y * scale.z, scale.x * scale.z, scale.x * scale.y};
  const Vec3d lengths{edges.xx, edges.yy, edges.zz};
  const Vec3d pull = componentwise(rule.stress, lengths);
  for (int k = 0; k < 3; ++k)
    force[k] = rule.drives[k] ? excess(k) * faces[k] * rule.first_volume - pull[k] * first[k] : 0;
  // The tilts have LAMMPS's weights, which change the path and not the minimum.
  const Vec3d weight{faces.z * first.x * first.y * first.y, faces.z * first.x * first.y * first.x,
                     faces.y * first.x * first.z * first.x};
  for (int k = 3; k < rule.freedoms; ++k)
    force[k] = rule.drives[k] ? pressure(8 - k) * weight[k - 3] : 0;
  return rule.pressure * (scale.x * faces.x - 1) * rule.first_volume + dot(pull, lengths) / 2;
}

GALE_INLINE Box strained(const BoxRelaxation &rule, const Box &start, const double *direction,
                         double step) {
  const auto strain = [&](int k) {
    return rule.drives[k] ? step * direction[rule.freedoms == 1 ? 0 : k] : 0;
  };
  const Triangular &h = rule.reference;
  const Vec3d growth{strain(0) * h.xx / start.edges.xx, strain(1) * h.yy / start.edges.yy,
                     strain(2) * h.zz / start.edges.zz};
  Box box = start;
  box.lo += componentwise(start.lo - rule.fixed_point, growth);
  box.hi += componentwise(start.hi - rule.fixed_point, growth);
  const Vec3d lengths = box.hi - box.lo;
  const auto tilt = [&](int k, double before, double carried, double unit) {
    return rule.drives[k] ? before + strain(k) * unit : rule.carries[k - 3] ? carried : before;
  };
  box.edges = {lengths.x,
               lengths.y,
               lengths.z,
               tilt(3, start.edges.yz, lengths.z * h.yz / h.zz, rule.first_lengths.y),
               tilt(4, start.edges.xz, lengths.z * h.xz / h.zz, rule.first_lengths.x),
               tilt(5, start.edges.xy, lengths.y * h.xy / h.yy, rule.first_lengths.x)};
  return box;
}

}  // namespace gale
