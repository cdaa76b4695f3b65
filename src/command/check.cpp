#include "command/check.h"

#include <cstring>
#include <utility>

#include "atom.h"
#include "base/backends.h"
#include "comm.h"
#include "command/comparison.h"
#include "command/snapshot.h"
#include "compat/hybrid_view.h"
#include "compat/stock_names.h"
#include "domain.h"
#include "error.h"
#include "force.h"
#include "pair/driver.h"
#include "pair/tabulation.h"
#include "plan/obstacles.h"
#include "resident/operations.h"
#include "resident/system.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class Check : protected Pointers {
 public:
  Check(LAMMPS *lmp, int steps, int repeats)
      : Pointers(lmp), steps_(steps), repeats_(repeats), asked_(settings_of(lmp)), found_(lmp) {}

  void run() {
    try {
      lmp->init();
      reneighbor_host(lmp);
      for (Pair *pair : HybridView::styles_of(force->pair)) {
        if (PairDriver *driver = PairDriver::of(pair)) check_style(*driver);
      }
      check_kspace();
    } catch (...) {
      put_back();
      throw;
    }
    put_back();
    if (comm->me != 0) return;
    utils::logmesg(lmp, "GALE check of {} atoms\n{}{}{}GALE check: {}\n", atom->natoms,
                   line("style", "quantity", "against", "error", "limit", "worst atom", "verdict"),
                   table_, notes_, passed_ ? "PASS" : "FAIL");
    if (!passed_) error->warning(FLERR, "gale check failed; do not trust this system to GALE");
  }

 private:
  template <class... Cells>
  static std::string line(const Cells &...cells) {
    return fmt::format("  {:<32} {:<9} {:<14} {:>9} {:>7} {:>10}  {}\n", cells...);
  }

  void put_back() {
    update->whichflag = 0;
    update->first_update = 0;  // the lists are gone, so even `run ... pre no` has to set up
    settings_of(lmp) = asked_;
    found_.restore();
  }

  // Initializes as for dynamics, with ghosts and lists for the atoms in their present order.
  void prepare(const Settings &settings) {
    settings_of(lmp) = settings;
    update->whichflag = 0;
    lmp->init();
    rebuild_host_ghosts(lmp);
    update->whichflag = 1;
    for (Pair *pair : HybridView::styles_of(force->pair)) {
      if (PairDriver *driver = PairDriver::of(pair)) driver->expect_dynamics(true);
    }
  }

  std::array<Sample, 2> sample(PairDriver &driver) {
    return {take_sample(lmp, driver.pair(), 1), take_sample(lmp, driver.pair(), 1 + 1e-5)};
  }

  std::array<Sample, 2> reference(PairDriver &driver, Device device) {
    Settings settings = asked_;
    settings.device = device;
    settings.precision = Precision::all_double;
    prepare(settings);
    // Stock's Coulomb table is coarser than the limit.
    const int table_bits = std::exchange(driver.pair().ncoultablebits, 0);
    std::array<Sample, 2> result = sample(driver);
    driver.pair().ncoultablebits = table_bits;
    return result;
  }

  void check_style(PairDriver &driver) {
    prepare(asked_);
    if (!driver.offloads()) return note_stock_code(driver.name());
    const std::string title = fmt::format("{} ({}, {})", driver.name(), name_of(driver.device()),
                                          name_of(driver.precision()));
    const Precision precision = driver.precision();
    const PairTraits traits = driver.style().traits();
    const std::string caveat = driver.style().torque_caveat();

    Snapshot start(lmp);
    const auto tested = sample(driver);
    const auto trusted = reference(driver, traits.has_stock ? Device::stock : Device::host);
    for (const Quantity quantity : {forces, torques, energies, virials}) {
      if (quantity == torques && !traits.oriented) continue;
      const bool departs = quantity == torques && !caveat.empty();
      const Deviation worst =
          compare(lmp, quantity, tested, departs ? reference(driver, Device::host) : trusted);
      if (departs) notes_ += fmt::format("  {}: {}\n", driver.name(), caveat);
      add_row(title, quantity, traits.has_stock && !departs ? "stock" : "host, double", worst,
              limit_of(precision, traits.tabulated));
    }

    const int differing = count_differing_runs(driver, start);
    table_ += line(title, "bits", fmt::format("{} x {} steps", repeats_, steps_), differing, 0, "-",
                   verdict(differing == 0));
    start.restore();
  }

  void check_kspace() {
    if (dynamic_cast<DeviceKSpace *>(force->kspace) == nullptr) return;
    prepare(asked_);
    const std::string name = stock_name(force->kspace_style);
    DeviceKSpace *style = device_kspace_of(*force);
    if (style == nullptr || !style->offloads()) return note_stock_code(name);
    const Precision precision = style->precision();
    const std::string title = fmt::format("{} ({})", name, name_of(precision));
    const Sample tested = take_sample(lmp, *force->kspace);
    Settings settings = asked_;
    settings.device = Device::stock;
    prepare(settings);
    const Sample trusted = take_sample(lmp, *force->kspace);
    for (const Quantity quantity : {forces, energies, virials}) {
      add_row(title, quantity, "stock",
              compare(lmp, quantity, {tested, tested}, {trusted, trusted}),
              limit_of(precision, false));
    }
  }

  void note_stock_code(const std::string &style) {
    notes_ +=
        fmt::format("  {} runs LAMMPS's own code here, so there is nothing to compare\n", style);
  }

  static double limit_of(Precision precision, bool tabulated) {
    if (precision == Precision::mixed) return 2e-4;
    return tabulated ? tabulation_limit : 1e-10;
  }

  void add_row(const std::string &title, Quantity quantity, const char *against,
               const Deviation &worst, double limit) {
    table_ += line(title, quantity_names[quantity], against, fmt::format("{:.1e}", worst.error),
                   fmt::format("{:.0e}", limit), worst.atom_id, verdict(worst.error <= limit));
  }

  const char *verdict(bool good) {
    passed_ = passed_ && good;
    return good ? "pass" : "FAIL";
  }

  // The runs leave the user's fixes out, since their state, streams and files could not be put
  // back.
  int count_differing_runs(PairDriver &driver, Snapshot &start) {
    std::vector<Vec3d> first;
    int differing = 0;
    for (int repeat = 0; repeat < repeats_; ++repeat) {
      start.restore();
      prepare(asked_);
      // No step has given the variables of hybrid/scaled their values.
      if (obstacles_in_system(lmp).empty() && HybridView::scale_variables(force->pair).empty()) {
        guarded(lmp, [&] { run_resident(); });
      } else {
        run_offloaded(driver.pair());
      }
      std::vector<Vec3d> end;
      for (double **array :
           {atom->x, atom->v, atom->f, atom->torque_flag != 0 ? atom->torque : nullptr}) {
        if (array != nullptr) end.insert(end.end(), rows(array), rows(array) + atom->nlocal);
      }
      if (repeat == 0) first = end;
      const bool differs =
          end.size() != first.size() ||
          (!end.empty() && std::memcmp(first.data(), end.data(), end.size() * sizeof(Vec3d)) != 0);
      if (on_any_rank(world, differs)) ++differing;
    }
    return differing;
  }

  void run_resident() {
    ResidentSystem system(lmp);
    for (int step = 1; step <= steps_; ++step) {
      system.compute_forces(0, 0);
      system.push(advance(Operation::kick, all_atoms, true, update->dt * force->ftm2v));
      system.push(advance(Operation::drift, all_atoms, true, update->dt));
      if (step % 5 == 0 && !system.rebuild_on_device()) break;
    }
    system.come_home(/*with_ghosts=*/false);
  }

  // No atom changes its rank. The list is rebuilt at each step, since `ago` stays zero.
  void run_offloaded(Pair &pair) {
    const double kick = update->dt * force->ftm2v;
    for (int step = 0; step < steps_; ++step) {
      std::fill_n(rows(atom->f), atom->nlocal, Vec3d{});
      if (atom->torque_flag != 0) std::fill_n(rows(atom->torque), atom->nlocal, Vec3d{});
      pair.compute(0, 0);
      for (int i = 0; i < atom->nlocal; ++i) {
        const double mass = atom->rmass != nullptr ? atom->rmass[i] : atom->mass[atom->type[i]];
        rows(atom->v)[i] += rows(atom->f)[i] * (kick / mass);
        rows(atom->x)[i] += rows(atom->v)[i] * update->dt;
      }
      comm->forward_comm();
    }
  }

  int steps_, repeats_;
  Settings asked_;
  Snapshot found_;
  std::string table_, notes_;
  bool passed_ = true;
};

}  // namespace

