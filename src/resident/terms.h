// The parts of the force field, as a resident run holds them.
#pragma once

#include <memory>
#include <vector>

#include "force.h"
#include "interface/dynamics.h"
#include "lammps.h"
#include "resident/device_style.h"
#include "team/routes.h"

namespace gale {

// The host's side of one of the engine's force terms.
class ResidentTerm {
 public:
  virtual ~ResidentTerm() = default;

  // With the present coefficients, and with the topology if that is asked for.
  virtual TermSpec spec(bool with_topology) = 0;
  // Gives the styles their energies and virials.
  virtual void publish(const std::vector<Totals> &totals) = 0;
  // Gives them their per-atom tallies, and returns the bytes that have travelled.
  virtual std::int64_t fetch_tallies(Dynamics &dynamics, int eflag, int vflag) = 0;
};

// Null unless the k-space style is computed, and on an engine.
DeviceKSpace *device_kspace_of(const LAMMPS_NS::Force &force);

class ResidentPairTerm;

// The terms of the device, the pair style first, and those that the host computes meanwhile.
class ForceField {
 public:
  ForceField(LAMMPS_NS::LAMMPS *lmp, Routes &routes);

  ResidentPairTerm &pair() const;
  bool fits_styles() const;  // false once a style has been replaced, or the pair style initialized
  void send(Dynamics &dynamics, bool with_topology);
  // Stock reads a k-space style's scale, charge sums and waves anew at every step.
  void renew_kspace(Forces &forces, std::int64_t revision);

  bool has_bonded() const { return has_bonded_; }  // on the device
  bool has_host_terms() const { return host_terms_ || has_host_pairs(); }
  bool host_has_only_pairs() const { return has_host_pairs() && !host_terms_; }
  // Adds to the forces on the host's atoms and ghosts.
  void compute_host_terms(int eflag, int vflag);

  void collect_totals(Forces &forces);
  // The device has no centroid virials, so the host evaluates the bonded terms again for these.
  bool tallies_need_ghosts(int vflag) const;
  std::int64_t fetch_tallies(Dynamics &dynamics, int eflag, int vflag);

 private:
  bool has_host_pairs() const;
  void publish();

  LAMMPS_NS::LAMMPS *lmp_;
  Routes &routes_;
  std::vector<std::int64_t> pair_signature_;
  std::vector<std::string> styles_;
  bool kspace_on_host_, host_terms_;  // the second: bonded or k-space
  bool short_lists_ = false;          // sub-styles may have lists that rely on the skin
  std::vector<bool> bonded_on_host_;  // by BondedClass
  std::vector<std::unique_ptr<ResidentTerm>> terms_;
  std::vector<std::vector<Totals>> totals_;
  bool has_bonded_ = false;
  int kspace_term_ = 0;  // 0 if the device has none
};

}  // namespace gale
