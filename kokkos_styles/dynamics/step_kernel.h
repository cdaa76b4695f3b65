// The kernel that does a queue of operations to each atom.
#pragma once

#include "core/lanes.h"
#include "formulas/bath_force.h"
#include "formulas/rigid_body.h"
#include "interface/regulator.h"
#include "potentials/epilogue.h"

namespace gale::step {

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
      case Operation::scale:
      case Operation::scale_as_found: return add(0, velocity | turning);
      case Operation::remap:
      case Operation::remap_as_found:
      case Operation::return_to_start:
      case Operation::move_along: return add(0, position);
      case Operation::steer:
      case Operation::search_as_found: return add(force, position);
      case Operation::kick_as_found: return add(force, velocity);
      case Operation::damp:
      case Operation::damp_as_found: return add(force, position | velocity);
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

// The minimizers' moves have a kernel of their own, since they take more registers.
template <bool spinning, bool descending = false>
struct Step {
  ColumnSet<Span> state;
  Span<const int> origin;
  Access access;
  int atoms, count;
  Operation queue[max_operations];
  DisplacementTest test;
  SiteWriter sites;
  StancePacker packer;
  bool places, alike;
  const Findings *new_box;  // of a barostat, if the host has yet to hear them
  Span<const int> halt;     // if this word is set, it does nothing

  // The first `in_warps` atoms have a thread each, in their order.
  GALE_INLINE Atom advance(int i, int in_warps = 0) const {
    Atom atom = load(i);
    GALE_NO_UNROLL
    for (int k = 0; k < count; ++k) {
      if ((atom.mask & queue[k].group_bit) != 0) apply(queue[k], atom);
    }
    store(atom, in_warps);
    return atom;
  }

  // The warps go backwards, to begin with the forces that are still in the cache, and to leave
  // there the sites that the next sweep begins with.
  GALE_INLINE void operator()(int thread) const {
    const int i = ((atoms - 1) / warp_size - thread / warp_size) * warp_size + thread % warp_size;
    if (i >= atoms) return;
    const SiteWriter::Trail trail = places ? sites.trail(i, alike) : SiteWriter::Trail{};
    const int item = packer.first(i);
    if (is_raised(halt)) return;
    const Vec3d start = test.start_of(i);  // now, since a load cannot overtake a store
    const Atom atom = advance(i, atoms);
    if (places)
      sites.write_all(
          trail, atom.x,
          new_box != nullptr ? Triangular(new_box->box.edges) : Triangular(sites.edges));
    packer(item, i, atom.x);
    test(start, atom.x, new_box != nullptr ? +new_box->allowed_displacement : +test.distance);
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

  GALE_INLINE void store(const Atom &atom, int in_warps) const {
    const int i = atom.index;
    if (access.writes & position) store_together(state.x, i, in_warps, atom.x);
    if (access.writes & velocity) store_together(state.v, i, in_warps, atom.v);
    if (access.writes & force) store_together(state.f, i, in_warps, atom.f);
    if constexpr (spinning) {
      if (access.writes & spin) store_together(state.angmom, i, in_warps, atom.angmom);
      if (access.writes & force) store_together(state.torque, i, in_warps, atom.torque);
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
      case Operation::scale: return scale(op.scaling, turns, atom);
      case Operation::scale_as_found: return scale(*op.found.scaling, turns, atom);
      case Operation::remap: return remap(op.mapping, atom);
      case Operation::remap_as_found: return remap(*op.found.mapping, atom);
      case Operation::langevin: return thermalize(op.thermostat, turns, atom);
      default:
        if constexpr (descending) descend(op, atom);
    }
  }

  GALE_INLINE void descend(const Operation &op, Atom &atom) const {
    switch (op.kind) {
      case Operation::steer: return steer(op.part, atom);
      case Operation::return_to_start: atom.x = state.start[atom.index]; break;
      case Operation::move_along: return move_along(op.part, atom);
      case Operation::search_as_found: return search(*op.found.search, atom);
      case Operation::damp: return damp(op.damping, atom);
      case Operation::damp_as_found: return damp(*op.found.damping, atom);
      default: atom.v = mad(atom.f, op.found.damping->closing_kick / atom.mass, atom.v);
    }
  }

  static GALE_INLINE void damp(const Operation::DampedMove &move, Atom &atom) {
    if (move.halts) atom.x = mad(atom.v, -move.back, atom.x);
    if (move.halts || move.from_rest) atom.v = {};
    if (!move.advances) return;
    Vec3d v = mad(atom.f, move.first_kick / atom.mass, atom.v);
    v = mad(v, move.keep, atom.f * move.toward_force);
    const double limit = move.limit;
    v = {clamp(v.x, -limit, limit), clamp(v.y, -limit, limit), clamp(v.z, -limit, limit)};
    atom.x = mad(v, move.drift, atom.x);
    atom.v = mad(atom.f, move.second_kick / atom.mass, v);
  }

  GALE_INLINE void search(const Operation::SearchMove &move, Atom &atom) const {
    if (!move.moves) return;
    if (move.steers) {
      steer(move.beta, atom);
    } else {
      atom.x = state.start[atom.index];
    }
    if (move.mapped_bit != 0 && (state.mask[atom.index] & move.mapped_bit) != 0)
      remap(move.mapping, atom);
    move_along(move.step, atom);
  }

  GALE_INLINE void move_along(double part, Atom &atom) const {
    atom.x = mad(state.direction[atom.index], part, atom.x);
  }

  GALE_INLINE void steer(double part, const Atom &atom) const {
    const int i = atom.index;
    state.direction[i] = mad(state.direction[i], part, atom.f);
    state.last_force[i] = atom.f;
    state.start[i] = atom.x;
  }

  static GALE_INLINE void scale(const Operation::Scale &by, bool turns, Atom &atom) {
    atom.v = by.velocity * atom.v;
    if (turns) atom.angmom = atom.angmom * by.angmom;
  }

  static GALE_INLINE void remap(const Operation::Remap &by, Atom &atom) {
    atom.x = by.matrix * (atom.x - by.from) + by.to;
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

  // The trace, and then the tensor.
  GALE_INLINE void operator()(int i, Sums<double, 7> &share) const {
    const Atom atom = step.advance(i);
    if ((atom.mask & sum.group_bit) == 0) return;
    if (sum.translation) {
      share[0] = twice_kinetic(atom.v, atom.mass);
      add_kinetic(atom.v, {atom.mass, atom.mass, atom.mass}, share.value + 1);
    }
    if (spinning && sum.rotation) {
      const Vec3d rate = body_spin(Rotation(atom.q), atom.angmom, atom.inertia);
      share[0] += dot(componentwise(atom.inertia, rate), rate);
      add_kinetic(rate, atom.inertia, share.value + 1);
    }
  }
};

}  // namespace gale::step
