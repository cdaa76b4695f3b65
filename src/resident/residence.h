// A system whose atoms live on the device, in one part for each of its users.
#pragma once

#include <memory>

#include "resident/coherence.h"
#include "resident/forces.h"
#include "resident/host_mirror.h"
#include "resident/rebuilds.h"
#include "resident/regulators.h"
#include "resident/system.h"
#include "team/routes.h"

namespace gale {

// All ranks make the same calls.
class Residence {
 public:
  // Takes over the host's atoms, which LAMMPS has just reneighbored. See Coherence::load().
  explicit Residence(LAMMPS_NS::LAMMPS *lmp, SearchVectors *search = nullptr, Fields lacking = {});
  Residence(const Residence &) = delete;
  Residence &operator=(const Residence &) = delete;

  // The same, but with the lists of LAMMPS's last rebuild under `check yes`, which it has kept
  // while a minimization or a fix's set-up moved the atoms on. Null if they are far from there.
  static std::unique_ptr<Residence> as_listed(LAMMPS_NS::LAMMPS *lmp,
                                              SearchVectors *search = nullptr);
  // At the end of a set-up on the host.
  static std::unique_ptr<Residence> set_up(LAMMPS_NS::LAMMPS *lmp, SearchVectors *search = nullptr);

  ResidentSystem &system() { return system_; }   // for fixes, computes and minimizers
  Coherence &coherence() { return coherence_; }  // for code on the host
  Rebuilds &rebuilds() { return rebuilds_; }     // these three for the run loop
  ResidentForces &forces() { return forces_; }
  Regulators &regulators() { return regulators_; }
  Caller &caller() { return caller_; }

  // What the parts share.
  HostMirror &mirror() { return mirror_; }
  Team &team() { return team_; }
  Routes &routes() { return routes_; }
  // The engines as they are. Coherence::device() first sends them the host's changes.
  Dynamics &dynamics() { return *dynamics_; }
  std::weak_ptr<Dynamics> lasting_dynamics() const { return dynamics_; }

 private:
  Residence(LAMMPS_NS::LAMMPS *lmp, SearchVectors *search, Fields lacking, const PairParts &parts);

  HostMirror mirror_;
  Team team_;
  Routes routes_;
  std::shared_ptr<Dynamics> dynamics_;
  Regulators regulators_{*this};
  Coherence coherence_;
  ResidentForces forces_;
  Rebuilds rebuilds_;
  Caller caller_;
  ResidentSystem system_;
};

}  // namespace gale
