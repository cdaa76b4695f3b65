// fix shake/gale and rattle/gale. The inherited code finds the clusters, counts their degrees of
// freedom, and does the set-up.

#ifdef GALE_HAS_RIGID

#include "formulas/actions/constraints.h"

#include <numeric>
#include <utility>

#include "atom.h"
#include "comm.h"
#include "domain.h"
#include "error.h"
#include "fix/atom_virials.h"
#include "fix_rattle.h"
#include "fix_shake.h"
#include "force.h"
#include "resident/terms.h"
#include "stock/data.h"
#include "team/deal.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

template <class Stock>
class FixConstraints : public TallyingTwin<Stock> {
 public:
  using TallyingTwin<Stock>::TallyingTwin;

  std::string host_only() const override {
    if (this->peratom_flag != 0) return "with store yes";
    // It reads the host's list of clusters, and has them constrained again.
    if (!this->modify->get_fix_by_style("^ehex").empty()) return "with fix ehex";
    return fits_in_box() ? "" : "with a cluster that spans nearly half of the box";
  }

  void init() override {
    Stock::init();
    if (minimizing())
      correct_stock(this->lmp,
                    "each spring of fix shake and rattle acts once, with its whole virial");
    // Stock would keep the per-atom energies of the last minimization's springs.
    if (update->whichflag == 1 && corrects_stock(this->lmp))
      std::fill_n(this->eatom, this->maxeatom, 0.0);
    longest_bond_ = 0;
    for (int i = 0; i < atom->nlocal; ++i) {
      for (int k = 0; k + 1 < size_at(i); ++k) {
        longest_bond_ = std::max(longest_bond_, this->bond_distance[this->shake_type[i][k]]);
      }
    }
    MPI_Allreduce(MPI_IN_PLACE, &longest_bond_, 1, MPI_DOUBLE, MPI_MAX, this->world);
  }

  void pre_neighbor() override {
    if (this->device() != nullptr) return;
    Stock::pre_neighbor();
    host_list_stale_ = false;
  }

