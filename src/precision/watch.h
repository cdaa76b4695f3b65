// Chooses the arithmetic of a run, by measuring mixed precision against double on its own atoms.
//
// What fails in plain mixed precision may pass once the bonded terms take double, and then the
// special and the closest pairs.
// Otherwise all of it does, until a later measurement passes. The steps of the measurements depend
// on nothing but the motion, so output changes no bit.
#pragma once

#include <string>
#include <vector>

#include "pointers.h"
#include "precision/probes.h"

namespace gale {

class PrecisionWatch : protected LAMMPS_NS::Pointers {
 public:
  explicit PrecisionWatch(LAMMPS_NS::LAMMPS *lmp) : Pointers(lmp) {}

  // The instance's own.
  static PrecisionWatch &of(LAMMPS_NS::LAMMPS *lmp);

  // At a set-up, and before steps that have had none. By default, only `dynamics` on a GPU is
  // mixed.
  void begin_run(bool dynamics, bool resident, bool set_up);
  bool is_due() const;
  // Sets the instance's arithmetic. Collective.
  void measure(Probe &probe, bool at_set_up);
  // Before each evaluation of a resident system's forces. Collective.
  void follow(Residence &residence);

  bool looks_now() const { return is_due() || seeks_strays(); }  // in that call

  // What the last measurement was judged by.
  const NetLoads &loads() const { return loads_; }

  // For the log: what is to be said of the present arithmetic, and of each change in the steps.
  std::string remark() const;
  std::vector<std::string> take_changes() { return std::exchange(changes_, {}); }
  std::string record() const;  // for `gale info`

 private:
  struct Finding {
    int rung;
    double error;
    std::string fault;  // why double is needed, or nothing
    NetLoads loads, errors{};
  };

  std::string obstacle(bool resident) const;
  bool seeks_strays() const;
  void watch_strays(Residence &residence);
  Finding examine(Probe &probe);
  bool clears_failure(const Finding &passed) const;
  Arithmetic arithmetic_of(int rung) const;
  void adopt(const Finding &finding, const Probe &probe, bool at_set_up);

  Instance &instance_ = instance_of(lmp);
  std::array<LAMMPS_NS::bigint, 4>
      subject_{};  // the pair style, and the numbers of atoms and bonds
  bool wanted_ = false, barred_ = false, needs_edges_ = false;
  int rung_ = 0;
  std::string fault_;
  NetLoads loads_;
  std::optional<Finding> failure_;                // the last, until mixed precision is in use again
  std::optional<LAMMPS_NS::bigint> measured_at_;  // since the set-up
  LAMMPS_NS::bigint set_up_at_ = 0, age_ = 0;     // the steps that the subject has been watched for
  std::vector<std::string> changes_;
  int measurements_ = 0;
  double last_error_ = 0, worst_passed_ = 0;
};

}  // namespace gale
