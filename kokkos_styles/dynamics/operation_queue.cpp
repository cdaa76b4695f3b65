#include "dynamics/operation_queue.h"

#include <algorithm>
#include <tuple>

#include "actions/bath_force.h"
#include "formulas/rigid_body.h"

namespace gale {
namespace {

constexpr int max_operations = 10;

enum Quantity : std::uint8_t { position = 1, velocity = 2, force = 4, spin = 8, orientation = 16 };

// What a kernel loads and stores. Torque goes with `force` and `spin` together.
struct Access {
  int reads = 0, writes = 0;
  bool grouped = false;

  void add(int read, int written) {
    reads |= read | written;
    writes |= written;
  }

  void add(const Operation &op) {
    grouped = grouped || op.group_bit != all_atoms;
    const int turning = op.spin ? spin : 0;
    switch (op.kind) {
      case Operation::kick: return add(force, velocity | turning);
      case Operation::drift: return add(velocity | turning, position | (op.spin ? orientation : 0));
      case Operation::scale: return add(0, velocity | turning);
      case Operation::remap: return add(0, position);
      case Operation::langevin: return add(velocity | (op.spin ? spin | orientation : 0), force);
    }
  }

  void add(const KineticSum &sum) {
    grouped = grouped || sum.group_bit != all_atoms;
    add(velocity | (sum.rotation ? spin | orientation : 0), 0);
  }
};

// One atom, in registers.
struct Atom {
  int index, mask;
  double mass;
  Vec3d x, v, f, angmom, torque, inertia;
  Quaternion q;
};

template <bool spinning>
struct Step {
  ColumnSet<Span> state;
  Span<const int> origin;
  Access access;
  int atoms, count;
  Operation queue[max_operations];
  DisplacementTest test;
  SiteWriter sites;
  bool places, alike;

  GALE_INLINE Atom advance(int i) const {
    Atom atom = load(i);
    GALE_NO_UNROLL
    for (int k = 0; k < count; ++k) {
      if ((atom.mask & queue[k].group_bit) != 0) apply(queue[k], atom);
    }
    store(atom);
    return atom;
  }

  // Backwards, to begin with the forces that are still in the cache, and to leave there the sites
  // that the next sweep begins with.
  GALE_INLINE void operator()(int thread) const {
    const int i = atoms - 1 - thread;
    const SiteWriter::Trail trail = places ? sites.trail(i, alike) : SiteWriter::Trail{};
    const Atom atom = advance(i);
    if (places) sites.write_all(trail, atom.x);
    test(i, atom.x);
  }

 private:
  GALE_INLINE Atom load(int i) const {
    Atom atom{i,
              access.grouped ? state.mask[i] : all_atoms,
              state.mass[alike ? 0 : i],
              {},
              {},
              {},
              {},
              {},
              {},
              {}};
    if (access.reads & position) atom.x = state.x[i];
    if (access.reads & velocity) atom.v = state.v[i];
    if (access.reads & force) atom.f = state.f[i];
    if constexpr (spinning) {
      atom.angmom = state.angmom[i];
      if (access.reads & force) atom.torque = state.torque[i];
      if (access.reads & orientation) {
        atom.q = state.orientation[i];
        atom.inertia = state.inertia[i];
      }
    }
    return atom;
  }

  GALE_INLINE void store(const Atom &atom) const {
    const int i = atom.index;
    if (access.writes & position) state.x[i] = atom.x;
    if (access.writes & velocity) state.v[i] = atom.v;
    if (access.writes & force) state.f[i] = atom.f;
    if constexpr (spinning) {
      if (access.writes & spin) state.angmom[i] = atom.angmom;
      if (access.writes & force) state.torque[i] = atom.torque;
      if (access.writes & orientation) state.orientation[i] = atom.q;
    }
  }

  GALE_INLINE void apply(const Operation &op, Atom &atom) const {
    const bool turns = spinning && op.spin;
    switch (op.kind) {
      case Operation::kick:
        atom.v = mad(atom.f, op.dt / atom.mass, atom.v);
        if (turns) atom.angmom = mad(atom.torque, op.dt, atom.angmom);
        break;
      case Operation::drift:
        atom.x = mad(atom.v, op.dt, atom.x);
        if (turns) atom.q = rotate(atom.q, atom.angmom, atom.inertia, op.dt);
        break;
      case Operation::scale:
        atom.v = op.scaling.velocity * atom.v;
        if (turns) atom.angmom = atom.angmom * op.scaling.angmom;
        break;
      case Operation::remap:
        atom.x = op.mapping.matrix * (atom.x - op.mapping.from) + op.mapping.to;
        break;
      case Operation::langevin: thermalize(op.thermostat, turns, atom); break;
    }
  }

