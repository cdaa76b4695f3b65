#include "pair/driver.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <utility>

#include "atom.h"
#include "base/backends.h"
#include "base/cores.h"
#include "base/messages.h"
#include "base/summary.h"
#include "comm.h"
#include "compat/hybrid_view.h"
#include "compat/pair_lists.h"
#include "compat/stock_names.h"
#include "compat/thread_count.h"
#include "force.h"
#include "host/data.h"
#include "modify.h"
#include "neighbor.h"
#include "plan/plan.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// For code that reads the pair style's list and has made no request of its own.
bool must_keep_list(LAMMPS *lmp) {
  const auto counts_pairs = [](const Fix *fix) {
    const auto *twin = dynamic_cast<const DeviceFix *>(fix);
    return twin == nullptr ||
           std::count(twin->definition().begin(), twin->definition().end(), "neigh") > 0;
  };
  const auto balancers = lmp->modify->get_fix_by_style("^balance");
  return settings_of(lmp).keep_lists ||
         std::any_of(balancers.begin(), balancers.end(), counts_pairs);
}

}  // namespace

PairDriver::PairDriver(LAMMPS *lmp, Pair &pair, GalePair &style)
    : Pointers(lmp),
      pair_(pair),
      style_(style),
      tallies_virial_(pair.no_virial_fdotr_compute != 0),
      messenger_{lmp, &pair} {
  // A full list puts no force on ghosts. A hybrid reads this flag as soon as it has made the style.
  pair.no_virial_fdotr_compute = 1;
}

PairDriver *PairDriver::of(Pair *pair) {
  auto *style = dynamic_cast<GalePair *>(pair);
  return style != nullptr ? &style->driver() : nullptr;
}

void PairDriver::choose(int requests_before) {
  static std::atomic<std::int64_t> last_serial{0};
  serial_ = ++last_serial;
  placement_ = place(lmp, style_);
  asked_precision_ = settings_of(lmp).precision;
  differenced_ = !differencing_styles(lmp).empty();
  if (update->whichflag != 0) dynamics_ = false;
  precision_checked_ = false;
  coefficients_stale_ = true;
  if (offload_) offload_->forget_list();

  pair_.no_virial_fdotr_compute = on_engine() || tallies_virial_ ? 1 : 0;
  const std::vector<Pair *> parts = HybridView::styles_of(force->pair);
  force->pair->no_virial_fdotr_compute =
      static_cast<int>(std::any_of(parts.begin(), parts.end(), [](const Pair *part) {
        return part->no_virial_fdotr_compute != 0;
      }));
  if (!on_engine()) offload_.reset();
  const bool parks = offloads() && !must_keep_list(lmp);
  if (parks) offer_to_park(lmp, requests_before);
  // LAMMPS will make the list anew, and a balancer must not count it until it has been built.
  if (std::exchange(parked_, parks) && !parks) neighbor->ago = -1;
}

// People take differences of runs of no steps.
void PairDriver::set_up() {
  dynamics_ = update->whichflag == 1 && update->nsteps > 0;
  announced_ = clash_noted_ = false;
  if (on_engine()) forget_stencils(lmp);
  check_precision();
  make_plan();
  instance_of(lmp).traffic = {};
  // The first forces may yet change the precision.
  announces_next_ = offloads() && pair_.compute_flag != 0;
  if (!announces_next_) announce();
}

void PairDriver::resume() {
  if (update->whichflag == 1) dynamics_ = true;
  coefficients_stale_ = true;
  const std::string before = unfit_for_mixed_;
  check_precision();
  if (unfit_for_mixed_.empty()) unfit_for_mixed_ = before;
  make_plan();
}

bool PairDriver::offloads() const {
  return on_engine() && (comm->nprocs == 1 || !style_.traits().offloads_on_one_rank);
}

void PairDriver::make_plan() {
  std::shared_ptr<const StepPlan> &plan = instance_of(lmp).plan;
  plan = gale::make_plan(lmp);
  if (!on_engine() || offloads() || plan->resident()) return;
  placement_ = {Device::stock,
                "on several MPI ranks it has to be resident, but " + plan->obstacles[0].reason};
  plan = gale::make_plan(lmp);
}

