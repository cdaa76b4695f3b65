#include "dynamics/operation_queue.h"

#include <tuple>

#include "interface/rigid_body.h"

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
      case Operation::steer: return add(force, velocity);
      case Operation::set_force:
      case Operation::add_force: return add(0, force);
      case Operation::flatten: return add(0, velocity | force | turning);
      case Operation::langevin: return add(velocity | (op.spin ? spin | orientation : 0), force);
    }
  }

  void add(const Measure &measure) {
    grouped = grouped || measure.group_bit != all_atoms;
    add(measure.kind == Measure::forces ? position | force : velocity, 0);
    if (measure.kind == Measure::descent) add(force, 0);
    if (measure.kind == Measure::kinetic && measure.rotation) add(spin | orientation, 0);
  }
};

struct BathView {
  Span<const double> coupling;
  Span<Vec3d> last_force;
};

struct Queued {
  Operation operation;
  BathView bath;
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
  StateView state;
  Access access;
  int atoms, count;
  Queued queue[max_operations];
  Span<const Vec3d> listed;
  double distance_sq;
  Span<int> moved;
  SiteWriter sites;
  bool places, alike;

  GALE_INLINE Atom advance(int i) const {
    Atom atom = load(i);
    GALE_NO_UNROLL
    for (int k = 0; k < count; ++k) {
      if ((atom.mask & queue[k].operation.group_bit) != 0) apply(queue[k], atom);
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
    if (!listed) return;
    const Vec3d d = atom.x - listed[i];
    if (!(dot(d, d) <= distance_sq)) moved[0] = 1;  // also for NaN, which the rebuild then reports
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

  GALE_INLINE void apply(const Queued &queued, Atom &atom) const {
    const Operation &op = queued.operation;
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
      case Operation::set_force:
        if (op.force.chosen.x) atom.f.x = op.force.value.x;
        if (op.force.chosen.y) atom.f.y = op.force.value.y;
        if (op.force.chosen.z) atom.f.z = op.force.value.z;
        break;
      case Operation::steer:
        atom.v = mad(atom.v, op.beta, atom.f);
        state.last_force[atom.index] = atom.f;
        break;
      case Operation::add_force: atom.f += op.force.value; break;
      case Operation::flatten:
        atom.v.z = atom.f.z = 0;
        if (turns) atom.angmom.x = atom.angmom.y = atom.torque.x = atom.torque.y = 0;
        break;
      case Operation::langevin: thermalize(op.thermostat, queued.bath, turns, atom); break;
    }
  }

  GALE_INLINE void thermalize(const Operation::Langevin &thermostat, const BathView &view,
                              bool turns, Atom &atom) const {
    const int tag = state.tag[atom.index];
    const double coupling = view.coupling[state.type[atom.index]];
    const Vec3d push = thermostat.bath.force(tag, atom.mass, coupling, atom.v) - thermostat.mean;
    atom.f += push;
    if (view.last_force) view.last_force[atom.index] = push;
    if (turns) {
      atom.torque += thermostat.bath.torque(tag, atom.inertia, coupling,
                                            angular_velocity(atom.q, atom.angmom, atom.inertia));
    }
  }
};

template <bool spinning>
struct MeasuredStep {
  Step<spinning> step;
  Measure measure;
  BathView bath;

  GALE_INLINE void operator()(int i, Sums<double, 6> &share) const {
    const Atom atom = step.advance(i);
    if ((atom.mask & measure.group_bit) == 0) return;
    const StateView &state = step.state;
    switch (measure.kind) {
      case Measure::kinetic:
        if (measure.translation) add_kinetic(atom.v, {atom.mass, atom.mass, atom.mass}, share);
        if (spinning && measure.rotation) {
          add_kinetic(body_spin(Rotation(atom.q), atom.angmom, atom.inertia), atom.inertia, share);
        }
        break;
      case Measure::forces:
        share.set(0, atom.f);
        share.set(3, atom.x + measure.box.edges * image_counts(state.image[i]));
        break;
      case Measure::bath_noise:
        share.set(0, measure.thermostat.bath.random_force(state.tag[i], atom.mass,
                                                          bath.coupling[state.type[i]]));
        break;
      case Measure::descent:
        share.set(0, {dot(atom.f, atom.f), dot(atom.f, atom.v), dot(atom.f, state.last_force[i])});
        break;
      case Measure::bath_power: share[0] = dot(bath.last_force[i], atom.v); break;
    }
  }

  // The off-diagonal weights for rotation are those of compute temp/asphere.
  static GALE_INLINE void add_kinetic(const Vec3d &v, const Vec3d &weight, Sums<double, 6> &share) {
    share.set(0, share.vector(0) + componentwise(weight, componentwise(v, v)));
    share.set(3, share.vector(3) + componentwise(weight, {v.x * v.y, v.x * v.z, v.y * v.z}));
  }
};

}  // namespace

