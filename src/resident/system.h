// The atoms of a resident run, as fixes, computes and the run loop work with them.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/instance.h"
#include "interface/dynamics.h"
#include "pointers.h"
#include "resident/fields.h"
#include "resident/host_mirror.h"
#include "resident/pair_term.h"
#include "team/routes.h"

namespace gale {

// Each field is current on the host, on the device, or on both. All work for the device first sends
// up what the host has changed. All ranks make the same calls.
class ResidentSystem : protected LAMMPS_NS::Pointers {
 public:
  // Takes over the host's atoms, which LAMMPS has just reneighbored.
  explicit ResidentSystem(LAMMPS_NS::LAMMPS *lmp, SearchVectors *search = nullptr);

  // The same, but with the lists of LAMMPS's last rebuild under `check yes`, which it has kept
  // while a minimization or a fix's set-up moved the atoms on. Null if they are far from there.
  static std::unique_ptr<ResidentSystem> as_listed(LAMMPS_NS::LAMMPS *lmp,
                                                   SearchVectors *search = nullptr);
  // At the end of a set-up.
  static std::unique_ptr<ResidentSystem> set_up(LAMMPS_NS::LAMMPS *lmp,
                                                SearchVectors *search = nullptr);

  // Null where styles have to run their stock code: offloaded, between runs, or in a host visit.
  static ResidentSystem *of(const Instance &instance) {
    ResidentSystem *system = instance.resident;
    return system != nullptr && !system->runs_stock_code ? system : nullptr;
  }

  // For fixes and computes.

  void push(const Operation &operation);
  template <class A>
  void apply(Key key, const Selection &selection, const A &action) {
    apply(key, selection, A::label, &action, A::writes);
  }
  // Of the last action with this key, over all atoms; empty if there has been none. Waits for the
  // device.
  std::vector<double> sums(Key key);
  template <class A>
  std::vector<double> measure(Key key, const Selection &selection, const A &action) {
    apply(key, selection, action);
    return sums(key);
  }
  // This rank's part of such sums, for stock code that is going to add those of all ranks.
  std::vector<double> share(std::vector<double> sums) const;
  // Twice the kinetic energy, in units of mass and velocity: xx, yy, zz, xy, xz, yz.
  std::array<double, 6> kinetic(int group_bit, bool translation, bool rotation);

  // Device memory, as Actions::array() gives it. A rank that drives no engine has none, and moves
  // nothing.
  double *array(Key key, std::size_t size);
  // The same, holding `values`. They are sent again only when revision() has changed.
  const double *constant_array(Key key, const double *values, std::size_t size);
  void upload(double *device, const double *host, std::size_t size);
  void download(const double *device, double *host, std::size_t size);
  // The same four for `width` numbers an atom. The host's arrays are over this rank's atoms.
  double *atom_array(Key key, int width);
  const double *constant_atom_array(Key key, const double *values, int width);
  void upload_atoms(double *device, const double *host, int width);
  void download_atoms(const double *device, double *host, int width);
  // For tables that name atoms. After they have been dealt, apply() introduces any new partners.
  Routes &routes() { return routes_; }
  // The labels of the atoms of the engine that this rank drives, in the order of the arrays above.
  Atoms engine_labels();
  Columns columns() const { return columns_; }
  // Changes with that order, with the atoms' groups, types, masses and so on, and between runs. No
  // two systems share a value.
  std::int64_t revision();
  // The per-atom energy and virial of the pair style are on the device, on a step that tallies
  // them.
  bool has_tallies() const;

  // For code on the host.

