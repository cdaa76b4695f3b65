// The twins of the /chunk computes

#include <algorithm>

#include "compute/chunk_twin.h"
#include "compute_angmom_chunk.h"
#include "compute_com_chunk.h"
#include "compute_dipole_chunk.h"
#include "compute_gyration_chunk.h"
#include "compute_inertia_chunk.h"
#include "compute_msd_chunk.h"
#include "compute_omega_chunk.h"
#include "compute_property_chunk.h"
#include "compute_torque_chunk.h"
#include "compute_vcm_chunk.h"
#include "domain.h"
#include "fix_store_global.h"
#include "math_eigen.h"
#include "resident/operations.h"
#include "stock/data.h"
#include "stock/flow.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

Symmetric<double> inertia_from(const double *spread) {
  return {spread[1] + spread[2],
          spread[0] + spread[2],
          spread[0] + spread[1],
          -spread[3],
          -spread[4],
          -spread[5]};
}

template <class Stock, ChunkMoments::Kind kind>
class ComputeMeanChunkGale : public ChunkTwin<Stock> {
 public:
  using ChunkTwin<Stock>::ChunkTwin;

  std::string host_only() const override {
    const Words &words = this->definition();
    return words.size() > 4 ? "with " + words[4] : ChunkTwin<Stock>::host_only();
  }

 private:
  void fill() override {
    const std::vector<Vec3d> found = this->means(kind, this->masstotal, this->massneed == 0);
    for (int k = 0; k < this->nchunk; ++k) put(this->array[k], found[k]);
  }
};

class ComputeMsdChunkGale : public ChunkTwin<ComputeMSDChunk> {
 public:
  using ChunkTwin::ChunkTwin;

 private:
  void fill() override {
    if (nchunk != msdnchunk) error->all(FLERR, "Compute msd/chunk nchunk is not static");
    const std::vector<Vec3d> found = means(ChunkMoments::weighed, masstotal);
    for (int k = 0; k < nchunk; ++k) {
      const Vec3d d = found[k] - vector_at(fix->astore[k]);
      put(array[k], componentwise(d, d));
      array[k][3] = dot(d, d);
    }
  }
};

class ComputeGyrationChunkGale : public ChunkTwin<ComputeGyrationChunk> {
 public:
  using ChunkTwin::ChunkTwin;

  void compute_vector() override {
    if (!begin_vector()) return ComputeGyrationChunk::compute_vector();
    const SumsByChunk spread = about(centers(), ChunkMoments::spread);
    for (int k = 0; k < nchunk; ++k)
      vector[k] = std::sqrt((spread[k][0] + spread[k][1] + spread[k][2]) * per_mass(k));
  }

 private:
  double per_mass(int k) const { return masstotal[k] > 0 ? 1 / masstotal[k] : 0; }

  void fill() override {
    const SumsByChunk spread = about(centers(), ChunkMoments::spread);
    for (int k = 0; k < nchunk; ++k) {
      for (int m = 0; m < 6; ++m) array[k][m] = spread[k][m] * per_mass(k);
    }
  }
};

class ComputeInertiaChunkGale : public ChunkTwin<ComputeInertiaChunk> {
 public:
  using ChunkTwin::ChunkTwin;

 private:
  void fill() override {
    const SumsByChunk spread = about(centers(), ChunkMoments::spread);
    for (int k = 0; k < nchunk; ++k) {
      const Symmetric<double> tensor = inertia_from(spread[k]);
      put(array[k], {tensor.xx, tensor.yy, tensor.zz});
      put(array[k] + 3, {tensor.xy, tensor.yz, tensor.xz});
    }
  }
};

template <class Stock, ChunkMoments::Kind kind>
class ComputeMomentChunkGale : public ChunkTwin<Stock> {
 public:
  using ChunkTwin<Stock>::ChunkTwin;

  std::string host_only() const override {
    const std::string obstacle = kind == ChunkMoments::spin ? obstacle_in_flow(*this->domain) : "";
    return obstacle.empty() ? ChunkTwin<Stock>::host_only() : obstacle;
  }

 private:
  void fill() override {
    const SumsByChunk moments = this->about(this->centers(), kind);
    for (int k = 0; k < this->nchunk; ++k) std::copy_n(moments[k], 3, this->array[k]);
  }
};

class ComputeOmegaChunkGale : public ChunkTwin<ComputeOmegaChunk> {
 public:
  using ChunkTwin::ChunkTwin;

