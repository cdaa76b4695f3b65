#include "precision/watch.h"

#include "atom.h"
#include "base/backends.h"
#include "force.h"
#include "neighbor.h"
#include "pair/driver.h"
#include "plan/obstacles.h"
#include "stock/data.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// The worst atom's error differs from step to step, so a measurement has to leave some room.
constexpr double most_measured = 0.75 * mixed_limit;
constexpr double far_below = mixed_limit / 8;
// Forces that are this far below float's error are little but double's own, as on a lattice. No
// rung helps there, and to try one takes the memory of a second list. Torques do not tell, since
// those of round particles are rounding alone.
constexpr double hopeless = 1e5;
// What takes double, besides all that does on the rungs below.
enum Rung : std::uint8_t { plain_mixed, bonded_terms, special_pairs };
// In cutoffs: the close pairs that take double on each rung from that of the special ones on.
constexpr std::array exact_reaches{0.0, 0.3, 0.55, 0.8};
// Between looks at how far the atoms are from where they were listed.
constexpr int unwatched_steps = 32;

// A shell that starts on its core has no force to show what float will do to it a step later.
bool has_shells(LAMMPS *lmp) {
  if (lmp->force->bond == nullptr || lmp->atom->q == nullptr) return false;
  const Vec3d *x = rows(lmp->atom->x);
  const double close = 0.03 * lmp->force->pair->cutforce;
  int *const *bonds = lmp->neighbor->bondlist;
  return on_any_rank(
      lmp->world, std::any_of(bonds, bonds + lmp->neighbor->nbondlist, [&](const int *bond) {
        const Vec3d d = x[bond[0]] - x[bond[1]];
        return dot(d, d) < close * close && lmp->atom->q[bond[0]] * lmp->atom->q[bond[1]] != 0;
      }));
}

bool has_pairwise_style(LAMMPS *lmp) {
  const PairParts parts(lmp);
  return std::any_of(parts.on_device.begin(), parts.on_device.end(), [](auto part) {
    return !PairDriver::of(part.pair)->style().traits().many_body;
  });
}

}  // namespace

PrecisionWatch &PrecisionWatch::of(LAMMPS *lmp) {
  std::shared_ptr<PrecisionWatch> &watch = instance_of(lmp).watch;
  if (!watch) watch = std::make_shared<PrecisionWatch>(lmp);
  return *watch;
}

// What a measurement could miss, since it shows only once certain pairs meet.
std::string PrecisionWatch::obstacle(bool resident) const {
  const PairParts parts(lmp);
  const bool all_pairs = PairDriver::of(parts.on_device[0].pair)->style().traits().all_pairs;
  // The twelfth power of a length has to fit a float, which rules out SI units among others.
  const double cutoff = force->pair->cutforce;
  if (cutoff < 0.1 || cutoff > 200) return "mixed precision takes a cutoff from 0.1 to 200";
  const bool seldom_listed =
      neighbor->build_once != 0 || std::max(neighbor->every, neighbor->delay) > unwatched_steps;
  if (!resident && !all_pairs && seldom_listed && update->nsteps > 0) {
    return fmt::format("an offloaded run in mixed precision has to check its lists every {} steps",
                       unwatched_steps);
  }
  for (const PairParts::Part &part : parts.on_device) {
    std::string reason = PairDriver::of(part.pair)->style().beyond_float();
    if (!reason.empty()) return reason;
  }
  return {};
}

void PrecisionWatch::begin_run(bool dynamics, bool resident, bool set_up) {
  const PairParts parts(lmp);
  const std::optional<Precision> asked = instance_.settings.precision;
  const bool was_active = wanted_ && !barred_;
  // The pair style decides for k-space and the bonded terms too.
  wanted_ =
      !parts.on_device.empty() && !gives_no_forces(parts.whole) &&
      (asked ? asked == Precision::mixed
             : dynamics && PairDriver::of(parts.on_device[0].pair)->device() == Device::cuda &&
                   differencing_styles(lmp).empty() && (resident || !has_monte_carlo(lmp)));
  const std::array subject{reinterpret_cast<bigint>(force->pair), atom->natoms, atom->nbonds,
                           bigint{update->whichflag}};
  if (std::exchange(subject_, subject) != subject || barred_) {
    rung_ = plain_mixed;
    age_ = 0;
    failure_.reset();
    fault_.clear();
  }
  const std::string reason = wanted_ ? obstacle(resident) : "";
  barred_ = !reason.empty();
  if (barred_) fault_ = reason;
  if (set_up || !was_active || !wanted_ || barred_) {
    instance_.arithmetic = {};
    measured_at_.reset();
    set_up_at_ = update->ntimestep;
  }
  if (!wanted_) return;
  if (set_up && rung_ < special_pairs && has_pairwise_style(lmp) && has_shells(lmp))
    rung_ = special_pairs;
  // It would throw an atom of average mass across the cutoff in one step.
  instance_.clash_force =
      typical_mass(lmp) * force->pair->cutforce / (update->dt * update->dt * force->ftm2v);
}