  // `cause` is counted as having visited the host, unless it is empty.
  void fetch(Fields fields, const std::string &cause);
  // Raises the errors that the kernels of fixes have found. It comes before anything is written.
  void check_fixes();
  void settle_ranks() { fetch(field::ranks, {}); }
  void touch(Fields fields);   // the host has changed them
  void forget(Fields fields);  // the host's copies are not to be trusted
  // The host's copies stand, whatever the device has done to its own.
  void take_from_host(Fields fields);
  // Shows `code` the device's forces and positions on the host, which then has its own forces back.
  void lend_forces(const std::string &cause, const std::function<void()> &code);
  bool on_host(Fields fields) const { return (fields & columns_ & ~on_host_) == 0; }
  // Whether the host's ghosts and pair lists are those of the last rebuild, wherever the atoms are.
  bool host_has_lists() const {
    return host_has_listed_ghosts_ && (on_host_ & field::pair_lists) != 0;
  }
  // Changes whenever the lists or the ghosts of either side are remade.
  std::int64_t listings() const { return listings_; }
  // The host has made ghosts and lists of some atoms only, and has lost the others' positions.
  void note_partial_listing();
  HostMirror &mirror() { return mirror_; }
  Transfer &transfer();
  void note_device_wrote(Columns columns);

  bool runs_stock_code = false;
  bool inputs_are_plain = false;  // the acting fix's variables involve no atoms and no computes
  bool fix_is_acting = false;     // false while only output and its like ask for sums

  // For the run loop.

  // False once the pair style has been initialized again, or the atoms are other ones.
  bool fits_host();
  // Anything may have happened on the host since the last steps.
  void resume();
  // Leaves the host with all that can be read of the atoms, and with its ghosts if asked.
  void come_home(bool with_ghosts);

  // Neighbor::decide, for the device's atoms. If it has to ask the device, it calls `meanwhile`.
  bool rebuild_due(const std::function<void()> &meanwhile);
  bool has_strayed(double distance);  // whether an atom is that far from where it was listed
  // Does nothing, and returns false, where only the host can: for lost atoms and some boxes.
  bool rebuild_on_device();
  // Whether the engines' atoms have mingled so far that the next rebuild should deal them anew.
  bool migration_due() const;
  // Whether the next forces are the first since such a rebuild.
  bool just_rebuilt() const { return just_rebuilt_; }
  // Takes over the host's atoms anew, after LAMMPS has reneighbored them.
  void load();
  void keep_forces();

  ForceField &force_field() { return *forces_; }
  // Keeps the device busy meanwhile. Only a rebuild may come before the same compute_forces().
  void start_forces(int eflag, int vflag);
  void compute_forces(int eflag, int vflag);
  void try_forces();  // the device's terms alone, and with no alarms
  // Adds to the forces on the host's atoms and ghosts.
  void compute_host_terms(int eflag, int vflag);
  void add_host_forces();
  // Gives the styles their energies and virials. It waits, so it is best called after a sum.
  void collect_totals();

 private:
  ResidentSystem(LAMMPS_NS::LAMMPS *lmp, SearchVectors *search, const PairParts &parts);
  void apply(Key key, const Selection &selection, const char *label, const void *action,
             Columns writes);
  Dynamics &device();
  void send_changes();
  void list();  // after a survey
  double allowed_displacement() const;
  void fetch_columns(
      Fields fields, const std::function<void()> &meanwhile = [] {});
  void list_ghosts(bool with_pair_lists);
  void lock_pages();
  void report_alarms();
  void renew_revision();
  void weigh_guests();
  void count_bytes_of(Columns columns);
  template <class Values>
  Values with_totals(Values values);

  Instance &instance_;
  HostMirror mirror_;
  Team team_;
  Routes routes_;
  std::shared_ptr<Dynamics> dynamics_;
  std::optional<ForceField> forces_;

  Columns columns_ = 0;
  Fields on_host_ = field::everything, on_device_ = field::everything;
  std::int64_t revision_ = 0;
  std::map<Key, std::int64_t> sent_at_;  // the revision of each constant array
  int whole_transfers_ = 0;

  ListRules rules_;
  Box listed_box_{};
  bool host_has_listed_ghosts_ = true;  // those of the device's last rebuild, wherever they are now
  std::int64_t listings_ = 0, listing_computed_ = 0;
  bool must_rebuild_ = false, topology_stale_ = false, just_rebuilt_ = false;

  struct Mingling {  // since the last load
    std::int64_t first_guests = 0, rebuilds = 0, evaluations = 0;
    double excess = 0;  // the guests beyond those, times the evaluations that they were there for
  } mingling_;

  int eflag_ = 0, vflag_ = 0;  // of the last evaluation
  bool totals_due_ = false;
};

}  // namespace gale
