// run_style verlet/gale: steps on the device when it can, and on the host when it cannot.
#pragma once

#include <memory>

#include "fix.h"
#include "fix/host_motion.h"
#include "run/resident_loop.h"
#include "verlet.h"

namespace gale {

class VerletGale : public LAMMPS_NS::Verlet, public ResidentLoop {
 public:
  using Verlet::Verlet;

  static void register_style(LAMMPS_NS::LAMMPS *lmp);
  // Replaces the default run style, which exists before any plugin is loaded.
  static void take_over(LAMMPS_NS::LAMMPS *lmp);
  static bool is_internal(const LAMMPS_NS::Fix *fix);

  bool is_observed() const override;
  void init() override;
  void setup(int flag) override;
  void setup_minimal(int flag) override;
  void run(int steps) override;
  void force_clear() override;

 private:
  template <class Step>
  void repeat(int steps, const Step &step);
  void run_offloaded(int steps);
  void step_with_pair_alone(PairDriver &driver, Leaping *leaping);
  void run_resident(int steps);
  void step_resident();
  void end_step();
  std::vector<LAMMPS_NS::Fix *> fixes_with(int hooks) const;
  Leaping *sole_integrator() const;
  bool is_due(LAMMPS_NS::Fix *fix) const;

  std::unique_ptr<ResidentSystem> system_;
  bool just_loaded_ = false;
  PairDriver *overlapped_ = nullptr;  // while an offloaded run overlaps it with host work

  // Fixed for the length of a run.
  std::vector<LAMMPS_NS::Fix *> end_of_step_;
  bool thermo_needs_atoms_ = true, needs_ghosts_ = true;
};

}  // namespace gale
