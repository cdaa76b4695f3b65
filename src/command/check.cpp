#include "command/check.h"

#include <utility>

#include "atom.h"
#include "base/backends.h"
#include "base/scoped.h"
#include "comm.h"
#include "command/comparison.h"
#include "command/repeats.h"
#include "command/snapshot.h"
#include "domain.h"
#include "error.h"
#include "force.h"
#include "pair/driver.h"
#include "pair/tables/tabulation.h"
#include "precision/watch.h"
#include "stock/names.h"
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
      reneighbor_host(lmp);
      choose_arithmetic();
      for (PairDriver *driver : PairDriver::all_of(force->pair)) check_style(*driver);
      check_kspace();
      if (has_device_pair(lmp)) check_repeats();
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
    instance_of(lmp).arithmetic = {};
    found_.restore();
  }

  // Initializes as for dynamics, with ghosts and lists for the atoms in their present order.
  void prepare(const Settings &settings) {
    settings_of(lmp) = settings;
    update->whichflag = 0;
    lmp->init();
    rebuild_host_ghosts(lmp);
    update->whichflag = 1;
    if (force->kspace != nullptr) force->kspace->setup();
  }

  void prepare_as_asked() {
    prepare(asked_);
    instance_of(lmp).arithmetic = arithmetic_;
  }

  // As the set-up of a run would.
  void choose_arithmetic() {
    prepare(asked_);
    HostProbe probe(lmp);
    PrecisionWatch watch(lmp);
    watch.begin_run(/*dynamics=*/true, /*resident=*/true, /*set_up=*/true);
    if (watch.is_due()) watch.measure(probe, /*at_set_up=*/true);
    arithmetic_ = instance_of(lmp).arithmetic;
    if (const std::string remark = watch.remark(); !remark.empty()) notes_ += "  " + remark + "\n";
    probe.evaluate({});
    loads_ = arithmetic_.mixed() ? watch.loads() : probe.loads();
  }

  Samples sample(PairDriver &driver) {
    return {take_sample(lmp, driver.pair(), 1), take_sample(lmp, driver.pair(), dilation)};
  }

  Samples reference(PairDriver &driver, Device device) {
    Settings settings = asked_;
    settings.device = device;
    prepare(settings);
    // Stock's Coulomb table is coarser than the limit.
    const Scoped<int> no_table(driver.pair().ncoultablebits, 0);
    Samples found = sample(driver);
    const Sample nudged = take_sample(lmp, driver.pair(), dilation + 1e-15);
    loads_.raise_to(floor_by_rounding(lmp, found[1], nudged, limit_of(false)));
    return found;
  }

  void check_style(PairDriver &driver) {
    prepare_as_asked();
    if (!driver.offloads()) return note_stock_code(driver.name());
    const std::string title = fmt::format("{} ({}, {})", driver.name(), name_of(driver.device()),
                                          name_of(arithmetic_.precision));
    const PairTraits traits = driver.style().traits();
    const Scoped<bool> comparable(instance_of(lmp).without_noise, true);

    const Samples tested = sample(driver);
    const Samples trusted = reference(driver, traits.has_stock ? Device::stock : Device::host);
    loads_.raise_to(
        floor_by_terms(lmp, trusted[0], in_double(traits.tabulated) / limit_of(traits.tabulated)));
    for (const Quantity quantity : {forces, torques, energies, virials}) {
      if (quantity == torques && !traits.oriented && (traits.reads & column::dipole) == 0) continue;
      const std::string caveat = quantity == torques    ? driver.style().torque_caveat()
                                 : quantity == energies ? driver.style().energy_caveat()
                                                        : "";
      const bool departs = !caveat.empty();
      if (departs) notes_ += fmt::format("  {}: {}\n", driver.name(), caveat);
      add_row(title, quantity, traits.has_stock && !departs ? "stock" : "host, double",
              compare(lmp, quantity, tested, departs ? reference(driver, Device::host) : trusted,
                      loads_),
              limit_of(traits.tabulated));
    }
  }

  void check_repeats() {
    Snapshot start(lmp);
    const int differing = count_differing_runs(lmp, steps_, repeats_, [&] {
      start.restore();
      prepare_as_asked();
    });
    table_ += line("all", "bits", fmt::format("{} x {} steps", repeats_, steps_), differing, 0, "-",
                   verdict(differing == 0));
  }

  void check_kspace() {
    if (dynamic_cast<DeviceKSpace *>(force->kspace) == nullptr) return;
    prepare_as_asked();
    const std::string name = stock_name(force->kspace_style);
    DeviceKSpace *style = device_kspace_of(*force);
    if (style == nullptr || !style->offloads()) return note_stock_code(name);
    const std::string title = fmt::format("{} ({})", name, name_of(arithmetic_.precision));
    const Sample tested = take_sample(lmp, *force->kspace);
    Settings settings = asked_;
    settings.device = Device::stock;
    prepare(settings);
    const Sample trusted = take_sample(lmp, *force->kspace);
    loads_.raise_to(floor_by_terms(lmp, trusted, in_double(false) / limit_of(false)));
    for (const Quantity quantity : {forces, torques, energies, virials}) {
      if (quantity == torques && force->kspace->dipoleflag == 0) continue;
      add_row(title, quantity, "stock",
              compare(lmp, quantity, {tested, tested}, {trusted, trusted}, loads_),
              limit_of(false));
    }
  }

  void note_stock_code(const std::string &style) {
    notes_ +=
        fmt::format("  {} runs LAMMPS's own code here, so there is nothing to compare\n", style);
  }

  static double in_double(bool tabulated) { return tabulated ? tabulation_limit : 1e-10; }
  double limit_of(bool tabulated) const {
    return arithmetic_.mixed() ? mixed_limit : in_double(tabulated);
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

  static constexpr double dilation = 1 + 1e-5;

  int steps_, repeats_;
  Settings asked_;
  Snapshot found_;
  Arithmetic arithmetic_;
  NetLoads loads_;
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
  const bool has_own = !PairDriver::all_of(lmp->force->pair).empty() ||
                       dynamic_cast<DeviceKSpace *>(lmp->force->kspace) != nullptr;
  if (lmp->domain->box_exist == 0 || !has_own) {
    error.all(FLERR,
              "'gale check' needs a box with atoms and a GALE pair style; is '-sf gale' set?");
  }
  lmp->init();  // some styles make their per-atom arrays only now
  Check(lmp, steps, repeats).run();
}

}  // namespace gale
