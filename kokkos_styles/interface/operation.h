// What integrators do at every step. These are queued and fused into one kernel, whose registers
// each further kind would cost; anything else is an action (see action.h).
#pragma once

#include <cstdint>

#include "interface/langevin.h"

namespace gale {

// One thing done to each atom of a group.
struct Operation {
  enum Kind : std::uint8_t {
    kick,
    drift,
    scale,
    remap,
    langevin,
    // Those `as_found` go by the last regulator (see regulator.h).
    scale_as_found,
    remap_as_found,
    // The rest are the minimizers'. A line search begins where the atom is, and steers along its
    // force plus a part of the last direction.
    steer,
    return_to_start,
    move_along,
    search_as_found,
    damp,
    damp_as_found,
    kick_as_found,  // the closing one of a damped move
  };

  struct Scale {
    Triangular velocity;
    double angmom;
  };
  struct Remap {  // x becomes matrix (x - from) + to
    Triangular matrix;
    Vec3d from, to;
  };
  struct Langevin {
    LangevinBath bath;
    // Each force is less this share of the sums that the last action has fed.
    double share_of_sums;
    const double *sums;      // the engine sets this
    const double *coupling;  // by type, on the device
    Vec3d *tally;            // gets each force, in the host's order; may be null
  };

  struct SearchMove {
    bool steers, moves;
    int mapped_bit;  // the group that follows the box, or 0
    double beta, step;
    Remap mapping;
  };

  // A halt, which takes back the motion of a time. Then a kick, a turn of the velocity toward the
  // force, a drift and another kick.
  struct DampedMove {
    bool halts, advances, from_rest;
    double back;
    double first_kick, keep, toward_force;
    double limit;  // on each component of the turned velocity
    double drift, second_kick;
    double closing_kick;  // with the forces that follow
  };

  struct Found {
    int which;             // among the scalings or the mappings
    const Scale *scaling;  // the engine sets these
    const Remap *mapping;
    const SearchMove *search;
    const DampedMove *damping;
  };

  Kind kind;
  bool spin;  // whether it also acts on the rotation of ellipsoids
  int group_bit;
  union {
    Remap mapping;  // the largest, so that all bytes start at zero
    double dt;      // of a kick, in units of velocity times mass over force; of a drift, time
    double part;    // of a search's direction
    Scale scaling;
    DampedMove damping;
    Langevin thermostat;
    Found found;
  };
};

// Twice the kinetic energy of a group, as a tensor.
struct KineticSum {
  int group_bit;
  bool translation, rotation;
  // Lets the result be scaled along with the velocities, in place of a new sum. That rounds
  // differently, so it is not for a sum that depends on when output is written.
  bool remember;

  bool is_of_same(const KineticSum &other) const {
    return group_bit == other.group_bit && translation == other.translation &&
           rotation == other.rotation;
  }
};

}  // namespace gale
