// The twins of centro/atom, cna/atom, coord/atom and cluster/atom

#include "formulas/actions/structure.h"

#include "base/scoped.h"
#include "compute/neighbor_twin.h"
#include "compute_centro_atom.h"
#include "compute_cluster_atom.h"
#include "compute_cna_atom.h"
#include "compute_coord_atom.h"
#include "compute_orientorder_atom.h"
#include "force.h"
#include "formulas/actions/bond_order.h"
#include "neighbor.h"
#include "plan/needs.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class ComputeCentroAtomGale : public NeighborTwin<ComputeCentroAtom> {
 public:
  using NeighborTwin::NeighborTwin;

 private:
  // The signs of stock's axes go by the order of its list.
  std::string obstacle() const override {
    return axes_flag != 0 ? "with axes" : obstacle_to_nearest(lmp, std::sqrt(reach_sq()), nnn);
  }
  int nearest() const override { return nnn; }
  double reach_sq() const override { return force->pair->cutforce * force->pair->cutforce; }
  void evaluate(ResidentSystem &system, const NeighborAction &common) override {
    system.apply(this, groupbit, Centrosymmetry{common, nnn});
  }
};

class ComputeCnaAtomGale : public NeighborTwin<ComputeCNAAtom> {
 public:
  using NeighborTwin::NeighborTwin;

 private:
  // Whether stock then takes two neighbors for bonded depends on which of them is a ghost.
  std::string obstacle() const override {
    if (neighbor->exclude != 0) return "with neigh_modify exclude";
    if (atom->nbonds > 0) return "with bonds";
    return obstacle_to_neighbors(lmp, std::sqrt(cutsq));
  }
  double reach_sq() const override { return cutsq; }
  void evaluate(ResidentSystem &system, const NeighborAction &common) override {
    const double crowded = system.measure(this, all_atoms, CommonNeighbors{common, groupbit})[0];
    if (crowded > 0 && comm->me == 0)
      error->warning(FLERR, "Too many neighbors in CNA for {} atoms", static_cast<bigint>(crowded));
  }
};

class ComputeCoordAtomGale : public NeighborTwin<ComputeCoordAtom> {
 public:
  using NeighborTwin::NeighborTwin;

  void init() override {
    NeighborTwin::init();
    first_component_ = cstyle == ORIENT ? c_orientorder->nqlist : 0;
    if (cstyle != ORIENT || first_component_ + components() == c_orientorder->size_peratom_cols)
      return;
    if (correct_stock(lmp, fmt::format("compute {} (coord/atom) compares the components of "
                                       "orientorder/atom, and not its wl",
                                       id)))
      first_component_ = c_orientorder->size_peratom_cols - components();
  }

 private:
  int components() const { return 2 * (2 * l + 1); }

  std::string obstacle() const override {
    if (cstyle == ORIENT) {
      if (!is_device_twin(*c_orientorder)) return "with " + title_of(*c_orientorder);
    }
    return obstacle_to_neighbors(lmp, std::sqrt(cutsq));
  }
  double reach_sq() const override { return cutsq; }

  void evaluate(ResidentSystem &system, const NeighborAction &common) override {
    if (cstyle == ORIENT) {
      auto &order = dynamic_cast<AtomSource &>(*c_orientorder);
      const double *vectors = order.column(system, first_component_).value_or(AtomValue{}).array;
      return system.apply(this, groupbit, AlikeNeighbors{common, vectors, components(), threshold});
    }
    std::vector<int> ranges;
    for (int k = 0; k < ncol; ++k) ranges.insert(ranges.end(), {typelo[k], typehi[k]});
    system.apply(this, groupbit, Coordination{common, ranges_.holding(system, ranges), jgroupbit});
  }

  // Stock looks for the components just after the degrees.
  void compute_on_host() override {
    if (cstyle != ORIENT) return NeighborTwin::compute_on_host();
    if ((c_orientorder->invoked_flag & INVOKED_PERATOM) == 0) c_orientorder->compute_peratom();
    c_orientorder->invoked_flag |= INVOKED_PERATOM;
    const Scoped<int> before_components(c_orientorder->nqlist, first_component_);
    NeighborTwin::compute_on_host();
  }

  DeviceArray<int> ranges_{"types of neighbors"};
  int first_component_ = 0;
};

class ComputeClusterAtomGale : public NeighborTwin<ComputeClusterAtom> {
 public:
  using NeighborTwin::NeighborTwin;

 private:
  std::string obstacle() const override { return obstacle_to_neighbors(lmp, std::sqrt(cutsq)); }
  double reach_sq() const override { return cutsq; }
  void evaluate(ResidentSystem &system, const NeighborAction &common) override {
    system.apply(this, groupbit, JoinClusters{common});
  }
};

const Offer offer_structure([](Catalog &catalog) {
  catalog.add<Compute, ComputeCentroAtomGale>("compute", "centro/atom/gale");
  catalog.add<Compute, ComputeCnaAtomGale>("compute", "cna/atom/gale");
  catalog.add<Compute, ComputeCoordAtomGale>("compute", "coord/atom/gale");
  catalog.add<Compute, ComputeClusterAtomGale>("compute", "cluster/atom/gale");
});

}  // namespace
}  // namespace gale