  void min_post_force(int vflag) override {
    if (ResidentSystem *system = begin_step()) return restrain_on(*system, vflag);
    if (!corrects_stock(this->lmp)) return Stock::min_post_force(vflag);
    // Stock tallies half of each spring's virial. One release also keeps its clusters' indices
    // through a rebuild, and another has a cluster pull once for each piece into which the box cuts
    // it.
    owes_energy_ = false;
    Stock::pre_neighbor();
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
      Stock::pre_neighbor();
    }
    TallyingTwin<Stock>::post_run();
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
    if (!std::exchange(owes_virial_, false) || system == nullptr) return;
    unchecked_ = false;
    const std::vector<double> sums = system->sums(this);
    report_troubles("Shake", sums);
    std::copy_n(system->share(sums).begin() + Shake::virial, 6, this->virial);
  }

  // Its energy is that of a minimization alone.
  void bring_tallies(ResidentSystem &system) override {
    TallyingTwin<Stock>::bring_tallies(system);
    if (this->eatom == nullptr || minimizing() || !host_only().empty()) return;
    this->maxeatom = std::max(this->maxeatom, atom->nmax);
    this->memory->grow(this->eatom, this->maxeatom, "fix:eatom");
    std::fill_n(this->eatom, atom->nlocal, 0.0);
  }

  void check(ResidentSystem &system) override {
    settle();
    if (std::exchange(unchecked_, false)) report_troubles("Shake", system.sums(this));
  }

 protected:
  using Stock::atom, Stock::error, Stock::update;

  // As device(). `run ... pre no` can bring the stock code back with no set-up, and so with a list
  // of clusters that names the ghosts of long ago.
  ResidentSystem *begin_step() {
    ResidentSystem *system = this->device();
    if (system == nullptr && host_list_stale_) pre_neighbor();
    host_list_stale_ = system != nullptr;
    return system;
  }

  ClusterAction on_clusters(ResidentSystem &system) {
    if (listed_.is_new(system)) list_clusters(system.routes());
    return {{},
            device_clusters_.holding(system, clusters_),
            static_cast<int>(clusters_.size()),
            device_free_atoms_.holding(system, free_atoms_),
            static_cast<int>(free_atoms_.size()),
            Periods(box_of(this->lmp))};
  }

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

    system.apply(
        this, all_atoms,
        Shake{common, this->dtv, this->dtfsq, this->tolerance, this->max_iter,
              this->vflag_global != 0, found, per_atom ? nullptr : this->virials_.begin(system)});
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
  static constexpr int triangle_flag = 1;  // any other flag is the size of the atom's cluster

  bool minimizing() const { return update->whichflag == 2; }

  int size_at(int i) const {
    return this->shake_flag[i] == triangle_flag ? 3 : this->shake_flag[i];
  }

  // The device takes the images nearest to a cluster's center, and stock those nearest to any atom.
  bool fits_in_box() const {
    const Box box = box_of(this->lmp);
    for (int axis = 0; axis < this->domain->dimension; ++axis) {
      if (box.periodic[axis] && 2 * longest_bond_ > 0.45 * box.heights()[axis]) return false;
    }
    return true;
  }

  bool is_center(int i) const { return size_at(i) > 0 && this->shake_atom[i][0] == atom->tag[i]; }

  // With the atoms' IDs.
  Cluster cluster_at(int i) const {
    const int *types = this->shake_type[i];
    const int center = this->shake_atom[i][0];
    Cluster cluster{
        {center, center, center, center}, {}, size_at(i), this->shake_flag[i] == triangle_flag};
    for (int k = 1; k < cluster.size; ++k) {
      cluster.atoms[k] = this->shake_atom[i][k];
      cluster.lengths[k - 1] = this->bond_distance[types[k - 1]];
    }
    if (cluster.triangle) cluster.lengths[2] = this->angle_distance[types[2]];
    return cluster;
  }

  void refuse(const Cluster &cluster) const {
    std::string names;
    for (int k = 0; k < cluster.size; ++k) names += fmt::format(" {}", cluster.atoms[k]);
    error->one(FLERR, "Shake atoms{} missing on proc {} at step {}", names, this->comm->me,
               update->ntimestep);
  }

  void list_clusters(Routes &routes) {
    std::vector<Cluster> own;
    std::vector<int> others;
    std::vector<int> their_centers;
    for (int i = 0; i < atom->nlocal; ++i) {
      if (is_center(i)) {
        own.push_back(cluster_at(i));
      } else if (size_at(i) > 0) {
        others.push_back(i);
        their_centers.push_back(this->shake_atom[i][0]);
      }
    }
    const std::vector<Home> centers = routes.homes_of(their_centers);
    for (std::size_t k = 0; k < others.size(); ++k) {
      if (!centers[k].exists()) refuse(cluster_at(others[k]));
    }
    clusters_ = deal(routes, std::move(own), [this](const Cluster &cluster) { refuse(cluster); });

    std::vector<char> bound(routes.named_atoms());
    for (const Cluster &cluster : clusters_) {
      for (const int member : cluster.atoms) bound[member] = 1;
    }
    free_atoms_.clear();
    for (int i = 0; i < routes.engine_atoms(); ++i) {
      if (bound[i] == 0) free_atoms_.push_back(i);
    }
    // Single bonds have a formula of their own, which should not hold up a warp of the others.
    std::stable_partition(clusters_.begin(), clusters_.end(),
                          [](const Cluster &cluster) { return cluster.size > 2; });
  }

  std::vector<Tensions> fetch_tensions(ResidentSystem &system) {
    std::vector<Tensions> tensions(atom->nlocal);
    tensions_.download(system, tensions.data());
    this->instance_.traffic.count_visit(
        fmt::format("fix {} {}", this->id, stock_name(this->style)));
    return tensions;
  }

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

  // The places in its cluster of a bond's earlier and later atom.
  static std::array<int, 2> ends_of(const Cluster &cluster, int bond) {
    return bond == 2 && cluster.triangle ? std::array{1, 2} : std::array{0, bond + 1};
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

  // The inherited code is shown each cluster whole, with its center at the origin.
  void print_statistics(const std::vector<Tensions> &tensions) {
    std::vector<int> centers;
    std::vector<Vec3d> x;
    for (int i = 0; i < atom->nlocal; ++i) {
      if (!is_center(i)) continue;
      centers.push_back(i);
      x.insert(x.end(), {{}, -tensions[i].bond[0], -tensions[i].bond[1], -tensions[i].bond[2]});
    }
    std::vector<int> places(x.size());
    std::iota(places.begin(), places.end(), 0);
    std::vector<double *> x_rows;
    std::vector<int *> members;
    for (int &place : places) {
      x_rows.push_back(&x[place].x);
      if (place % 4 == 0) members.push_back(&place);
    }
    const Scoped<int> all_owned(atom->nlocal, static_cast<int>(x.size()));
    const Scoped<double **> positions(atom->x, x_rows.data());
    const Scoped<int> count(this->nlist, static_cast<int>(centers.size()));
    const Scoped<int *> listed(this->list, centers.data());
    const Scoped<int **> images(this->closest_list, members.data());
    this->stats();
  }

  std::vector<Cluster> clusters_;
  std::vector<int> free_atoms_;
  Revision listed_;
  DeviceArray<Cluster> device_clusters_{"constrained clusters"};
  DeviceArray<int> device_free_atoms_{"unconstrained atoms"};
  AtomArray<Tensions> tensions_{"tensions of constraints"};
  double longest_bond_ = 0;
  bool host_list_stale_ = false, unchecked_ = false, owes_virial_ = false;
  bool owes_energy_ = false;  // and the virial, of the springs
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