  std::string host_only() const override {
    const std::string obstacle = obstacle_in_flow(*domain);
    return obstacle.empty() ? ChunkTwin::host_only() : obstacle;
  }

 private:
  void fill() override {
    const Vec3d *middle = centers();
    const SumsByChunk spread = about(middle, ChunkMoments::spread);
    const SumsByChunk spin = about(middle, ChunkMoments::spin);
    for (int k = 0; k < nchunk; ++k)
      put(array[k], rate(inertia_from(spread[k]), vector_at(spin[k])));
  }

  // A chunk that is nearly a line does not turn about it. The limits are stock's.
  Vec3d rate(const Symmetric<double> &tensor, const Vec3d &spin) const {
    constexpr double negligible = 1e-6;
    const Symmetric<double> adjugate = tensor.adjugate();
    const double determinant = dot(tensor.column(0), adjugate.column(0));
    if (determinant > negligible) return adjugate * spin * (1 / determinant);
    double matrix[3][3];
    double moments[3];
    double axes[3][3];
    for (int k = 0; k < 3; ++k) put(matrix[k], tensor.column(k));
    if (MathEigen::jacobi3(matrix, moments, axes) != 0)
      error->all(FLERR, "Insufficient Jacobi rotations for omega/chunk");
    const double least = negligible * *std::max_element(moments, moments + 3);
    Vec3d found{};
    for (int k = 0; k < 3; ++k) {
      const Vec3d axis{axes[0][k], axes[1][k], axes[2][k]};
      if (moments[k] >= least && moments[k] != 0) found += axis * (dot(axis, spin) / moments[k]);
    }
    return found;
  }
};

class ComputeDipoleChunkGale : public ChunkTwin<ComputeDipoleChunk> {
 public:
  using ChunkTwin::ChunkTwin;

 private:
  void fill() override {
    const auto weights = usecenter == 0 ? ChunkMoments::weighed : ChunkMoments::counted;
    const SumsByChunk moments = about(centers(weights), ChunkMoments::dipole);
    for (int k = 0; k < nchunk; ++k) {
      const Vec3d moment = vector_at(moments[k]);
      put(array[k], moment);
      array[k][3] = std::sqrt(dot(moment, moment));
    }
  }
};

// The stock code fills all columns but the counts.
class ComputePropertyChunkGale : public ChunkTwin<ComputePropertyChunk> {
 public:
  using ChunkTwin::ChunkTwin;

  void compute_vector() override {
    const auto stock_code = [&] { ComputePropertyChunk::compute_vector(); };
    begin(stock_code) ? fill() : stock_code();
  }
  void compute_array() override {
    const auto stock_code = [&] { array_on_host(); };
    begin(stock_code) ? fill() : stock_code();
  }

 private:
  void fill() override {
    if (countflag == 0) return;
    const SumsByChunk all = sums(BinnedSums{bins_});
    for (int column = 0; column < nvalues; ++column) {
      const bool counts = pack_choice[column] == &ComputePropertyChunk::pack_count;
      for (int k = 0; k < nchunk && counts; ++k)
        (array_flag != 0 ? array[k][column] : vector[k]) = all.count(k);
    }
  }
};

const Offer offer_chunk_computes([](Catalog &catalog) {
  using Kind = ChunkMoments::Kind;
  catalog.add<Compute, ComputeMeanChunkGale<ComputeCOMChunk, Kind::weighed>>("compute",
                                                                             "com/chunk/gale");
  catalog.add<Compute, ComputeMeanChunkGale<ComputeVCMChunk, Kind::momentum>>("compute",
                                                                              "vcm/chunk/gale");
  catalog.add<Compute, ComputeMomentChunkGale<ComputeAngmomChunk, Kind::spin>>("compute",
                                                                               "angmom/chunk/gale");
  catalog.add<Compute, ComputeMomentChunkGale<ComputeTorqueChunk, Kind::torque>>(
      "compute", "torque/chunk/gale");
  catalog.add<Compute, ComputeMsdChunkGale>("compute", "msd/chunk/gale");
  catalog.add<Compute, ComputeGyrationChunkGale>("compute", "gyration/chunk/gale");
  catalog.add<Compute, ComputeInertiaChunkGale>("compute", "inertia/chunk/gale");
  catalog.add<Compute, ComputeOmegaChunkGale>("compute", "omega/chunk/gale");
  catalog.add<Compute, ComputeDipoleChunkGale>("compute", "dipole/chunk/gale");
  catalog.add<Compute, ComputePropertyChunkGale>("compute", "property/chunk/gale");
});

}  // namespace
}  // namespace gale
