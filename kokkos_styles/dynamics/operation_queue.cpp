#include "dynamics/operation_queue.h"

#include <algorithm>
#include <stdexcept>

#include "dynamics/step_kernel.h"

namespace gale {
namespace {

bool writes(const Operation &operation, int quantities) {
  step::Access access;
  access.add(operation);
  return (access.writes & quantities) != 0;
}

bool descends(const Operation &operation) { return operation.kind >= Operation::steer; }

bool may_fuse(const Regulation::Measure &measure) {
  return measure.may_fuse && !measure.with_virial && measure.sum.translation &&
         !measure.sum.rotation;
}

}  // namespace

void OperationQueue::clear() {
  queued_.clear();
  kinetic_.reset();
  tests_.forget();
  sites_ = Sites::unfit;
  work_.guests.note_motion();
}

void OperationQueue::note_changes(Columns changed) {
  if ((changed & (column::type | column::charge)) != 0) sites_ = Sites::unfit;
  if ((changed & column::x) != 0) {
    tests_.forget();
    if (sites_ == Sites::fresh) sites_ = Sites::behind;
  }
  if ((changed & (column::x | column::orientation)) != 0) work_.guests.note_motion();
  constexpr Columns in_kinetic = column::v | column::angmom | column::orientation | column::type |
                                 column::mask | column::mass | column::inertia;
  if ((changed & in_kinetic) != 0) kinetic_.reset();
}

void OperationQueue::push(const Operation &operation) {
  if (queued_.size() == step::max_operations) flush(false);
  Operation &own = queued_.emplace_back(operation);
  own.spin = operation.spin && atoms_.inertia.size() > 0;
  if (own.kind == Operation::langevin && own.thermostat.share_of_sums != 0)
    own.thermostat.sums = work_.fed_sums.data();
  if (own.kind == Operation::scale_as_found)
    own.found.scaling = regulators_.last_findings()->scalings + own.found.which;
  if (own.kind == Operation::remap_as_found)
    own.found.mapping = regulators_.last_findings()->mappings + own.found.which;
  if (own.kind == Operation::search_as_found)
    own.found.search = &regulators_.last_findings()->search;
  if (own.kind == Operation::damp_as_found || own.kind == Operation::kick_as_found)
    own.found.damping = &regulators_.last_findings()->damping;
  if (writes(own, step::position)) tests_.forget();
  work_.moved = work_.moved || own.kind == Operation::drift;
  if (kinetic_) follow_kinetic(operation);
}

void OperationQueue::follow_kinetic(const Operation &operation) {
  const KineticSum &of = kinetic_->of;
  const bool scales =
      operation.kind == Operation::scale || operation.kind == Operation::scale_as_found;
  if (!writes(operation, step::velocity | step::orientation)) return;
  if (!scales || operation.group_bit != of.group_bit || (of.rotation && !operation.spin))
    return kinetic_.reset();
  if (operation.kind == Operation::scale_as_found) {
    kinetic_->sums.reset();
    if (kinetic_->owner != regulators_.last_owner() || operation.found.which == Regulation::stretch)
      kinetic_.reset();
    return;
  }
  const Triangular &m = operation.scaling.velocity;
  const bool alike = m.yy == m.xx && m.zz == m.xx && m.yz == 0 && m.xz == 0 && m.xy == 0 &&
                     (!of.rotation || operation.scaling.angmom == m.xx);
  if (!alike || kinetic_->owner != nullptr) return kinetic_.reset();
  for (double &sum : *kinetic_->sums) sum *= m.xx * m.xx;
}

bool OperationQueue::holds_descent() const {
  return std::any_of(queued_.begin(), queued_.end(), descends);
}

void OperationQueue::flush(bool forces_spent) {
  if (!queued_.empty()) run({forces_spent});
}

// Whether the host has a regulator's sums depends on the output, so no fix may act on them.
std::array<double, 6> OperationQueue::kinetic(const KineticSum &sum) {
  if (kinetic_ && kinetic_->of.is_of_same(sum) && kinetic_->sums &&
      (kinetic_->owner == nullptr || !sum.remember)) {
    return *kinetic_->sums;
  }
  if (holds_descent()) flush(false);  // whose kernel takes no sums
  sums_.keep_on_device(false);
  run({false, &sum});
  std::array<double, 6> sums = tensor_of(sums_);
  work_.peers.join(sums);
  if (sum.remember) kinetic_ = {sum, sums};
  return sums;
}

std::array<double, 6> OperationQueue::tensor_of(const KineticSums &sums) {
  std::array<double, 6> tensor{};
  std::copy_n(sums.read().begin() + 1, 6, tensor.begin());
  return tensor;
}

void OperationQueue::keep_kinetic(const std::vector<KineticSum> &sums) {
  regulators_.flush_quietly();
  kept_sums_.resize(std::max(kept_sums_.size(), sums.size()));
  for (std::size_t k = 0; k < sums.size(); ++k) {
    Extra extra{false, &sums[k]};
    extra.into = &kept_sums_[k];
    run(extra);
  }
}

const double *OperationQueue::factors() {
  regulators_.flush();
  return regulators_.last_owner() != nullptr ? regulators_.last_findings()->factors : nullptr;
}

void OperationQueue::regulate(const Regulation &regulation) {
  regulation.kind == Regulation::measure ? measure(regulation, false)
                                         : regulators_.push(regulation);
}

void OperationQueue::measure(const Regulation &regulation, bool summed) {
  const Regulation::Measure &rule = regulation.measuring;
  if (rule.by_action) {
    kinetic_.reset();
    return regulators_.push(regulation, work_.sums_of_action, 1);
  }
  const bool followed = !rule.ends_step && kinetic_ && kinetic_->owner == regulation.owner;
  if (followed) return regulators_.push(regulation);
  // Where a sweep could have taken the sum, this one has to have the same bits.
  const bool as_sweep = may_fuse(rule) && work_.suits_epilogue;
  sums_.keep_on_device(true);
  if (!summed) run({false, &rule.sum, as_sweep ? work_.neighbors.layout.lane_bits : 0});
  // Output that asks for the virial is likely to ask for this tensor too.
  const bool with_tensor = !summed && work_.request.tally;
  regulators_.push(regulation, &sums_, with_tensor || rule.with_virial ? 7 : 1);
  kinetic_ = {rule.sum, {}, regulation.owner, with_tensor ? rule.energy_unit : 0};
}

Regulator OperationQueue::regulator(const void *owner) {
  const bool had_box = box_is_unheard();
  const Regulator regulator = regulators_.read(owner);
  if (had_box && !box_is_unheard() && !placed_in_) placed_in_ = regulator.found.box.edges;
  if (kinetic_ && kinetic_->owner == owner && kinetic_->energy_unit != 0) {
    std::array<double, 6> &sums = kinetic_->sums.emplace();
    for (int k = 0; k < 6; ++k)
      sums[k] = regulator.found.kinetic.value[1 + k] / kinetic_->energy_unit;
  }
  return regulator;
}

void OperationQueue::test_displacements(const Box &box, double distance) {
  if (!tests_.is_made(distance) || !queued_.empty()) run({true, nullptr, 0, distance, &box});
  tests_.open();
}

void OperationQueue::place_sites(const Box &box) {
  if (!queued_.empty()) run({true, nullptr, 0, {}, &box});
  if (sites_ == Sites::fresh && !(placed_in_.value_or(box.edges) != box.edges)) return;
  table_.refresh(atoms_, box);
  trust_sites(box);
}

Epilogue OperationQueue::epilogue_for(const Sequel &sequel, const Box &box) {
  const auto &items = sequel.items;
  std::size_t next = 0;
  // The next item, if it is such an operation; any group will do for 0.
  const auto take = [&](Operation::Kind kind, int group_bit) -> const Operation * {
    const Operation *op = next < items.size() ? std::get_if<Operation>(&items[next]) : nullptr;
    if (op == nullptr || op->kind != kind || op->spin ||
        (group_bit != 0 && op->group_bit != group_bit))
      return nullptr;
    ++next;
    return op;
  };
  const Operation *bath = take(Operation::langevin, 0);
  const Operation *kick = take(Operation::kick, 0);
  if (kick == nullptr || next == items.size()) return {};
  const auto *sum = std::get_if<Regulation>(&items[next]);
  const Operation *second_kick = take(Operation::kick, kick->group_bit);
  const Operation *drift = take(Operation::drift, kick->group_bit);

  Epilogue made{};
  made.v = atoms_.v.span();
  made.mass = atoms_.mass.view();
  made.alike = atoms_.alike;
  made.group_bit = kick->group_bit;
  made.kick = kick->dt;
  if (bath == nullptr && sum != nullptr && sum->kind == Regulation::measure &&
      may_fuse(sum->measuring)) {
    regulators_.flush();
    sums_.keep_on_device(true);
    made.kinetic = {
        sums_.prepare(warps_for(atoms_.owned, work_.list.store().view().layout.lane_bits)).of_warps,
        0};
    made.measured_bit = sum->measuring.sum.group_bit;
  } else if (second_kick != nullptr && drift != nullptr && next == items.size()) {
    made.x = atoms_.x.span();
    made.second_kick = second_kick->dt;
    made.drift = drift->dt;
    made.next_x = room_to_leap(atoms_.x, second_x_);
    made.next_v = room_to_leap(atoms_.v, second_v_);
    made.next_sites = table_.second_writer(atoms_, box);
    made.packer = work_.guests.packer(/*tells=*/true);
    made.test = tests_.make_ahead(sequel.distance);
  } else {
    return {};
  }
  if (bath != nullptr) {
    made.force = atoms_.f.span();
    made.tag = atoms_.tag.view();
    made.bathed_bit = bath->group_bit;
    made.thermostat = bath->thermostat;
  }
  if (((made.group_bit | made.measured_bit | made.bathed_bit) & ~all_atoms) != 0)
    made.mask = atoms_.mask.view();
  return made;
}

// Another engine's verdict may yet make the leap void.
Span<Vec3d> OperationQueue::room_to_leap(const Buffer<Vec3d> &column, Buffer<Vec3d> &second) const {
  if (work_.peers.alone()) return column.span();
  second.extend(column.size());
  second.resize(column.size());
  return second.span();
}

bool OperationQueue::go_on(const Sequel &sequel, const Epilogue &done, const Box &box) {
  if (done.x) return true;
  if (!done.v || !sequel.opens_next_step || sequel.items.size() > step::max_operations)
    return false;
  // The kernel of another sum could not sit out.
  const void *const owner = std::get<Regulation>(sequel.items[1]).owner;
  for (std::size_t k = 2; k < sequel.items.size(); ++k) {
    const auto *later = std::get_if<Regulation>(&sequel.items[k]);
    if (later != nullptr && (later->kind == Regulation::measure || later->owner != owner))
      return false;
  }
  push_all(sequel, /*summed=*/true);
  run({true, nullptr, 0, sequel.distance, &box, /*ahead=*/true});
  return true;
}

void OperationQueue::follow(const Sequel &sequel, const Epilogue &done, bool gone_on) {
  if (done.v) runtime::count(done.x ? &Usage::leaps : &Usage::fused_sums);
  if (!gone_on) return push_all(sequel, static_cast<bool>(done.v));
  if (done.x) table_.swap_sets();
  if (done.x && !work_.peers.alone()) {
    atoms_.x.swap(second_x_);
    atoms_.v.swap(second_v_);
    work_.guests.note_packed(done.packer);
  }
  tests_.land(sequel.distance);
  kinetic_.reset();
  work_.moved = true;
}

void OperationQueue::push_all(const Sequel &sequel, bool summed) {
  for (const auto &item : sequel.items) {
    if (const auto *operation = std::get_if<Operation>(&item)) {
      push(*operation);
    } else if (std::exchange(summed, false)) {
      measure(std::get<Regulation>(item), true);
    } else {
      regulate(std::get<Regulation>(item));
    }
  }
}

void OperationQueue::run(const Extra &extra) {
  const Span<const int> halt = extra.ahead ? work_.verdict.failed : Span<const int>{};
  regulators_.flush(halt);
  step::Access access;
  bool as_found = false;
  for (const Operation &operation : queued_) {
    access.add(operation);
    as_found = as_found || operation.kind == Operation::scale_as_found;
  }
  if (extra.sum != nullptr) access.add(*extra.sum);
  const Findings *new_box = regulators_.with_new_box();
  const bool places = extra.box != nullptr && sites_ != Sites::unfit;
  if (places || extra.distance) access.add(step::position, 0);
  if (sites_ == Sites::fresh && (access.writes & step::position) != 0) sites_ = Sites::behind;
  if (places) trust_sites(*extra.box);
  if (places && new_box != nullptr) placed_in_.reset();
  const StancePacker packer = places ? work_.guests.packer(/*tells=*/false) : StancePacker{};
  if (places || (access.writes & (step::position | step::orientation)) != 0)
    work_.guests.note_packed(packer);
  if (extra.forces_spent) access.writes &= ~step::force;
  // The next kernel reads the forces and velocities anyway, so it repeats a kick for less than this
  // one would store it.
  const bool stays_queued = extra.sum != nullptr && queued_.size() <= 2 && !as_found &&
                            (access.writes & ~(step::velocity | step::spin)) == 0;
  if (stays_queued) access.writes = 0;
  const DisplacementTest test = extra.distance && !extra.ahead ? tests_.make(*extra.distance)
                                                               : tests_.make_ahead(extra.distance);

  const auto launch_as = [&](auto spinning, auto descending) {
    step::Step<decltype(spinning)::value, decltype(descending)::value> kernel{
        atoms_.spans(),
        atoms_.origin.view(),
        access,
        atoms_.owned,
        static_cast<int>(queued_.size()),
        {},
        test,
        places ? table_.writer(atoms_, *extra.box) : SiteWriter{},
        packer,
        places,
        atoms_.alike,
        new_box,
        halt};
    std::copy(queued_.begin(), queued_.end(), kernel.queue);
    if (extra.sum == nullptr)
      return launch("gale::integrate", warps_for(atoms_.owned, 0) * warp_size, kernel);
    if constexpr (!decltype(descending)::value) {
      reduce("gale::integrate_and_sum", atoms_.owned, extra.into != nullptr ? *extra.into : sums_,
             step::MeasuredStep<decltype(spinning)::value>{kernel, *extra.sum}, extra.lane_bits);
    }
  };
  const bool spins = (access.reads & step::spin) != 0;
  if (!holds_descent()) {
    spins ? launch_as(std::true_type{}, std::false_type{})
          : launch_as(std::false_type{}, std::false_type{});
  } else if (!spins && extra.sum == nullptr) {
    launch_as(std::false_type{}, std::true_type{});
  } else {
    throw std::logic_error("a minimizer's move is queued with a step of dynamics");
  }
  if (!stays_queued) queued_.clear();
}

}  // namespace gale
