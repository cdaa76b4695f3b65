// The set-up of a run or a minimization, in stock's order. Where the steps are going to be
// resident, their engine also finds the first forces, so the atoms are loaded and listed once.
#pragma once

#include <memory>

#include "pointers.h"
#include "resident/residence.h"

namespace gale {

class SetUp : protected LAMMPS_NS::Pointers {
 public:
  // As far as that can be told ahead of a set-up.
  static bool may_be_resident(LAMMPS_NS::LAMMPS *lmp);

  // Wraps and sorts the host's atoms, and makes the plan. The host gets ghosts and lists unless the
  // device will do without them.
  explicit SetUp(LAMMPS_NS::LAMMPS *lmp);

  // If not, the stock class's setup_minimal(0) and the output have to follow.
  bool on_device() const { return on_device_; }
  // Finds the forces, sets up the fixes and computes, and writes the first output.
  std::unique_ptr<Residence> finish(int eflag, int vflag, int output_flag,
                                    SearchVectors *search = nullptr);

 private:
  void evaluate(Residence &residence, int eflag, int vflag);
  void set_up_fixes(ResidentSystem *unmoved, int eflag, int vflag);
  void fetch_pair_quantities();
  void write_output(Residence &residence, int flag);

  Instance &instance_ = instance_of(lmp);
  bool minimizing_, on_device_, has_ghosts_;
};

}  // namespace gale
