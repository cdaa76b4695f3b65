// The steps of fix shake/gale and rattle/gale. The inherited code counts the clusters' degrees of
// freedom, and does the set-up.

#ifdef GALE_HAS_RIGID

#include <algorithm>
#include <utility>
#include <vector>

#include "fix/cluster_springs.h"
#include "fix_rattle.h"
#include "fix_shake.h"
#include "force.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

template <class Stock>
class FixConstraints : public ClusterSprings<Stock> {
  using Base = ClusterSprings<Stock>;

 public:
  using Base::Base;

  void settle() override {
    Base::settle();
    ResidentSystem *system = this->instance_.resident;
    if (!std::exchange(owes_virial_, false) || system == nullptr) return;
    unchecked_ = false;
    const std::vector<double> sums = system->sums(this);
    report_troubles("Shake", sums);
    std::copy_n(system->share(sums).begin() + Shake::virial, 6, this->virial);
  }

  void check(ResidentSystem &system) override {
    settle();
    if (std::exchange(unchecked_, false)) report_troubles("Shake", system.sums(this));
  }

 protected:
  using Base::atom, Base::error, Base::update, Base::tensions_;
  using Base::on_clusters, Base::size_at, Base::cluster_at, Base::ends_of, Base::fetch_tensions,
      Base::print_statistics;

  // The device finds the forces on every step, so that output changes none of their bits.
  void shake_on(ResidentSystem &system, int vflag) {
    const ClusterAction common = on_clusters(system);
    // The host finds centroid virials, and the atoms must not change ranks under them.
    const bool per_atom = (vflag & VIRIAL_CENTROID) != 0 && this->thermo_virial != 0;
    if (per_atom) system.settle_ranks();
    const auto begin_tally = [&] { this->ev_init(this->eflag_pre_reverse, vflag); };
    per_atom ? begin_tally() : without_atoms(this->lmp, begin_tally);
    this->ebond = 0;
    this->vflag_post_force = vflag;
    const bool statistics = update->ntimestep == this->next_output;
    Tensions *found = statistics || per_atom ? tensions_.on(system) : nullptr;
    if (per_atom) this->virials_.leave_to_host();

    system.apply(this, all_atoms,
                 Shake{common, this->dtv, this->dtfsq, this->tolerance, this->max_iter,
                       this->instance_.arithmetic.mixed(), this->vflag_global != 0, found,
                       per_atom ? nullptr : this->virials_.begin(system)});
    unchecked_ = true;
    owes_virial_ = this->vflag_global != 0;
    if (owes_virial_) system.owe_virial(*this);
    if (!statistics && !per_atom) return;
    std::vector<Tensions> tensions = fetch_tensions(system);
    if (per_atom) tally_on_atoms(tensions);
    if (statistics) print_statistics(tensions);
  }

  void report_troubles(const char *method, const std::vector<double> &sums) const {
    if (sums.empty() || this->comm->me != 0) return;
    if (sums[ClusterAction::singular] != 0)
      error->one(FLERR, "{} determinant = 0.0 by step {}", method, update->ntimestep);
    if (sums[ClusterAction::out_of_reach] != 0)
      error->warning(FLERR, "{} determinant < 0.0 by step {}", method, update->ntimestep);
  }

 private:
  // Each atom takes its own part, as if the others of its cluster were ghosts.
  void tally_on_atoms(std::vector<Tensions> &tensions) {
    const Scoped<int> per_atom_alone(this->vflag_global, 0);
    for (int i = 0; i < atom->nlocal; ++i) {
      if (size_at(i) == 0) continue;
      const Cluster cluster = cluster_at(i);
      const auto at = [&](int k) { return cluster.atoms[k] == atom->tag[i] ? i : atom->nlocal; };
      int ends[3][2] = {};
      Tensor6 whole{};
      for (int k = 0; k < cluster.bonds(); ++k) {
        for (int end = 0; end < 2; ++end) ends[k][end] = at(ends_of(cluster, k)[end]);
        tensions[i].add_virial(k, whole.value);
      }
      this->v_tally(1, &i, cluster.size, whole.value, atom->nlocal, cluster.bonds(), ends,
                    tensions[i].force, reinterpret_cast<double(*)[3]>(tensions[i].bond));
    }
  }

  bool unchecked_ = false, owes_virial_ = false;
};

class FixShakeGale : public FixConstraints<FixShake> {
 public:
  using FixConstraints::FixConstraints;

  bool leaves_virial_on_device() const override { return host_only().empty(); }

  void post_force(int vflag) override {
    ResidentSystem *system = begin_step();
    system != nullptr ? shake_on(*system, vflag) : FixShake::post_force(vflag);
  }
};

class FixRattleGale : public FixConstraints<FixRattle> {
 public:
  using FixConstraints::FixConstraints;

  void init() override {
    FixConstraints::init();
    corrected_ =
        box_of(lmp).periodic != Vec3<bool>{} &&
        correct_stock(lmp, "fix rattle corrects a cluster that crosses a periodic face once");
  }

  void correct_velocities() override {
    with_each_cluster_once([&] { FixRattle::correct_velocities(); });
  }

  void post_force_respa(int vflag, int level, int loop) override {
    with_each_cluster_once([&] { FixRattle::post_force_respa(vflag, level, loop); });
  }

  void post_force(int vflag) override {
    ResidentSystem *system = begin_step();
    if (system == nullptr) return with_each_cluster_once([&] { FixRattle::post_force(vflag); });
    vflag_post_force = vflag;
    system->apply({this, 1}, all_atoms,
                  Rattle{on_clusters(*system), 0.5 * update->dt * force->ftm2v});
    velocities_unchecked_ = true;
  }

  void final_integrate() override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixRattle::final_integrate();
    shake_on(*system, vflag_post_force);
  }

  void check(ResidentSystem &system) override {
    if (std::exchange(velocities_unchecked_, false))
      report_troubles("Rattle", system.sums({this, 1}));
    FixConstraints::check(system);
  }

 private:
  // Stock lists a cluster once for each piece into which periodic faces cut it, and for each entry
  // corrects the velocities of all its atoms on this rank.
  template <class Code>
  void with_each_cluster_once(const Code &code) {
    if (!corrected_) return code();
    std::vector<int> clusters;
    std::vector<bool> seen(atom->nlocal + atom->nghost);
    for (int k = 0; k < nlist; ++k) {
      const int center = atom->map(shake_atom[list[k]][0]);
      if (!seen[center]) clusters.push_back(list[k]);
      seen[center] = true;
    }
    const Scoped<int> count(nlist, static_cast<int>(clusters.size()));
    const Scoped<int *> listed(list, clusters.data());
    code();
  }

  bool velocities_unchecked_ = false, corrected_ = false;
};

const Offer offer_constraints([](Catalog &catalog) {
  catalog.add<Fix, FixShakeGale>("fix", "shake/gale");
  catalog.add<Fix, FixRattleGale>("fix", "rattle/gale");
});

}  // namespace
}  // namespace gale

#endif
