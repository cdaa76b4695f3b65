// A minimization whose decisions the device takes, as a regulator (regulator.h).
#pragma once

#include <cstdint>

#include "interface/system.h"

namespace gale {

// Fix box/relax. Arrays of six are in the order of the box matrix.
struct BoxRelaxation {
  int freedoms;  // 0 for none; 1 for all lengths together; or 3, or 6 with the tilts
  int group_bit;
  bool drives[6], carries[3];  // the second for tilts that scale with the lengths
  Vec3<bool> coupled;
  double pressure;  // as an energy over a volume
  Vec3d stress;     // besides that, in an orthogonal box: Parrinello and Rahman's sigma
  double largest_strain;
  Vec3d fixed_point, first_lengths;
  double first_volume;
  Triangular reference;
  double tail_virial;  // times the volume
};

// Of min_style fire and quickmin.
struct DampingRules {
  bool is_quickmin, corrects_bias, steps_back;
  bool splits_kick, kicks_last;  // or else all of the kick comes before the drift
  int delay, most_halts;
  std::int64_t first_reset;  // the step from which a halt shortens the time step
  double kick_unit;
  double first_alpha, alpha_decay;
  double dt_growth, dt_decay, shortest_dt, longest_dt;
};

struct Damping {
  double dt, alpha;
  std::int64_t step, last_halt;
  int halts_in_a_row;
  bool at_rest;
};

// What may limit a step, by its largest component among the atoms.
struct Extreme {
  enum Kind : std::uint8_t { none, direction, velocity, acceleration, force } kind;
  double beta;  // the direction is the force plus this part of the last one
};

struct DescentRules {
  bool is_damped, conjugates, fits_parabola;
  double longest_move;
  double energy_tolerance, force_tolerance;
  std::int64_t most_evaluations, freedoms;
  double share;        // of the energy that counts: 1, or one over the atoms
  double tail_energy;  // times the volume
  BoxRelaxation box;
  DampingRules damping;
};

struct Descent {
  enum Phase : std::uint8_t { fresh, trying, refining, retreating, over };
  // LAMMPS's reasons, and then two errors.
  enum Reason : std::uint8_t {
    none,
    evaluations_spent,
    energy_settled,
    forces_vanished,
    not_downhill,
    no_step_left,
    no_curvature,
    always_uphill,
    not_finite,
    box_inverted
  };
  struct Point {
    double step, energy, slope;  // the slope is positive downhill
  };

  DescentRules rules;
  Phase phase;
  Reason reason;           // once it is over or retreating
  bool has_ended, begins;  // an iteration, with the last decision
  std::int64_t iterations, evaluations;
  double energy;
  Point origin, last, trial;  // of the present search
  double longest_step, force_sq;
  Box start;
  double box_force[6], box_direction[6], box_last_force[6];
  Damping damping;
};

}  // namespace gale