// The twelfth power of a length has to fit a float, which rules out SI units among others.
void PairDriver::check_precision() {
  precision_checked_ = true;
  unfit_for_mixed_.clear();
  if (!on_engine() || asked_precision_ == Precision::all_double) return;
  const double cutoff = force->pair->cutforce;
  if (style_.traits().all_pairs && too_wide_for_mixed(lmp)) {
    unfit_for_mixed_ = "the atoms lie too far apart for mixed precision";
  } else if (cutoff < 0.1 || cutoff > 200) {
    unfit_for_mixed_ = "mixed precision takes a cutoff from 0.1 to 200";
  } else {
    unfit_for_mixed_ = style_.beyond_float(HybridView::pairs_of(force->pair, &pair_, atom->ntypes));
  }
  if (own_precision() != Precision::mixed) return;
  // It would throw an atom of average mass across the cutoff in one step.
  clash_force_ = typical_mass(lmp) * cutoff / (update->dt * update->dt * force->ftm2v);
}

std::vector<PairDriver *> PairDriver::with_siblings() const {
  std::vector<PairDriver *> drivers;
  for (Pair *part : HybridView::styles_of(force->pair)) {
    PairDriver *driver = of(part);
    if (driver != nullptr && driver->on_engine() && part->compute_flag != 0) {
      drivers.push_back(driver);
    }
  }
  return drivers;
}

const PairDriver *PairDriver::unfit_sibling() const {
  if (force->pair == &pair_) return nullptr;
  for (const PairDriver *driver : with_siblings()) {
    if (!driver->unfit_for_mixed_.empty()) return driver;
  }
  return nullptr;
}

// The sub-styles of a hybrid share their sites.
Precision PairDriver::precision() const {
  return unfit_sibling() != nullptr ? Precision::all_double : own_precision();
}

Precision PairDriver::own_precision() const {
  if (!on_engine() || !unfit_for_mixed_.empty()) return Precision::all_double;
  if (asked_precision_) return *asked_precision_;
  const bool plain = dynamics_ && update->whichflag == 1 && !differenced_;
  return device() == Device::cuda && plain ? Precision::mixed : Precision::all_double;
}

std::string PairDriver::name() const { return stock_name(HybridView::keyword_of(*force, &pair_)); }

void PairDriver::announce() {
  announced_ = true;
  Instance &instance = instance_of(lmp);
  if (!instance.plan || update->whichflag == 0) make_plan();
  const StepPlan &plan = *instance.plan;
  const bool visited = !on_engine() && plan.resident();  // beside sub-styles of the device
  std::string reasons = on_engine() || visited ? "" : placement_.reason;
  for (const Obstacle &obstacle : plan.obstacles) {
    if (on_engine()) reasons += (reasons.empty() ? "" : "; ") + obstacle.reason;
  }
  if (comm->me != 0) return;
  utils::logmesg(lmp, "GALE: {} on {}, {}, {}\n", name(), name_of(device()), name_of(precision()),
                 reasons.empty() ? "resident" : "offload: " + reasons);
  if (visited) utils::logmesg(lmp, "  on the host: {}\n", placement_.reason);
  if (!placement_.fault.empty()) {
    note(lmp, fmt::format("pair_style {} runs LAMMPS's own code: {}", name(), placement_.fault));
  }
  if (!on_engine()) return;
  if (plan.resident() && comm->nprocs > 1) {
    utils::logmesg(lmp, "  {} ranks on {} engine{}\n", comm->nprocs, plan.engines,
                   plan.engines > 1 ? "s" : "");
  }
  if (!style_.remark().empty()) utils::logmesg(lmp, "  {}\n", style_.remark());
  if (device() == Device::host && !placement_.reason.empty()) {
    utils::logmesg(lmp, "  not on a GPU: {}\n", placement_.reason);
  }
  if (!unfit_for_mixed_.empty()) {
    utils::logmesg(lmp, "  in double: {}\n", unfit_for_mixed_);
  } else if (precision() != own_precision()) {
    utils::logmesg(lmp, "  in double: so is the sub-style {}\n", unfit_sibling()->name());
  }
  if (!style_.torque_caveat().empty()) note(lmp, style_.torque_caveat());
  const std::vector<Pair *> parts = HybridView::styles_of(force->pair);
  if (*std::find_if(parts.rbegin(), parts.rend(), device_pair_of) != &pair_) return;
  for (const std::string &text : plan.notes) note(lmp, text);
}