void check(LAMMPS *lmp, const std::vector<std::string> &words) {
  Error &error = *lmp->error;
  int steps = 20;
  int repeats = 3;
  for (std::size_t k = 0; k < words.size(); k += 2) {
    if ((words[k] != "steps" && words[k] != "repeat") || k + 1 == words.size()) {
      error.all(FLERR, "'gale check' takes 'steps N' and 'repeat M', but found '{}'", words[k]);
    }
    (words[k] == "steps" ? steps : repeats) = utils::inumeric(FLERR, words[k + 1], false, lmp);
  }
  if (steps < 1 || repeats < 2)
    error.all(FLERR, "'gale check' needs at least 1 step and 2 repeats");
  if (lmp->update->whichflag != 0) error.all(FLERR, "'gale check' cannot be used during a run");
  const std::vector<Pair *> styles = HybridView::styles_of(lmp->force->pair);
  const bool has_own = std::any_of(styles.begin(), styles.end(), PairDriver::of) ||
                       dynamic_cast<DeviceKSpace *>(lmp->force->kspace) != nullptr;
  if (lmp->domain->box_exist == 0 || !has_own) {
    error.all(FLERR,
              "'gale check' needs a box with atoms and a GALE pair style; is '-sf gale' set?");
  }
  Check(lmp, steps, repeats).run();
}

}  // namespace gale
