// The host's side of the pair style's term, and the sub-styles that the host computes.
#pragma once

#include <vector>

#include "resident/pair_parts.h"
#include "resident/terms.h"

namespace gale {

class ResidentPairTerm : public ResidentTerm {
 public:
  explicit ResidentPairTerm(LAMMPS_NS::LAMMPS *lmp);

  const PairParts &parts() const { return parts_; }

  TermSpec spec(bool with_topology) override;
  void publish(const std::vector<Totals> &totals) override;
  std::int64_t fetch_tallies(Dynamics &dynamics, int eflag, int vflag) override;

  Request begin_evaluation(int eflag, int vflag);
  void report(Alarms alarms);

  // Clears the pair style's tallies, and adds the forces and tallies of the host's sub-styles.
  void begin_on_host(int eflag, int vflag);
  // What has been tallied into the pair style since is added to the device's totals.
  void keep_host_share();

 private:
  LAMMPS_NS::LAMMPS *lmp_;
  PairParts parts_;
  std::vector<Request::Weights> weights_;  // of the last evaluation
  Totals host_share_;
  bool keeps_energies_ = false;  // of each sub-style, by atom
};

}  // namespace gale
