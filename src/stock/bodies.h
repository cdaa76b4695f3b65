// The bodies of fix rigid and of fix rigid/small, which keep them in different ways.
#pragma once

#include <memory>
#include <vector>

#include "formulas/bodies.h"

namespace LAMMPS_NS {
class FixRigid;
class FixRigidSmall;
}  // namespace LAMMPS_NS

namespace gale {

struct Membership {
  std::vector<BodyMember> members;  // for each owned atom, with the ID of its body
  std::vector<Posture> postures;    // empty if all members are points
};

class StockBodies {
 public:
  virtual ~StockBodies() = default;

  virtual int &count() = 0;                // of this rank's bodies, as the fix's own member
  virtual bool on_every_rank() const = 0;  // or else each body is on one
  virtual int id_of(int k) const = 0;
  virtual RigidBody read(int k) const = 0;
  virtual void write(int k, const RigidBody &body) = 0;  // what a step can change
  virtual int id_at(int atom) const = 0;                 // of its body, or -1
  virtual Membership membership() const = 0;
  // Shows each atom its body, whichever rank has that. Collective.
  virtual void relink() {}
  // Fills the array from which the stock code takes the forces of `langevin`.
  virtual void bathe(const LangevinBath &bath) = 0;
  virtual void clear_bath() = 0;
};

std::unique_ptr<StockBodies> bodies_of(LAMMPS_NS::FixRigid &fix);
std::unique_ptr<StockBodies> bodies_of(LAMMPS_NS::FixRigidSmall &fix);

}  // namespace gale