  GALE_INLINE void thermalize(const Operation::Langevin &thermostat, bool turns, Atom &atom) const {
    const int tag = state.tag[atom.index];
    const double coupling = thermostat.coupling[state.type[atom.index]];
    const Vec3d push = bath_force(thermostat, tag, coupling, atom.mass, atom.v);
    atom.f += push;
    if (thermostat.tally != nullptr)
      thermostat.tally[origin ? origin[atom.index] : atom.index] = push;
    if (turns) {
      atom.torque += thermostat.bath.torque(tag, atom.inertia, coupling,
                                            angular_velocity(atom.q, atom.angmom, atom.inertia));
    }
  }
};

template <bool spinning>
struct MeasuredStep {
  Step<spinning> step;
  KineticSum sum;

  GALE_INLINE void operator()(int i, Sums<double, 6> &share) const {
    const Atom atom = step.advance(i);
    if ((atom.mask & sum.group_bit) == 0) return;
    if (sum.translation) add_kinetic(atom.v, {atom.mass, atom.mass, atom.mass}, share.value);
    if (spinning && sum.rotation) {
      add_kinetic(body_spin(Rotation(atom.q), atom.angmom, atom.inertia), atom.inertia,
                  share.value);
    }
  }
};

}  // namespace

void OperationQueue::note_changes(Columns changed) {
  forces_ = Forces::touched;
  if ((changed & (column::type | column::charge)) != 0) sites_ = Sites::unfit;
  if ((changed & column::x) != 0 && sites_ == Sites::fresh) sites_ = Sites::behind;
  constexpr Columns in_kinetic = column::v | column::angmom | column::orientation | column::type |
                                 column::mask | column::mass | column::inertia;
  if ((changed & in_kinetic) != 0) kinetic_.reset();
}

void OperationQueue::push(const Operation &operation) {
  if (queued_.size() == max_operations) flush(false);
  queued_.push_back(operation);
  queued_.back().spin = operation.spin && atoms_.inertia.size() > 0;
  if (kinetic_) follow_kinetic(operation);
}

void OperationQueue::follow_kinetic(const Operation &operation) {
  const KineticSum &of = kinetic_->of;
  const auto scales_all_alike = [&](const Operation::Scale &by) {
    const Triangular &m = by.velocity;
    return m.yy == m.xx && m.zz == m.xx && m.yz == 0 && m.xz == 0 && m.xy == 0 &&
           (!of.rotation || (operation.spin && by.angmom == m.xx));
  };
  const bool turns = operation.kind == Operation::drift && operation.spin;
  if (operation.kind != Operation::kick && operation.kind != Operation::scale && !turns) return;
  if (operation.kind != Operation::scale || operation.group_bit != of.group_bit ||
      !scales_all_alike(operation.scaling)) {
    return kinetic_.reset();
  }
  const double factor = operation.scaling.velocity.xx;
  for (double &sum : kinetic_->sums) sum *= factor * factor;
}

void OperationQueue::flush(bool forces_spent) {
  if (!queued_.empty()) run({forces_spent});
  forces_ = Forces::touched;
}

std::array<double, 6> OperationQueue::kinetic(const KineticSum &sum) {
  const auto key = [](const KineticSum &s) {
    return std::tie(s.group_bit, s.translation, s.rotation);
  };
  if (kinetic_ && key(kinetic_->of) == key(sum)) return kinetic_->sums;
  run({false, &sum});
  std::array<double, 6> sums = sums_.read();
  peers_.join(sums);
  if (sum.remember) kinetic_ = {sum, sums};
  return sums;
}

bool OperationQueue::moved_beyond(const Box &box, double distance,
                                  const std::function<void()> &meanwhile) {
  run({true, nullptr, distance, &box});
  testing_ = true;
  runtime::wait_behind(meanwhile);
  testing_ = false;
  const bool moved = failed_.data()[open_test_ & 1] == open_test_;
  if (moved) forces_ = Forces::touched;  // their sweep has sat out
  return peers_.any(moved);
}

void OperationQueue::place_sites(const Box &box) {
  if (!queued_.empty()) run({true, nullptr, {}, &box});
  if (sites_ != Sites::fresh || box.edges != placed_in_) table_.refresh(atoms_, box);
  trust_sites(box);
}

DisplacementTest OperationQueue::new_test(std::optional<double> distance) {
  if (!distance) return {};
  if (tests_++ == 0) {
    last_failed_.zeroed(1);
    failed_.resize(2);
    std::fill_n(failed_.data(), 2, 0);
  }
  return {
      atoms_.listed.view(), *distance * *distance, failed_.span(), {last_failed_.span(), tests_}};
}

std::optional<Stride> OperationQueue::queued_stride() const {
  constexpr std::array kinds{Operation::kick, Operation::kick, Operation::drift};
  const auto is_like = [&](const Operation &op, Operation::Kind kind) {
    return op.kind == kind && !op.spin && op.group_bit == queued_[0].group_bit;
  };
  if (!std::equal(queued_.begin(), queued_.end(), kinds.begin(), kinds.end(), is_like)) return {};
  return Stride{queued_[0].dt, queued_[1].dt, queued_[2].dt, queued_[0].group_bit};
}

Leap OperationQueue::offer_leap(const Box &box) {
  if (!stride_) return {};
  next_x_.resize(atoms_.owned);
  next_v_.resize(atoms_.owned);
  const DisplacementTest test = new_test(leap_distance_);
  leap_test_ = test.verdict.test;
  return {*stride_,
          atoms_.x.view(),
          atoms_.v.view(),
          atoms_.mass.view(),
          stride_->group_bit == all_atoms ? Span<const int>{} : atoms_.mask.view(),
          atoms_.alike,
          next_x_.span(),
          next_v_.span(),
          table_.second_writer(atoms_, box),
          test};
}

// Takes the leap's results for those of the queue, and strikes from `extra` what it has done.
void OperationQueue::land(Extra &extra) {
  runtime::count(&Usage::leaps);
  queued_.clear();
  atoms_.x.swap(next_x_);
  atoms_.v.swap(next_v_);
  table_.swap_sets();
  if (extra.box != nullptr && !(extra.box->edges != placed_in_)) extra.box = nullptr;
  if (!extra.distance || extra.distance != leap_distance_) return;
  extra.distance.reset();
  open_test_ = leap_test_;
}

void OperationQueue::run(Extra extra) {
  const Forces forces = std::exchange(forces_, Forces::touched);
  const std::optional<double> distance = extra.distance;
  const std::optional<Stride> stride = forces == Forces::touched ? std::nullopt : queued_stride();
  if (forces == Forces::leapt && stride && stride == stride_) land(extra);
  stride_ = stride;
  // A leap makes the test only where every step does.
  leap_distance_ = std::exchange(last_distance_, distance) == distance ? distance : std::nullopt;
  if (!queued_.empty() || extra.sum != nullptr || extra.distance || extra.box != nullptr) {
    launch_step(extra);
  }
}

void OperationQueue::launch_step(const Extra &extra) {
  Access access;
  for (const Operation &operation : queued_) access.add(operation);
  if (extra.sum != nullptr) access.add(*extra.sum);
  const bool places = extra.box != nullptr && sites_ != Sites::unfit;
  if (places || extra.distance) access.add(position, 0);
  if (sites_ == Sites::fresh && (access.writes & position) != 0) sites_ = Sites::behind;
  if (places) trust_sites(*extra.box);
  if (extra.forces_spent) access.writes &= ~force;
  // The next kernel reads the forces and velocities anyway, so it repeats a kick for less than this
  // one would store it.
  const bool stays_queued =
      extra.sum != nullptr && queued_.size() <= 2 && (access.writes & ~(velocity | spin)) == 0;
  if (stays_queued) access.writes = 0;

  const DisplacementTest test = new_test(extra.distance);
  if (extra.distance) open_test_ = test.verdict.test;

  const auto launch_as = [&](auto spinning) {
    Step<decltype(spinning)::value> step{atoms_.spans(),
                                         atoms_.origin.view(),
                                         access,
                                         atoms_.owned,
                                         static_cast<int>(queued_.size()),
                                         {},
                                         test,
                                         places ? table_.writer(atoms_, *extra.box) : SiteWriter{},
                                         places,
                                         atoms_.alike};
    std::copy(queued_.begin(), queued_.end(), step.queue);
    if (extra.sum == nullptr) return launch("gale::integrate", atoms_.owned, step);
    reduce("gale::integrate_and_sum", atoms_.owned, sums_,
           MeasuredStep<decltype(spinning)::value>{step, *extra.sum});
  };
  if ((access.reads & spin) != 0) {
    launch_as(std::true_type{});
  } else {
    launch_as(std::false_type{});
  }
  if (!stays_queued) queued_.clear();
}

}  // namespace gale
