// Velocity Verlet on LAMMPS's own arrays. It sets the pace of an offloaded run, and stock's loops
// go through a pointer for each atom and turn one ellipsoid at a time.
#pragma once

#include "lammps.h"

namespace gale {

// Whether a GALE pair style finds the forces, for atoms that move_on_host() knows.
bool suits_host_motion(LAMMPS_NS::LAMMPS *lmp);

// One kick or two, and then a drift unless that is zero, in the units of Operation::dt.
struct HostMotion {
  double kick;
  bool twice;
  double drift;
};

void move_on_host(LAMMPS_NS::LAMMPS *lmp, int group_bit, bool spin, const HostMotion &by);

// An integrator that can give a step's last kick together with the next one's first, which saves a
// pass over memory and changes no bit.
class JoinsKicks {
 public:
  virtual ~JoinsKicks() noexcept(false) {}
  bool owes_kick = false;  // set in place of calling final_integrate()
};

}  // namespace gale
