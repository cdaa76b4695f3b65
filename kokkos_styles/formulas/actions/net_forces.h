// How forces in mixed precision are compared with those in double.
#pragma once

#include "interface/action.h"
#include "interface/math.h"

namespace gale {

// Across a pair's cutoff a force may jump, and rounding may put the pair on either side. Such an
// atom shows in the `bend`: the second difference of its force over a tiny dilation.
constexpr double edge_dilation = 1e-6;
GALE_INLINE bool is_at_an_edge(double error_sq, double bend_sq) { return 4 * bend_sq > error_sq; }

// Takes the present forces and torques through one stage of the comparison.
struct CompareForces : Action {
  static constexpr const char *label = "gale::compare_forces";
  static constexpr Columns writes = column::f | column::torque;
  enum Stage : std::uint8_t { keep, begin_bend, end_bend, leave_error };
  Stage stage;
  int vectors;       // for each atom in the two arrays: its force, and perhaps its torque
  Vec3d *reference;  // what `keep` has found
  Vec3d *bend;       // null while edges are not known

  GALE_INLINE void operator()(const AtomView &atoms, int i, double * /*share*/) const {
    for (int k = 0; k < vectors; ++k) {
      const std::int64_t slot = std::int64_t{i} * vectors + k;
      Vec3d &value = k == 0 ? atoms.f[i] : atoms.torque[i];
      if (stage == keep) {
        reference[slot] = value;
        continue;
      }
      const Vec3d change = value - reference[slot];
      if (stage == leave_error) {
        const bool excused =
            bend != nullptr && is_at_an_edge(dot(change, change), dot(bend[slot], bend[slot]));
        value = excused ? Vec3d{} : change;
      } else {
        bend[slot] = stage == end_bend ? bend[slot] + change : change;
      }
    }
  }
};

// Which atoms go by their own forces. Each member is a union of group bits.
struct FreeAtoms {
  int moved;       // by an integrator
  Vec3<int> held;  // along each axis, where a fix overwrites the force

  GALE_INLINE Vec3<bool> axes(int mask) const {
    const bool moves = (mask & moved) != 0;
    return {moves && (mask & held.x) == 0, moves && (mask & held.y) == 0,
            moves && (mask & held.z) == 0};
  }
};

// The squares of what moves the free atoms, and the total force on those that no integrator moves.
template <bool largest>
struct NetForces : Action {
  static constexpr const char *label = largest ? "gale::largest_net_forces" : "gale::net_forces";
  static constexpr bool maxima = largest;
  enum Result : std::uint8_t { force_sq, torque_sq, count, unmoved };
  static constexpr int sums = largest ? count : unmoved + 3;
  FreeAtoms free;

  GALE_INLINE void operator()(const AtomView &atoms, int i, double *share) const {
    if constexpr (!largest) {
      if ((atoms.mask[i] & free.moved) == 0) put(share + unmoved, atoms.f[i]);
    }
    const Vec3<bool> axes = free.axes(atoms.mask[i]);
    if (!(axes != Vec3<bool>{})) return;
    const Vec3d f{axes.x ? atoms.f[i].x : 0, axes.y ? atoms.f[i].y : 0, axes.z ? atoms.f[i].z : 0};
    const Vec3d torque = atoms.torque != nullptr ? atoms.torque[i] : Vec3d{};
    share[force_sq] = smaller(dot(f, f), HUGE_VAL);  // also for NaN
    share[torque_sq] = smaller(dot(torque, torque), HUGE_VAL);
    if constexpr (!largest) share[count] = 1;
  }
};

using SumOfNetForces = NetForces<false>;
using LargestNetForces = NetForces<true>;

}  // namespace gale