int OperationQueue::add_bath(const std::vector<double> &coupling, bool tally) {
  baths_.emplace_back();
  baths_.back().coupling.upload(coupling);
  baths_.back().tally = tally;
  return static_cast<int>(baths_.size()) - 1;
}

void OperationQueue::push(const Operation &operation) {
  if (queued_.size() == max_operations) flush(false);
  queued_.push_back(operation);
  queued_.back().spin = operation.spin && state_.motion.angmom.size() > 0;
  if (kinetic_) follow_kinetic(operation);
}

void OperationQueue::follow_kinetic(const Operation &operation) {
  const Measure &of = kinetic_->measure;
  const auto scales_all_alike = [&](const Operation::Scale &by) {
    const Triangular &m = by.velocity;
    return m.yy == m.xx && m.zz == m.xx && m.yz == 0 && m.xz == 0 && m.xy == 0 &&
           (!of.rotation || (operation.spin && by.angmom == m.xx));
  };
  if (operation.kind != Operation::scale || operation.group_bit != of.group_bit ||
      !scales_all_alike(operation.scaling)) {
    return kinetic_.reset();
  }
  const double factor = operation.scaling.velocity.xx;
  for (double &sum : kinetic_->sums) sum *= factor * factor;
}

void OperationQueue::flush(bool forces_spent) {
  if (!queued_.empty()) run({forces_spent});
}

std::array<double, 6> OperationQueue::measure(const Measure &measure) {
  const auto key = [](const Measure &m) {
    return std::tie(m.kind, m.group_bit, m.translation, m.rotation);
  };
  if (kinetic_ && key(kinetic_->measure) == key(measure)) return kinetic_->sums;
  run({false, &measure});
  const std::array<double, 6> sums = sums_.read();
  if (measure.remember) kinetic_ = {measure, sums};
  return sums;
}

bool OperationQueue::moved_beyond(const Box &box, const Buffer<Vec3d> &listed, double distance) {
  run({true, nullptr, &listed, distance, &box});
  runtime::wait();
  return moved_.take();
}

void OperationQueue::place_sites(const Box &box) {
  if (!queued_.empty()) run({true, nullptr, nullptr, 0, &box});
  if (sites_ != Sites::fresh) table_.refresh(state_.atoms, box);
  sites_ = Sites::fresh;
}

void OperationQueue::run(const Extra &extra) {
  const int atoms = state_.atoms.owned;
  Access access;
  for (const Operation &operation : queued_) access.add(operation);
  if (extra.measure != nullptr) access.add(*extra.measure);
  const bool places = extra.box != nullptr && sites_ != Sites::unfit;
  if (places || extra.listed != nullptr) access.add(position, 0);
  if (sites_ == Sites::fresh && (access.writes & position) != 0) sites_ = Sites::behind;
  if (places) sites_ = Sites::fresh;
  if (extra.forces_spent) access.writes &= ~force;

  const auto view_of = [&](int slot) {
    Bath &bath = baths_[slot];
    if (bath.tally && bath.last_force.size() != static_cast<std::size_t>(atoms)) {
      bath.last_force.zeroed(atoms);
    }
    return BathView{bath.coupling.view(), bath.last_force.span()};
  };

  const auto launch_as = [&](auto spinning) {
    Step<decltype(spinning)::value> step{
        state_.view(),
        access,
        atoms,
        0,
        {},
        {},
        extra.distance * extra.distance,
        moved_.span(),
        places ? table_.writer(state_.atoms, *extra.box) : SiteWriter{},
        places,
        state_.motion.alike};
    if (extra.listed != nullptr) step.listed = extra.listed->view();
    for (const Operation &operation : queued_) {
      const bool bathes = operation.kind == Operation::langevin;
      step.queue[step.count++] = {operation,
                                  bathes ? view_of(operation.thermostat.slot) : BathView{}};
    }
    if (extra.measure == nullptr) return launch("gale::integrate", atoms, step);
    const Measure &measure = *extra.measure;
    const bool bathes = measure.kind == Measure::bath_noise || measure.kind == Measure::bath_power;
    reduce("gale::integrate_and_sum", atoms, sums_,
           MeasuredStep<decltype(spinning)::value>{
               step, measure, bathes ? view_of(measure.thermostat.slot) : BathView{}});
  };
  if ((access.reads & spin) != 0) {
    launch_as(std::true_type{});
  } else {
    launch_as(std::false_type{});
  }
  queued_.clear();
}

}  // namespace gale
