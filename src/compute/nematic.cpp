// compute nematic: the orientational order of a group of ellipsoids.
//
// The order tensor is that of de Gennes and Prost, The Physics of Liquid Crystals, chapter 2.

#include <algorithm>
#include <array>
#include <cmath>

#include "atom.h"
#include "atom_vec_ellipsoid.h"
#include "base/catalog.h"
#include "compute.h"
#include "compute/axis_keyword.h"
#include "domain.h"
#include "error.h"
#include "formulas/actions/observables.h"
#include "math_eigen.h"
#include "resident/device_style.h"
#include "resident/system.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

using Tensor = std::array<double, 6>;  // xx, yy, zz, xy, xz, yz

// A director and its opposite are the same. Its largest component is made positive, and the first
// of those that differ only by rounding.
Vec3d with_fixed_sign(const Vec3d &n) {
  const double largest = std::max({std::abs(n.x), std::abs(n.y), std::abs(n.z)});
  int axis = 0;
  while (axis < 2 && std::abs(n[axis]) < largest - 1e-10) ++axis;
  return Vec3d{} + (n[axis] < 0 ? -n : n);  // the sum leaves no negative zero
}

class ComputeNematic : public Compute, public DeviceStyle {
 public:
  ComputeNematic(LAMMPS *lmp, int narg, char **arg)
      : Compute(lmp, narg, arg), instance_(instance_of(lmp)), words_(arg, arg + narg) {
    dyads_.axis = read_axis(lmp, "Compute nematic", "auto");
    for (int k = 3; k < narg; k += 2) {
      if (words_[k] != "axis") error->all(FLERR, "Unknown compute nematic keyword: {}", words_[k]);
      if (k + 1 == narg) utils::missing_cmd_args(FLERR, "compute nematic axis", error);
      dyads_.axis = read_axis(lmp, "Compute nematic", words_[k + 1]);
    }
    scalar_flag = vector_flag = 1;
    extscalar = extvector = 0;
    size_vector = static_cast<int>(results_.size());
    vector = results_.data();
  }

  const Words &definition() const override { return words_; }
  void init() override {}

  double compute_scalar() override {
    invoked_scalar = update->ntimestep;
    return scalar = order()[0];
  }

  void compute_vector() override {
    invoked_vector = update->ntimestep;
    results_ = order();
  }

 private:
  // The order parameter, the director, the biaxiality and the order tensor.
  using Results = std::array<double, 11>;

  Tensor sum_of_dyads() {
    Tensor sums{};
    if (ResidentSystem *system = ResidentSystem::of(instance_)) {
      std::copy_n(system->measure(this, groupbit, dyads_).begin(), 6, sums.begin());
      return sums;
    }
    const auto *bonus = dynamic_cast<AtomVecEllipsoid &>(*atom->style_match("ellipsoid")).bonus;
    for (int i = 0; i < atom->nlocal; ++i) {
      if ((atom->mask[i] & groupbit) == 0 || atom->ellipsoid[i] < 0) continue;
      const double *s = bonus[atom->ellipsoid[i]].shape;
      const double *q = bonus[atom->ellipsoid[i]].quat;
      dyads_.add({s[0], s[1], s[2]}, {q[0], q[1], q[2], q[3]}, sums.data());
    }
    MPI_Allreduce(MPI_IN_PLACE, sums.data(), 6, MPI_DOUBLE, MPI_SUM, world);
    return sums;
  }

  Results order() {
    Tensor q = sum_of_dyads();
    const double count = q[0] + q[1] + q[2];
    if (count == 0) return {};
    const int d = domain->dimension;
    for (int k = 0; k < 6; ++k) q[k] = (d * q[k] / count - (k < d ? 1 : 0)) / (d - 1);

    // In a plane, the third axis is kept below the other two.
    const double matrix[3][3] = {
        {q[0], q[3], q[4]}, {q[3], q[1], q[5]}, {q[4], q[5], dyads_.axis.planar ? -2 : q[2]}};
    double value[3];
    double axes[3][3];
    if (MathEigen::jacobi3(matrix, value, axes) != 0)
      error->all(FLERR, "Compute nematic {} has met orientations that are not numbers", id);
    const auto top = std::max_element(value, value + 3) - value;

    Results results{value[top]};
    put(&results[1], with_fixed_sign({axes[0][top], axes[1][top], axes[2][top]}));
    results[4] = dyads_.axis.planar ? 0 : std::abs(value[(top + 1) % 3] - value[(top + 2) % 3]);
    std::copy(q.begin(), q.end(), results.begin() + 5);
    return results;
  }

  Instance &instance_;
  Words words_;
  AxisDyads dyads_{};
  Results results_{};
};

const Offer offer_nematic([](Catalog &catalog) {
  catalog.add<Compute, ComputeNematic>("compute", "nematic");
  catalog.add<Compute, ComputeNematic>("compute", "nematic/gale");
});

}  // namespace
}  // namespace gale
