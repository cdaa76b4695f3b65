// Thermostats, barostats and minimizers whose few numbers live on the device, so that no step waits
// for them.
//
// A fix queues regulations among its operations. One thread works them off, and leaves scalings and
// mappings for the operations that follow. The host gets the numbers only when it asks.
#pragma once

#include <cstdint>

#include "interface/action.h"
#include "interface/descent.h"
#include "interface/operation.h"
#include "interface/system.h"

namespace gale {

// A Nose-Hoover chain.
struct Chain {
  static constexpr int longest = 10;

  double position[longest], velocity[longest], acceleration[longest];
};

// What a fix keeps from step to step. Arrays of six are in the order of the box matrix.
struct RegulatorState {
  Chain of_atoms, of_box;
  double temperature;  // as the chain has followed it
  double steps;        // of the run, which its target follows
  double strain[6], strain_rate[6];
  double dilution;  // the part of the atoms' friction that Martyna, Tobias and Klein add
  double energy;    // that a rescaling has taken
  Descent descent;
};

// What the regulations have found.
struct Findings {
  // Twice the kinetic energy, in the units of energy: its trace, and then the tensor.
  struct Kinetic {
    double value[7];
  };

  Kinetic measured, kinetic;  // as at the last measure, and as scaled since
  Tensor6 virial;
  double target;  // of the last rescaling that acted
  double frozen;  // not 0 once a rescaling has met a temperature of 0

  double factors[2];             // of a thermostat, by Regulation::Outcome
  Operation::Scale scalings[3];  // by Regulation::Outcome
  Operation::Remap mappings[2];  // the two halves of the box's step
  Operation::SearchMove search;
  Operation::DampedMove damping;
  Box box;
  double allowed_displacement;
};

struct Regulator {
  RegulatorState state;
  Findings found;
};

struct Regulation {
  enum Kind : std::uint8_t {
    measure,
    cool_atoms,
    cool_box,
    push_box,
    relax_box,
    move_box,
    rescale,
    descend  // by the last action's sums; of a Move it has the boxes, the skin and whether it
             // drives
  };
  enum Outcome : std::uint8_t { closing, opening, stretch };

  struct Measure {
    KineticSum sum;
    double energy_unit, per_degree;  // from mass and velocity to energy, and on to temperature
    bool ends_step;                  // the forces are new, and the chain takes the temperature
    bool with_virial;                // and with the tensor of the kinetic energy
    bool by_action;                  // the last one has taken the trace, in place of `sum`
    bool may_fuse;                   // with the forces, on any step of the run
  };
  // Half a step of a chain. Energies are twice the kinetic ones. For the atoms, they and the
  // masses are given for one degree of the target, so that a ramp leaves the rule the same.
  struct Cool {
    int length, loops;
    double dt, drag;            // of a loop
    double first_target, ramp;  // a step
    double thermal_energy, wanted_energy;
    double first_mass, per_first_mass, mass, per_mass;
    double box_mass[6];  // 0 where the box is not driven
  };
  // Half a step of the strain rates. Loads are pressures times the volume. To relax the box sets
  // the
  // rates in its place, for a move of one unit of time.
  struct Push {
    double dt, drag;
    double per_mass[6];  // 0 where the box is not driven
    double load[6];
    double per_freedom;  // for the terms of Martyna, Tobias and Klein, or 0
    double energy_per_degree;
    double per_coupled;  // one over the number of these:
    Vec3<bool> coupled;
    bool isotropic;
  };
  // A whole step of the box, in two halves.
  struct Move {
    Box box, listed;
    Vec3d fixed_point;
    double dt, skin;             // of a half
    bool drives[6], carries[3];  // the second for tilts that scale with the lengths
  };
  struct Rescale {
    enum Rule : std::uint8_t { berendsen, window, csvr } rule;
    double target, heat_capacity, freedom;
    double strength;       // the share of the difference that goes
    double width;          // of the window
    double noise, spread;  // of csvr: a normal deviate, and the sum of the squares of the others
  };

  Kind kind;
  Outcome outcome;  // where a scaling goes
  void *owner;      // of the regulator
  union {
    Move move;
    Measure measuring;
    Cool cooling;
    Push push;
    Rescale rescaling;
  };
};

}  // namespace gale
