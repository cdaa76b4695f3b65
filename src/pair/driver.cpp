#include "pair/driver.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "atom.h"
#include "base/backends.h"
#include "base/catalog.h"
#include "base/cores.h"
#include "base/scoped.h"
#include "comm.h"
#include "force.h"
#include "modify.h"
#include "neighbor.h"
#include "plan/plan.h"
#include "stock/data.h"
#include "stock/hybrid_view.h"
#include "stock/names.h"
#include "stock/pair_lists.h"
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
      instance_(instance_of(lmp)),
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

std::vector<PairDriver *> PairDriver::all_of(Pair *whole) {
  std::vector<PairDriver *> drivers;
  for (Pair *part : HybridView::styles_of(whole)) {
    if (PairDriver *driver = of(part)) drivers.push_back(driver);
  }
  return drivers;
}

void PairDriver::choose(int requests_before) {
  serial_ = new_serial();
  placement_ =
      wanted_ ? place(lmp, style_)
              : Placement{Device::stock, "the suffix gale was not in force at pair_style; use " +
                                             name() + "/gale"};
  instance_.arithmetic = {};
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

void PairDriver::set_up() {
  clash_noted_ = false;
  if (on_engine()) forget_stencils(lmp);
  if (all_of(force->pair).back() == this) Catalog::all().set_up_run(lmp);
}

void PairDriver::end_run() {
  if (all_of(force->pair).back() == this) Catalog::all().end_run(lmp);
}

bool PairDriver::offloads() const {
  return on_engine() && (comm->nprocs == 1 || !style_.traits().offloads_on_one_rank);
}

std::string PairDriver::name() const { return stock_name(HybridView::keyword_of(*force, &pair_)); }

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
  rules.in_trios =
      style_.traits().charged && !style_.traits().many_body && style_.traits().reads == 0;
  return rules;
}

Request PairDriver::begin_evaluation(int eflag, int vflag) {
  ++evaluations_;
  offloaded_last_ = false;
  Request request = request_for(lmp, eflag, vflag);
  request.reads = style_.traits().reads;
  request.bath = style_.bath();
  return request;
}

void PairDriver::evaluated_by(const std::weak_ptr<Dynamics> &dynamics) {
  resident_ = dynamics;
  offloaded_last_ = false;
  spare_memory_ = module().keep_spare_memory();
  offload_.reset();
}

void PairDriver::start(int eflag, int vflag) {
  style_.begin_tally(eflag, vflag);
  // A fix has changed the coefficients since they were measured, as fix adapt does.
  const bool unmeasured =
      update->setupflag != 0 && instance_.force_field_changed && !instance_.arithmetic.trial;
  const Scoped<Arithmetic> safe(instance_.arithmetic,
                                unmeasured ? Arithmetic{} : instance_.offloaded_arithmetic());
  guarded(lmp, [&] {
    const auto &plan = instance_.plan;
    Backend &chosen = backend_for_own_atoms(lmp, module(), !plan || !plan->resident());
    if (!offload_ || !offload_->runs_on(chosen)) {
      spare_memory_ = chosen.keep_spare_memory();
      offload_.emplace(lmp, chosen, messenger_);
      coefficients_stale_ = true;
    }
    if (std::exchange(coefficients_stale_, false)) offload_->set_potential(spec());
    offload_->start(
        style_.traits(), [this] { return list_rules(); }, begin_evaluation(eflag, vflag));
  });
  offloaded_last_ = running_ = true;
}

void PairDriver::compute(int eflag, int vflag) {
  const bool deferred = std::exchange(deferred_, false);
  start(eflag, vflag);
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
  if (!instance_.arithmetic.trial) report(results.alarms);

  // Some bonded styles, dihedral charmm among them, may have added to these tallies meanwhile.
  add_tallies(pair_, owned, results.energy, results.virial);
  if (pair_.evflag == 0) return;
  // What was not asked for stays, since finite differences evaluate again within a step.
  give(results.totals + tallied_by(pair_), pair_.eflag_global != 0, pair_.vflag_global != 0);
}

void PairDriver::give(const Totals &totals, bool energies, bool virial) {
  if (virial) give_virial(pair_, totals);
  if (energies) give_energies(pair_, totals);
  if (energies && pair_.nextra == 2) {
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
  if (alarms.colloids_overlap)
    error->one(FLERR, "Overlapping particles in pair colloid by step {}", update->ntimestep);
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
    if (const auto dynamics = offloaded_last_ ? nullptr : resident_.lock()) {
      return dynamics->forces().quantity(which, HybridView::index_in(force->pair, &pair_));
    }
    return offload_ ? offload_->quantity(which) : std::vector<double>{};
  });
}

}  // namespace gale
