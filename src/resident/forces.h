// The evaluations of a resident system's forces, and their energies, virials and alarms.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/instance.h"
#include "pointers.h"
#include "resident/pair_term.h"
#include "stock/data.h"

namespace gale {

class Residence;

class ResidentForces : protected LAMMPS_NS::Pointers {
 public:
  ResidentForces(LAMMPS_NS::LAMMPS *lmp, Residence &residence)
      : Pointers(lmp), residence_(residence) {}

  ForceField &field() { return *field_; }

  // Keeps the device busy meanwhile. Only a rebuild may come before the same compute().
  void start(int eflag, int vflag, const Sequel &sequel);
  void compute(int eflag, int vflag, const Sequel &sequel = {});
  void try_out(Arithmetic arithmetic);  // an evaluation that is no step's, and raises no alarm
  // Adds to the forces on the host's atoms and ghosts.
  void compute_host_terms(int eflag, int vflag);
  // Gives the styles their energies and virials. It waits, so it is best called after a sum.
  void collect_totals();
  // For a late Caller, which may read them until the next compute().
  void keep_results(std::vector<KineticSum> sums);
  std::array<double, 6> kept_kinetic(const KineticSum &sum);
  void await_virial_of(DeviceFix &fix);
  void report_alarms();

  // Whether the device has per-atom energies or virials of the last evaluation.
  bool has_tallies() const { return tallies_by_atom(eflag_, vflag_); }

  // For the other parts.
  void follow_styles();  // at a load
  void note_lost_tallies() { eflag_ = vflag_ = 0; }
  bool tallies_need_ghosts() { return field().tallies_need_ghosts(vflag_); }
  void fetch_tallies();

 private:
  Request request_of(int eflag, int vflag);
  void note_queued(const Sequel &sequel);

  Residence &residence_;
  Instance &instance_ = instance_of(lmp);
  std::optional<ForceField> field_;
  int eflag_ = 0, vflag_ = 0;  // of the last evaluation
  bool totals_due_ = false;
  std::vector<KineticSum> kept_sums_;
  std::vector<DeviceFix *> virials_due_;
  std::int64_t host_listing_ = 0;  // of the host's last evaluation
};

}  // namespace gale
