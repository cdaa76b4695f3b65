// The springs that stand in for the constraints of fix shake and rattle in a minimization.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "fix/cluster_twin.h"
#include "resident/terms.h"

namespace gale {

template <class Stock>
class ClusterSprings : public ClusterTwin<Stock> {
  using Base = ClusterTwin<Stock>;

 public:
  using Base::Base;

  void init() override {
    Base::init();
    if (minimizing())
      correct_stock(this->lmp,
                    "each spring of fix shake and rattle acts once, with its whole virial");
    // Stock would keep the per-atom energies of the last minimization's springs.
    if (update->whichflag == 1 && corrects_stock(this->lmp))
      std::fill_n(this->eatom, this->maxeatom, 0.0);
  }

  void min_post_force(int vflag) override {
    if (ResidentSystem *system = begin_step()) return restrain_on(*system, vflag);
    if (!corrects_stock(this->lmp)) return Stock::min_post_force(vflag);
    // Stock tallies half of each spring's virial. One release also keeps its clusters' indices
    // through a rebuild, and another has a cluster pull once for each piece into which the box cuts
    // it.
    owes_energy_ = false;
    this->list_on_host();
    std::vector<Tensions> tensions(atom->nlocal);
    for (int i = 0; i < atom->nlocal; ++i) {
      if (size_at(i) > 0) tensions[i] = bonds_on_host(i);
    }
    if (statistics_are_due()) print_statistics(tensions);
    begin_springs(vflag);
    for_each_end(tensions, [&](int i, double sign, const Restraint &spring, const Vec3d &bond) {
      const Vec3d pull = bond * (sign * spring.force);
      rows(atom->f)[i] += pull;
      if (this->peratom_flag != 0) rows(this->array_atom)[i] += pull;
      this->ebond += spring.energy / 2;
    });
    if (this->vflag_either != 0 || this->eflag_atom != 0) tally_springs(tensions);
  }

  // Stock ends a minimization with statistics, from its list of clusters.
  void post_run() override {
    if (minimizing() && this->output_every != 0 && std::exchange(host_list_stale_, false)) {
      const Scoped<double> kept_energy(this->ebond, 0);
      this->list_on_host();
    }
    Base::post_run();
  }

  // A minimization has energies too, and the host shares both out.
  bool tallies_on_device() const override { return !minimizing(); }

  void settle() override {
    ResidentSystem *system = this->instance_.resident;
    if (std::exchange(owes_energy_, false) && system != nullptr) {
      const std::vector<double> sums = system->share(system->sums({this, 2}));
      this->ebond = sums[Restrain::energy];
      if (this->vflag_global != 0) std::copy_n(sums.begin() + Restrain::virial, 6, this->virial);
    }
  }

  // Its energy is that of a minimization alone.
  void bring_tallies(ResidentSystem &system) override {
    Base::bring_tallies(system);
    if (this->eatom == nullptr || minimizing() || !this->host_only().empty()) return;
    this->maxeatom = std::max(this->maxeatom, atom->nmax);
    this->memory->grow(this->eatom, this->maxeatom, "fix:eatom");
    std::fill_n(this->eatom, atom->nlocal, 0.0);
  }

 protected:
  using Base::atom, Base::update, Base::host_list_stale_, Base::tensions_;
  using Base::begin_step, Base::on_clusters, Base::size_at, Base::cluster_at, Base::ends_of,
      Base::fetch_tensions, Base::print_statistics;

 private:
  bool minimizing() const { return update->whichflag == 2; }

  bool statistics_are_due() const {
    return this->output_every != 0 && update->ntimestep == this->next_output;
  }

  // With slack springs, the stock code only clears its sums and its stored forces.
  void begin_springs(int vflag) {
    const int every = this->output_every;
    const Scoped<double> slack(this->kbond, 0);
    const Scoped<int> silent(this->output_every, 0);
    Stock::min_post_force(vflag);
    if (every != 0) this->next_output = (update->ntimestep / every + 1) * every;
  }

  void restrain_on(ResidentSystem &system, int vflag) {
    const bool per_atom = tallies_by_atom(this->thermo_energy != 0 ? this->eflag_pre_reverse : 0,
                                          this->thermo_virial != 0 ? vflag : 0);
    const bool statistics = statistics_are_due();
    if (per_atom) system.settle_ranks();  // the atoms must not change ranks under their tallies
    const ClusterAction common = on_clusters(system);
    Tensions *found = statistics || per_atom ? tensions_.on(system) : nullptr;
    system.apply({this, 2}, all_atoms, Restrain{common, this->kbond, found});
    std::vector<Tensions> tensions;
    if (statistics || per_atom) tensions = fetch_tensions(system);
    if (statistics) print_statistics(tensions);
    {
      const Scoped<int> no_clusters(this->nlist, 0);
      without_atoms(this->lmp, [&] { begin_springs(vflag); });
    }
    owes_energy_ = true;
    if (this->vflag_global != 0) system.owe_virial(*this);
    this->virials_.leave_to_host();
    if (!per_atom) return;
    this->ev_init(this->eflag_pre_reverse, vflag);
    const Scoped<int> per_atom_alone(this->vflag_global, 0);
    tally_springs(tensions);
  }

  Tensions bonds_on_host(int i) const {
    const Cluster cluster = cluster_at(i);
    const auto at = [&](int k) {
      return rows(atom->x)[this->domain->closest_image(i, atom->map(cluster.atoms[k]))];
    };
    Tensions tensions{};
    for (int k = 0; k < cluster.bonds(); ++k)
      tensions.bond[k] = at(ends_of(cluster, k)[0]) - at(ends_of(cluster, k)[1]);
    return tensions;
  }

  // Calls `meet(atom, sign, spring, bond)` for each owned end of a spring, with the sign that the
  // bond has there. `tensions` has the bonds of each atom's cluster.
  template <class Meet>
  void for_each_end(const std::vector<Tensions> &tensions, const Meet &meet) const {
    for (int i = 0; i < atom->nlocal; ++i) {
      if (size_at(i) == 0) continue;
      const Cluster cluster = cluster_at(i);
      for (int k = 0; k < cluster.bonds(); ++k) {
        const auto [earlier, later] = ends_of(cluster, k);
        const bool is_earlier = cluster.atoms[earlier] == atom->tag[i];
        if (!is_earlier && cluster.atoms[later] != atom->tag[i]) continue;
        const Vec3d &bond = tensions[i].bond[k];
        meet(i, is_earlier ? 1 : -1, Restraint(this->kbond, cluster.lengths[k], bond), bond);
      }
    }
  }

  // Each end of a spring takes half.
  void tally_springs(const std::vector<Tensions> &tensions) {
    for_each_end(tensions, [&](int i, double, const Restraint &spring, const Vec3d &bond) {
      Tensions alone{{bond}, {spring.force}};
      Tensor6 whole{};
      alone.add_virial(0, whole.value);
      int ends[1][2] = {{i, atom->nlocal}};
      this->v_tally(1, &i, 2, whole.value, atom->nlocal, 1, ends, alone.force,
                    reinterpret_cast<double(*)[3]>(alone.bond));
      if (this->eflag_atom != 0) this->eatom[i] += spring.energy / 2;
    });
  }

  bool owes_energy_ = false;  // and the virial
};

}  // namespace gale
