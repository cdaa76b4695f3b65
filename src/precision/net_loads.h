// The net forces and torques that move things, or that a user reads: those on free atoms, those on
// rigid bodies, and the totals on atoms that are held. Errors are judged against these, and never
// against the pair forces that cancel in them.
#pragma once

#include <string>
#include <vector>

#include "formulas/actions/net_forces.h"
#include "lammps.h"
#include "resident/residence.h"

namespace gale {

constexpr double mixed_limit = 2e-4;

struct NetLoads {
  struct Spread {
    double rms = 0, largest = 0;
    int id = 0;  // of the atom with the largest, if that is known
  };
  Spread force, torque, body_force, body_torque;
  std::vector<double> totals;

  double typical_force() const { return std::max(force.rms, body_force.rms); }
  void raise_to(const NetLoads &other);
};

struct Deviation {
  double error = 0;  // relative
  int atom_id = 0;
  const char *of = "";  // what it is relative to
};

// The worst of the `errors`, each relative to its kind of load.
Deviation force_deviation(const NetLoads &errors, const NetLoads &loads);
Deviation torque_deviation(const NetLoads &errors, const NetLoads &loads);
Deviation deviation(const NetLoads &errors, const NetLoads &loads);  // the worse of the two

// What the fixes make of the atoms' forces. All calls are collective.
class Movers {
 public:
  explicit Movers(LAMMPS_NS::LAMMPS *lmp);

  // From whatever the forces and torques of that side hold.
  NetLoads on_host() const;
  NetLoads on_device(Residence &residence, Key key) const;

 private:
  void add_total(NetLoads &loads, const std::vector<double> &sums) const;

  LAMMPS_NS::LAMMPS *lmp_;
  FreeAtoms free_{};
  std::vector<Selection> held_;
  std::vector<LAMMPS_NS::Fix *> rigid_;
};

}  // namespace gale
