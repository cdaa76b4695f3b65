// What fix shake/gale and rattle/gale know of their clusters. The inherited code finds them, and
// this hands them to the device.
#pragma once

#include <algorithm>
#include <array>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "atom.h"
#include "comm.h"
#include "domain.h"
#include "error.h"
#include "fix/atom_virials.h"
#include "formulas/actions/constraints.h"
#include "stock/data.h"
#include "team/deal.h"
#include "update.h"

namespace gale {

template <class Stock>
class ClusterTwin : public TallyingTwin<Stock> {
 public:
  using TallyingTwin<Stock>::TallyingTwin;

  std::string host_only() const override {
    if (this->peratom_flag != 0) return "with store yes";
    // It may read the host's list of clusters, and have them constrained again.
    for (const LAMMPS_NS::Fix *fix : this->modify->get_fix_by_style("^ehex")) {
      if (!is_device_twin(*fix)) return "with fix ehex";
    }
    return fits_in_box() ? "" : "with a cluster that spans nearly half of the box";
  }

  void init() override {
    Stock::init();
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

 protected:
  using Stock::atom, Stock::error, Stock::update;

  void list_on_host() { Stock::pre_neighbor(); }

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

  int size_at(int i) const {
    return this->shake_flag[i] == triangle_flag ? 3 : this->shake_flag[i];
  }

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

  // The places in its cluster of a bond's earlier and later atom.
  static std::array<int, 2> ends_of(const Cluster &cluster, int bond) {
    return bond == 2 && cluster.triangle ? std::array{1, 2} : std::array{0, bond + 1};
  }

  std::vector<Tensions> fetch_tensions(ResidentSystem &system) {
    std::vector<Tensions> tensions(atom->nlocal);
    tensions_.download(system, tensions.data());
    this->instance_.traffic.count_visit(
        fmt::format("fix {} {}", this->id, stock_name(this->style)));
    return tensions;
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

  AtomArray<Tensions> tensions_{"tensions of constraints"};
  bool host_list_stale_ = false;

 private:
  static constexpr int triangle_flag = 1;  // any other flag is the size of the atom's cluster

  // The device takes the images nearest to a cluster's center, and stock those nearest to any atom.
  bool fits_in_box() const {
    const Box box = box_of(this->lmp);
    for (int axis = 0; axis < this->domain->dimension; ++axis) {
      if (box.periodic[axis] && 2 * longest_bond_ > 0.45 * box.heights()[axis]) return false;
    }
    return true;
  }

  bool is_center(int i) const { return size_at(i) > 0 && this->shake_atom[i][0] == atom->tag[i]; }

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

  std::vector<Cluster> clusters_;
  std::vector<int> free_atoms_;
  Revision listed_;
  DeviceArray<Cluster> device_clusters_{"constrained clusters"};
  DeviceArray<int> device_free_atoms_{"unconstrained atoms"};
  double longest_bond_ = 0;
};

}  // namespace gale