// A new system is measured after 10, 100 and 1,000 steps, and then every 1,000, or every 4,000 if
// it passes by far. The gaps only double while it is in double, or its coefficients change.
bool PrecisionWatch::is_due() const {
  if (!wanted_ || barred_) return false;
  if (!measured_at_ || update->ntimestep < *measured_at_) return true;
  const bool restless = instance_.force_field_changed || update->whichflag == 2;
  const bigint gap = restless || !fault_.empty()
                         ? std::clamp<bigint>(*measured_at_ - set_up_at_, 1, restless ? 100 : 1000)
                         : std::clamp<bigint>(9 * age_, 10, last_error_ < far_below ? 4000 : 1000);
  return update->ntimestep >= *measured_at_ + gap;
}

Arithmetic PrecisionWatch::arithmetic_of(int rung) const {
  Arithmetic arithmetic{Precision::mixed};
  // A minimization takes the net forces below their rounding sooner than a measurement would come.
  arithmetic.exact_bonded = rung >= bonded_terms || update->whichflag == 2;
  if (rung >= special_pairs)
    arithmetic.exact_within = exact_reaches[rung - special_pairs] * force->pair->cutforce;
  return arithmetic;
}

PrecisionWatch::Finding PrecisionWatch::examine(Probe &probe) {
  probe.evaluate({});
  probe.compare(CompareForces::keep, false);
  const NetLoads loads = probe.loads();
  Finding found{rung_, HUGE_VAL, {}, loads};
  if (loads.typical_force() == 0)
    found.fault = "there are no forces yet to measure mixed precision by";
  if (!(std::max(loads.force.largest, loads.body_force.largest) < instance_.clash_force))
    found.fault = "some atoms overlap too far for mixed precision";
  if (!found.fault.empty()) return found;

  NetLoads errors;
  bool has_edges = false;
  const auto find_edges = [&] {
    for (const auto stage : {CompareForces::begin_bend, CompareForces::end_bend}) {
      const double sign = stage == CompareForces::begin_bend ? 1 : -1;
      probe.evaluate({Precision::all_double, {}, true, 1 + sign * edge_dilation});
      probe.compare(stage, true);
    }
    has_edges = true;
  };
  const auto deviation_of = [&](int rung) {
    probe.evaluate(arithmetic_of(rung));
    probe.compare(CompareForces::leave_error, has_edges);
    errors = probe.loads();
    return deviation(errors, loads);
  };

  const int last_rung =
      bonded_terms + (has_pairwise_style(lmp) ? static_cast<int>(exact_reaches.size()) : 0);
  if (needs_edges_) find_edges();
  int first_rung = std::min(rung_, last_rung);
  if (first_rung == bonded_terms && !probe.has_bonded_terms()) first_rung = plain_mixed;
  // Stiff terms fail in a structure that has just been minimized, and pass once it is warm.
  if (first_rung == bonded_terms) {
    const double error = deviation_of(plain_mixed).error;
    if (error <= most_measured / 2) return {plain_mixed, error, {}, loads};
  }
  for (int rung = first_rung; rung <= last_rung; ++rung) {
    if (rung == bonded_terms && !probe.has_bonded_terms()) continue;
    if (rung == special_pairs && atom->molecular == Atom::ATOMIC) continue;
    Deviation worst = deviation_of(rung);
    if (worst.error > most_measured && !has_edges) {
      find_edges();
      worst = deviation_of(rung);
      needs_edges_ = worst.error <= most_measured && atom->natoms > 100000;
    }
    if (worst.error <= most_measured) return {rung, worst.error, {}, loads};
    if (worst.error > found.error) continue;
    found.error = worst.error;
    found.errors = errors;
    found.fault = fmt::format(
        "mixed precision is off by {:.1e} of {}, too near or beyond its limit of {:.0e}",
        worst.error, worst.of, mixed_limit);
    if (force_deviation(errors, loads).error > hopeless) break;
  }
  return found;
}

