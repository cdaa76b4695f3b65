// The rigid bodies of one fix in a resident run: which side has them, and their work on the device.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "formulas/actions/bodies.h"
#include "resident/arrays.h"
#include "stock/bodies.h"

namespace gale {

// The host's copy is current whenever the host has all fields, and so whenever its atoms change.
class ResidentBodies {
 public:
  struct Virials {     // null if they are not tallied on this step
    double *total;     // on the host
    Tensor6 *by_atom;  // on the device
  };

  ResidentBodies(LAMMPS_NS::LAMMPS *lmp, std::unique_ptr<StockBodies> stock)
      : lmp_(lmp), stock_(std::move(stock)) {}

  StockBodies &stock() { return *stock_; }
  bool on_device() const { return on_device_; }
  void fetch();          // for code that reads the host's copy
  void leave_to_host();  // for code that changes it

  void advance(ResidentSystem &system, const BodyStep &step);
  void kick(ResidentSystem &system, KickBodies action);  // it fills in the table
  // Twice the kinetic energies of translation and rotation, after the last of these two.
  std::pair<double, double> kinetic(ResidentSystem &system);
  // Brings the atoms along, and adds half of the step's virials.
  void move_atoms(ResidentSystem &system, bool with_places, double kick, const Virials &virials);

  // It is called while stock code is shown no atoms, and so only notes the change.
  void follow_box(const Box &before, const Box &after);
  void wrap(ResidentSystem &system);
  std::vector<double> energies(ResidentSystem &system);  // the sums of BodyEnergies

 private:
  BodyAction current(ResidentSystem &system);
  void send(ResidentSystem &system);

  LAMMPS_NS::LAMMPS *lmp_;
  std::unique_ptr<StockBodies> stock_;
  BodyTable table_{};
  bool on_host_ = true, on_device_ = false;
  Revision sent_;
  DeviceArray<RigidBody> bodies_{"rigid bodies"};
  DeviceArray<BodyMember> members_{"members of rigid bodies"};
  DeviceArray<Posture> postures_{"postures in rigid bodies"};
  DeviceArray<int> roster_{"roster of rigid bodies"};
  DeviceArray<BodySlice> slices_{"slices of rigid bodies"};
  std::vector<Operation::Remap> maps_;  // that neither copy has followed yet
};

class HasBodies {
 public:
  virtual ~HasBodies() noexcept(false) {}
  virtual ResidentBodies &bodies() = 0;
};

}  // namespace gale
