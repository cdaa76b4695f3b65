// One thread a cluster. No atom is in two, so no atomics are needed.

#include "formulas/actions/constraints.h"

#include <optional>

#include "actions/cluster_frame.h"
#include "actions/runner.h"
#include "formulas/bath_force.h"

namespace gale {
namespace {

// The atoms of a cluster, in registers.
struct Members {
  int index[4];
  double inverse_mass[4];
  AtomVectors x, v, f;
};

template <class A>
struct ActOnCluster {
  A action;
  AtomView atoms;
  Span<const int> place;
  // A thermostat that acts first, on this group; 0 for none. It adds a thread for each free atom.
  int bathed_bit;
  Operation::Langevin thermostat;
  Span<int> singular, out_of_reach;

  GALE_INLINE void operator()(int thread) const { run(thread, nullptr); }
  template <int N>
  GALE_INLINE void operator()(int thread, Sums<double, N> &share) const {
    run(thread, share.value);
  }

 private:
  GALE_INLINE int place_of(int host_index) const { return place ? place[host_index] : host_index; }

  GALE_INLINE Vec3d tallied(const Vec3d &push, int host_index) const {
    if (thermostat.tally != nullptr) thermostat.tally[host_index] = push;
    return push;
  }

  GALE_INLINE void bathe_free_atom(int host_index) const {
    const int i = place_of(host_index);
    if ((atoms.mask[i] & bathed_bit) == 0) return;
    const double coupling = thermostat.coupling[atoms.type[i]];
    atoms.f[i] += tallied(bath_force(thermostat, atoms.tag[i], coupling, atoms.mass[i], atoms.v[i]),
                          host_index);
  }

  GALE_INLINE Members load(const Cluster &cluster) const {
    Members m{};
    GALE_UNROLL
    for (int k = 0; k < 4; ++k) m.index[k] = place_of(cluster.atoms[k]);
    // All loads are under way before the first division, which branches.
    double mass[4];
    GALE_UNROLL
    for (int k = 0; k < 4; ++k) {
      m.x.of[k] = atoms.x[m.index[k]];
      m.v.of[k] = atoms.v[m.index[k]];
      m.f.of[k] = atoms.f[m.index[k]];
      mass[k] = atoms.mass[m.index[k]];
    }
    if (bathed_bit != 0) bathe(cluster, mass, m);
    GALE_UNROLL
    for (int k = 0; k < 4; ++k) m.inverse_mass[k] = 1 / mass[k];
    make_whole(m);
    return m;
  }

  GALE_INLINE void make_whole(Members &m) const {
    const Periods &periods = action.periods;
    GALE_UNROLL
    for (int k = 1; k < 4; ++k) {
      const Vec3d s = periods.inverse * (m.x.of[k] - m.x.of[0]);
      const Vec3d turns{periods.periodic.x ? std::rint(s.x) : 0,
                        periods.periodic.y ? std::rint(s.y) : 0,
                        periods.periodic.z ? std::rint(s.z) : 0};
      m.x.of[k] = m.x.of[k] - periods.edges * turns;
    }
  }

  GALE_INLINE void bathe(const Cluster &cluster, const double (&mass)[4], Members &m) const {
    int mask[4];
    int tag[4];
    double coupling[4];
    GALE_UNROLL
    for (int k = 0; k < 4; ++k) {
      mask[k] = atoms.mask[m.index[k]];
      tag[k] = atoms.tag[m.index[k]];
      coupling[k] = thermostat.coupling[atoms.type[m.index[k]]];
    }
    GALE_UNROLL
    for (int k = 0; k < 4; ++k) {
      if ((mask[k] & bathed_bit) == 0) continue;
      m.f.of[k] += tallied(bath_force(thermostat, tag[k], coupling[k], mass[k], m.v.of[k]),
                           cluster.atoms[k]);
    }
  }

  GALE_INLINE void run(int thread, double *virial) const {
    if (thread >= action.cluster_count)
      return bathe_free_atom(action.free_atoms[thread - action.cluster_count]);
    const Cluster cluster = action.clusters[thread];
    Members m = load(cluster);
    const ClusterFrame frame(cluster, m.x, m.inverse_mass);
    const Multipliers found = constrain(action, cluster, frame, m, virial);
    GALE_UNROLL
    for (int k = 0; k < 4; ++k) {
      if (k >= cluster.size) continue;
      if (A::writes == column::v) atoms.v[m.index[k]] = m.v.of[k];
      if (A::writes == column::f || bathed_bit != 0) atoms.f[m.index[k]] = m.f.of[k];
    }
    if (found.singular) singular[0] = 1;
    if (found.out_of_reach) out_of_reach[0] = 1;
  }

  // Each engine that owns a member solves the cluster, and the one with its center has its virial.
  GALE_INLINE Multipliers constrain(const Shake &shake, const Cluster &cluster,
                                    const ClusterFrame &frame, Members &m, double *virial) const {
    AtomVectors moves{};
    GALE_UNROLL
    for (int k = 0; k < 4; ++k) {
      moves.of[k] = mad(m.f.of[k], shake.push * m.inverse_mass[k], m.v.of[k] * shake.drift);
    }
    const Multipliers found = frame.restore(moves, shake);
    const Vec3d force = found.value * (1 / shake.push);
    const AtomVectors forces = frame.onto_atoms(force);
    GALE_UNROLL
    for (int k = 0; k < 4; ++k) m.f.of[k] += forces.of[k];
    if (virial == nullptr) return found;

    const BondVectors<double> &r = frame.bonds();
    const Tensions tensions{{r.of[0], r.of[1], r.of[2]}, {force.x, force.y, force.z}};
    GALE_UNROLL
    for (int k = 0; k < 3; ++k) {
      if (cluster.atoms[0] < atoms.owned) tensions.add_virial(k, virial);
    }
    if (shake.tensions != nullptr || shake.virials != nullptr)
      give_to_atoms(cluster, tensions, shake.tensions, shake.virials);
    return found;
  }