// One good step does not clear a system that is always near the limit. Either it passes by far, or
// its forces have outgrown the error that failed, or those that failed are gone.
bool PrecisionWatch::clears_failure(const Finding &passed) const {
  if (!failure_ || passed.error < far_below) return true;
  return failure_->loads.typical_force() > 4 * passed.loads.typical_force() ||
         deviation(failure_->errors, passed.loads).error < most_measured / 2;
}

void PrecisionWatch::measure(Probe &probe, bool at_set_up) {
  Finding found = examine(probe);
  // A lattice has no forces before it moves, so it is judged by those that are about to come.
  if (!found.fault.empty() && at_set_up && update->whichflag != 2) {
    const double ahead = 5 * update->dt;
    with_atoms_shifted(
        lmp, probe, [&](int i) { return rows(atom->v)[i] * ahead; },
        [&] {
          probe.evaluate({});
          // Some of the loads to come dwarf the present ones.
          if (deviation(probe.loads(), found.loads).error > 30) found = examine(probe);
        });
  }
  if (!found.fault.empty()) {
    failure_ = found;
  } else if (clears_failure(found)) {
    failure_.reset();
  } else {
    found.fault = fault_;
  }
  adopt(found, probe, at_set_up);
}

void PrecisionWatch::adopt(const Finding &finding, const Probe &probe, bool at_set_up) {
  const bool was_mixed = instance_.arithmetic.mixed();
  const int last_rung = std::exchange(rung_, finding.rung);
  const bool mixed = finding.fault.empty();
  fault_ = finding.fault;
  loads_ = finding.loads;
  last_error_ = finding.error;
  instance_.arithmetic = mixed ? arithmetic_of(rung_) : Arithmetic{};
  // A resident run may have been measured on the host, which has the bonded terms in double.
  if (!probe.has_bonded_terms()) instance_.arithmetic.exact_bonded = true;
  instance_.force_field_changed = false;
  const bool first = !measured_at_;
  if (measured_at_) age_ += std::max<bigint>(update->ntimestep - *measured_at_, 0);
  measured_at_ = update->ntimestep;
  ++measurements_;
  if (mixed) worst_passed_ = std::max(worst_passed_, finding.error);
  if (at_set_up || first || (mixed == was_mixed && rung_ == last_rung)) return;
  const std::string said = remark();
  changes_.push_back(fmt::format("from step {}, {}", update->ntimestep,
                                 said.empty() ? "in mixed precision" : said));
}

void PrecisionWatch::follow(Residence &residence) {
  watch_strays(residence);
  if (!is_due()) return;
  ResidentProbe probe(lmp, residence);
  measure(probe, /*at_set_up=*/false);
}

bool PrecisionWatch::seeks_strays() const {
  return instance_.arithmetic.mixed() && neighbor->ago > 0 && neighbor->ago % unwatched_steps == 0;
}

// The sites of a pair seem close again once its atoms have flown 30 cutoffs apart.
void PrecisionWatch::watch_strays(Residence &residence) {
  if (!seeks_strays() || !residence.rebuilds().has_strayed(4 * neighbor->cutneighmax)) return;
  barred_ = true;
  fault_ = "atoms have moved several cutoffs since the neighbor lists were built";
  instance_.arithmetic = {};
  changes_.push_back(fmt::format("from step {}, {}", update->ntimestep, remark()));
}

std::string PrecisionWatch::remark() const {
  if (!wanted_) return {};
  if (!fault_.empty()) return "in double: " + fault_;
  if (rung_ == plain_mixed) return {};
  if (rung_ == bonded_terms) return "mixed, with double for bonded terms";
  const double reach = arithmetic_of(rung_).exact_within.value_or(0);
  return "mixed, with double for special pairs" +
         (reach > 0 ? fmt::format(" and for those closer than {:.3g}", reach) : "");
}

std::string PrecisionWatch::record() const {
  if (measurements_ == 0) return {};
  return fmt::format("  mixed precision: measured {} times; in use, it was off by {:.1e} at most\n",
                     measurements_, worst_passed_);
}

}  // namespace gale