// The last sub-style's first forces may change the precision of them all.
void PairDriver::announce_with_siblings() {
  const std::vector<PairDriver *> drivers = with_siblings();
  if (drivers.empty() || drivers.back() != this) return;
  for (PairDriver *driver : drivers) {
    if (std::exchange(driver->announces_next_, false)) driver->announce();
  }
}

// `run ... pre no` has no set-up, and a line in the middle of the thermo table would trip parsers.
void PairDriver::end_run() {
  if (!announced_) announce();
  announced_ = false;
  Instance &instance = instance_of(lmp);
  const Traffic traffic = std::exchange(instance.traffic, {});
  if (traffic.steps() > 0 && instance.wants_summary)
    log_summary(lmp, traffic, instance.plan->engines);
}

Backend &PairDriver::module() const {
  Backend &chosen = backend(device());
  chosen.set_debug(settings_of(lmp).debug);
  chosen.set_threads(threads_of_this_rank(lmp));
  if (device() == Device::host) chosen.open(0);
  return chosen;
}

PairSpec PairDriver::spec() {
  return {atom->ntypes,
          style_.coefficients(HybridView::pairs_of(force->pair, &pair_, atom->ntypes))};
}

ListRules PairDriver::list_rules() const {
  const int types = atom->ntypes;
  const TypePairs pairs = HybridView::pairs_of(force->pair, &pair_, types);
  ListRules rules;
  rules.types = types;
  // Where atoms may outrun the skin, a sub-style keeps all the pairs that it has in stock.
  const bool as_stock = force->pair != &pair_ && !skin_is_watched(lmp);
  const Reach reach = as_stock ? reach_of_list(lmp, pair_) : Reach{};
  rules.cutoff = pairs.table([&](int i, int j) {
    const auto with_skin = [&](const Pair &style) {
      return style.cutsq[i][j] > 0 ? std::sqrt(style.cutsq[i][j]) + neighbor->skin : 0.0;
    };
    const double own = with_skin(pair_);
    if (!as_stock || own == 0) return own;
    const double listed = reach.common > 0 ? reach.common : with_skin(*force->pair);
    return std::max(own, std::min(listed, reach.trimmed));
  });
  rules.has_type.resize(types + 1);
  for (int i = 1; i <= types; ++i) {
    for (int j = 1; j <= types; ++j) {
      if (pairs(i, j)) rules.has_type[i] = 1;
    }
  }
  add_neighbor_settings(lmp, rules);
  if (style_.traits().keeps_specials) rules.special.fill(ListRules::Special::mark);
  rules.all_pairs = style_.traits().all_pairs;
  // Only a long formula repays the slower search.
  if (style_.traits().charged || style_.traits().oriented)
    rules.outer_shell = 0.75 * neighbor->skin;
  return rules;
}

Request PairDriver::begin_evaluation(int eflag, int vflag) {
  ++evaluations_;
  Request request;
  request.tally = eflag != 0 || vflag != 0;
  request.per_atom = (eflag & ENERGY_ATOM) != 0 || (vflag & (VIRIAL_ATOM | VIRIAL_CENTROID)) != 0;
  request.clash_force = clash_force_;
  // A hybrid swaps these before each call.
  std::copy_n(force->special_lj, 4, request.special_lj.begin());
  std::copy_n(force->special_coul, 4, request.special_coulomb.begin());
  return request;
}

void PairDriver::evaluated_by(std::weak_ptr<Dynamics> dynamics) {
  resident_ = std::move(dynamics);
  offload_.reset();
}