  GALE_INLINE Multipliers constrain(const Restrain &restrain, const Cluster &cluster,
                                    const ClusterFrame &frame, Members &m, double *sums) const {
    Tensions tensions{};
    GALE_UNROLL
    for (int k = 0; k < 3; ++k) {
      tensions.bond[k] = frame.bonds().of[k];
      const Restraint spring(restrain.stiffness, cluster.lengths[k], tensions.bond[k]);
      tensions.force[k] = spring.force;
      if (cluster.atoms[0] >= atoms.owned) continue;
      tensions.add_virial(k, sums);
      sums[Restrain::energy] += spring.energy;
    }
    const AtomVectors forces = frame.onto_atoms(vector_at(tensions.force));
    GALE_UNROLL
    for (int k = 0; k < 4; ++k) m.f.of[k] += forces.of[k];
    if (restrain.tensions != nullptr) give_to_atoms(cluster, tensions, restrain.tensions, nullptr);
    return {};
  }

  GALE_INLINE void give_to_atoms(const Cluster &cluster, const Tensions &tensions,
                                 Tensions *of_atoms, Tensor6 *virials) const {
    Tensor6 part{};
    GALE_UNROLL
    for (int k = 0; k < 3; ++k) tensions.add_virial(k, part.value);
    for (double &value : part.value) value /= cluster.size;
    GALE_UNROLL
    for (int k = 0; k < 4; ++k) {
      if (cluster.atoms[k] >= atoms.owned) continue;
      if (of_atoms != nullptr) of_atoms[cluster.atoms[k]] = tensions;
      if (virials != nullptr) virials[cluster.atoms[k]] = part;
    }
  }

  static GALE_INLINE Multipliers constrain(const Rattle &rattle, const Cluster & /*cluster*/,
                                           const ClusterFrame &frame, Members &m,
                                           double * /*virial*/) {
    AtomVectors kicked{};
    GALE_UNROLL
    for (int k = 0; k < 4; ++k) {
      kicked.of[k] = mad(m.f.of[k], rattle.kick * m.inverse_mass[k], m.v.of[k]);
    }
    const Multipliers found = frame.halt(kicked);
    const AtomVectors impulses = frame.onto_atoms(found.value);
    GALE_UNROLL
    for (int k = 0; k < 4; ++k) m.v.of[k] = mad(impulses.of[k], m.inverse_mass[k], m.v.of[k]);
    return found;
  }
};

template <class A>
class ClusterRunner : public Runner {
 public:
  Columns writes() const override { return A::writes; }
  Columns of_partners(const void * /*action*/) const override {
    return column::x | column::v | column::f;
  }

  // A thermostat usually comes just before the constraints, and would cost a kernel of its own.
  bool absorb(const Operation &operation) override {
    if (operation.kind != Operation::langevin || operation.spin) return false;
    absorbed_ = operation;
    return true;
  }

  void run(const void *any, const Selection & /*selection*/, const AtomView &atoms,
           Workspace &work) override {
    const A &action = *static_cast<const A *>(any);
    const std::optional<Operation> bath = std::exchange(absorbed_, std::nullopt);
    const ActOnCluster<A> kernel{action,
                                 atoms,
                                 work.atoms.places(),
                                 bath ? bath->group_bit : 0,
                                 bath ? bath->thermostat : Operation::Langevin{},
                                 singular_.span(),
                                 out_of_reach_.span()};
    const int threads = action.cluster_count + (bath ? action.free_count : 0);
    if constexpr (std::is_same_v<A, Shake>) {
      if (action.tally || action.tensions != nullptr || action.virials != nullptr) {
        return reduce("gale::shake_and_sum", threads,
                      action.tally ? work.with_virial(sums_, 0) : sums_, kernel);
      }
    }
    if constexpr (restrains) {
      reduce(A::label, threads, sums_, kernel);
    } else {
      launch(A::label, threads, kernel);
    }
  }

  std::vector<double> sums() override {
    const auto sums = sums_.read();
    std::vector<double> results(A::results);
    std::copy(sums.begin(), sums.end(), results.begin() + A::virial);
    results[A::singular] = singular_.take() ? 1 : 0;
    results[A::out_of_reach] = out_of_reach_.take() ? 1 : 0;
    return results;
  }

 private:
  static constexpr bool restrains = std::is_same_v<A, Restrain>;

  std::optional<Operation> absorbed_;
  Reduction<restrains ? 7 : 6> sums_;
  Flag singular_, out_of_reach_;
};

}  // namespace

GALE_RUNNER(Shake, ClusterRunner<Shake>);
GALE_RUNNER(Restrain, ClusterRunner<Restrain>);
GALE_RUNNER(Rattle, ClusterRunner<Rattle>);

}  // namespace gale