void PairDriver::start(int eflag, int vflag) {
  style_.begin_tally(eflag, vflag);
  if (!precision_checked_) check_precision();
  guarded(lmp, [&] {
    const auto &plan = instance_of(lmp).plan;
    Backend &chosen = backend_for_own_atoms(lmp, module(), !plan || !plan->resident());
    if (!offload_ || !offload_->runs_on(chosen, precision())) {
      spare_memory_ = chosen.keep_spare_memory();
      offload_.emplace(lmp, chosen, precision(), messenger_);
      coefficients_stale_ = true;
    }
    if (std::exchange(coefficients_stale_, false)) offload_->set_potential(spec());
    offload_->start(
        style_.traits(), [this] { return list_rules(); }, begin_evaluation(eflag, vflag));
  });
  resident_.reset();
  running_ = true;
}

bool PairDriver::clashes(const Alarms &alarms) const {
  return on_any_rank(world, alarms.clash || alarms.overflow);
}

void PairDriver::compute(int eflag, int vflag) {
  const bool deferred = std::exchange(deferred_, false);
  start(eflag, vflag);
  if (update->setupflag != 0 && precision() == Precision::mixed &&
      clashes(guarded(lmp, [&] { return offload_->finish(); }).alarms)) {
    unfit_for_mixed_ = "some atoms overlap too far for mixed precision";
    start(eflag, vflag);
  }
  if (announces_next_) announce_with_siblings();
  if (!deferred) join();
}

void PairDriver::join(bool overwrite) {
  if (!std::exchange(running_, false)) return;
  const Results results = guarded(lmp, [&] { return offload_->finish(); });
  const int owned = atom->nlocal;
  const auto add = [&](Vec3d *to, const Vec3d *from) {
    if (from == nullptr) return;
    const int threads = update->setupflag != 0 ? threads_for_atoms(lmp) : 1;
    if (overwrite) return copy_in_pieces(threads, from, owned, to);
    in_pieces(threads, owned, [=](int, int first, int end) {
      std::transform(from + first, from + end, to + first, to + first, std::plus<>());
    });
  };
  add(rows(atom->f), results.force);
  add(rows(atom->torque), results.torque);
  report(results.alarms);

  // Some bonded styles, dihedral charmm among them, may have added to these tallies meanwhile.
  add_tallies(pair_, owned, results.energy, results.virial);
  if (pair_.evflag != 0) publish(results.totals + tallied_by(pair_));
}

void PairDriver::publish(const Totals &totals) {
  pair_.eng_vdwl = totals.energy[van_der_waals] + totals.energy[nonpolar];
  pair_.eng_coul = totals.energy[coulomb] + totals.energy[polar];
  std::copy(totals.virial.begin(), totals.virial.end(), pair_.virial);
  if (pair_.nextra == 2) {
    pair_.pvector[0] = totals.energy[polar];
    pair_.pvector[1] = totals.energy[nonpolar];
  }
  if (totals.beyond_table) style_.warn_beyond_table();
}

void PairDriver::report(const Alarms &alarms) {
  raise_errors(lmp, alarms);
  if (alarms.inside_table) {
    error->one(FLERR, "Pair distance < table inner cutoff by step {}", update->ntimestep);
  }
  if (alarms.overflow) {
    error->one(
        FLERR,
        "A force is beyond the range of mixed precision by step {} - simulation unstable. If "
        "atoms are meant to overlap that far, use 'gale precision double'",
        update->ntimestep);
  }
  if (alarms.clash && !std::exchange(clash_noted_, true)) {
    error->warning(FLERR,
                   "Atoms have overlapped by step {} so far that mixed precision may exceed its "
                   "error limit; 'gale precision double' does not",
                   update->ntimestep);
  }
}

std::vector<double> PairDriver::quantity(PairQuantity which) {
  return guarded(lmp, [&] {
    if (const auto dynamics = resident_.lock()) {
      return dynamics->forces().quantity(which, HybridView::index_in(force->pair, &pair_));
    }
    return offload_ ? offload_->quantity(which) : std::vector<double>{};
  });
}

}  // namespace gale
