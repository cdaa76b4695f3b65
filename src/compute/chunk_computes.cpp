// The twins of the /chunk computes

#include <algorithm>

#include "arg_info.h"
#include "compute/atom_inputs.h"
#include "compute/chunks.h"
#include "compute/twin.h"
#include "compute_angmom_chunk.h"
#include "compute_com_chunk.h"
#include "compute_dipole_chunk.h"
#include "compute_gyration_chunk.h"
#include "compute_inertia_chunk.h"
#include "compute_msd_chunk.h"
#include "compute_omega_chunk.h"
#include "compute_property_chunk.h"
#include "compute_reduce_chunk.h"
#include "compute_temp_chunk.h"
#include "compute_torque_chunk.h"
#include "compute_vcm_chunk.h"
#include "domain.h"
#include "fix_store_global.h"
#include "formulas/actions/chunks.h"
#include "math_eigen.h"
#include "resident/operations.h"
#include "stock/data.h"
#include "stock/flow.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// For each chunk, the count of its atoms and then their sums.
class SumsByChunk {
 public:
  SumsByChunk(std::vector<double> values, int terms)
      : values_(std::move(values)), width_(1 + terms) {}
  const double *operator[](int chunk) const { return &values_[chunk * width_ + 1]; }
  double count(int chunk) const { return values_[chunk * width_]; }

 private:
  std::vector<double> values_;
  std::size_t width_;
};

template <class Stock>
class ChunkTwin : public ComputeTwin<Stock> {
 public:
  using ComputeTwin<Stock>::ComputeTwin;

  std::string host_only() const override { return DeviceChunks::host_only(*this->cchunk); }
  Words inputs() const override { return DeviceChunks::inputs(*this->cchunk); }

  void compute_array() override {
    if (!begin([&] { ComputeChunk::compute_array(); })) return Stock::compute_array();
    fill();
  }

 protected:
  virtual void fill() = 0;

  // False where the stock code has to do the work. That of `prepare` makes room for the results.
  template <class Prepare>
  bool begin(const Prepare &prepare) {
    system_ = this->device();
    if (system_ == nullptr) return false;
    bins_ = chunks_.assign(*system_, *this->cchunk);
    const DeviceChunks::AsAssigned assigned(*this->cchunk);
    without_atoms(this->lmp, prepare);
    return true;
  }

  template <class A>
  SumsByChunk sums(const A &action) {
    return {system_->measure(this, this->groupbit, action), action.terms()};
  }

  // The weighted means. The weights go to `totals`, unless those that are there are to be kept.
  std::vector<Vec3d> means(ChunkMoments::Kind kind, double *totals, bool keeps_totals = false) {
    const SumsByChunk all = sums(ChunkMoments{bins_, kind});
    std::vector<Vec3d> found(bins_.count);
    for (int k = 0; k < bins_.count; ++k) {
      if (!keeps_totals) totals[k] = all[k][3];
      if (totals[k] > 0)
        found[k] = {all[k][0] / totals[k], all[k][1] / totals[k], all[k][2] / totals[k]};
    }
    return found;
  }

  // For the moments about them.
  const Vec3d *centers(ChunkMoments::Kind kind = ChunkMoments::weighed) {
    return centers_.upload(*system_, means(kind, this->masstotal));
  }
  SumsByChunk about(const Vec3d *centers, ChunkMoments::Kind kind) {
    return sums(ChunkMoments{bins_, kind, centers});
  }

  ResidentSystem *system_ = nullptr;
  Bins bins_{};

 private:
  DeviceChunks chunks_;
  DeviceArray<Vec3d> centers_{"centers of chunks"};
};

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
    if (!begin([&] { ComputeChunk::compute_vector(); }))
      return ComputeGyrationChunk::compute_vector();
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

// The output of these two is a vector if they have one column.
template <class Stock>
class ColumnsTwin : public ChunkTwin<Stock> {
 public:
  using ChunkTwin<Stock>::ChunkTwin;

  void compute_vector() override {
    if (!this->begin([&] { Stock::compute_vector(); })) return Stock::compute_vector();
    this->fill();
  }
  void compute_array() override {
    if (!this->begin([&] { Stock::compute_array(); })) return Stock::compute_array();
    this->fill();
  }

 protected:
  double &result(int chunk, int column) {
    return this->array_flag != 0 ? this->array[chunk][column] : this->vector[chunk];
  }
};

class ComputePropertyChunkGale : public ColumnsTwin<ComputePropertyChunk> {
 public:
  using ColumnsTwin::ColumnsTwin;

 private:
  void fill() override {
    if (countflag == 0) return;
    const SumsByChunk all = sums(BinnedSums{bins_});
    for (int column = 0; column < nvalues; ++column) {
      const bool counts = pack_choice[column] == &ComputePropertyChunk::pack_count;
      for (int k = 0; k < nchunk && counts; ++k) result(k, column) = all.count(k);
    }
  }
};

// A thermostat that takes it for its temperature runs the stock code of both.
class ComputeTempChunkGale : public ChunkTwin<ComputeTempChunk> {
 public:
  ComputeTempChunkGale(LAMMPS *lmp, int narg, char **arg) : ChunkTwin(lmp, narg, arg) { dof = 0; }

  std::string host_only() const override {
    return biasflag != 0 ? "with a bias" : ChunkTwin::host_only();
  }

  // Stock would start a run with the chunks' velocities of the last one's end.
  void init() override {
    ChunkTwin::init();
    comstep = -1;
  }

  // Stock never sets the `dof` that thermostats and pressures read.
  double compute_scalar() override {
    if (!begin([&] { make_room(); })) {
      ComputeTempChunk::compute_scalar();
      double atoms = 0;
      for (int i = 0; i < atom->nlocal; ++i)
        atoms += (atom->mask[i] & groupbit) != 0 && cchunk->ichunk[i] > 0 ? 1 : 0;
      MPI_Allreduce(MPI_IN_PLACE, &atoms, 1, MPI_DOUBLE, MPI_SUM, world);
      dof = nchunk * cdof + adof * atoms;
      return scalar;
    }
    invoked_scalar = update->ntimestep;
    const SumsByChunk all = motion(comflag != 0);
    double atoms = 0;
    double twice_energy = 0;
    for (int k = 0; k < nchunk; ++k) {
      atoms += all.count(k);
      twice_energy += trace_of(all[k]);
    }
    dof = nchunk * cdof + adof * atoms;
    if (dof < 0 && atoms > 0) error->all(FLERR, "Temperature compute degrees of freedom < 0");
    return scalar = temperature_of(twice_energy, dof);
  }

  void compute_vector() override {
    if (!begin([&] { ComputeChunk::compute_vector(); })) return ComputeTempChunk::compute_vector();
    const SumsByChunk all = motion(comflag != 0);
    std::fill_n(vector, 6, 0.0);
    for (int k = 0; k < nchunk; ++k) {
      for (int part = 0; part < 6; ++part) vector[part] += all[k][part] * force->mvv2e;
    }
  }

 private:
  void make_room() {
    nchunk = cchunk->setup_chunks();
    if (nchunk > maxchunk) allocate();
  }
  static double trace_of(const double *tensor) { return tensor[0] + tensor[1] + tensor[2]; }
  double temperature_of(double twice_energy, double freedom) const {
    return freedom > 0 ? force->mvv2e * twice_energy / (freedom * force->boltz) : 0;
  }

  // As in stock, the chunks' velocities are those that a thermostat has found on this step, if any.
  SumsByChunk motion(bool internal) {
    if (!internal) return about(nullptr, ChunkMoments::thermal);
    if (comstep == update->ntimestep) {
      flows_.assign(rows(vcmall), rows(vcmall) + nchunk);
    } else {
      flows_ = means(ChunkMoments::momentum, masstotal);
    }
    return about(sent_flows_.upload(*system_, flows_), ChunkMoments::thermal);
  }

  void fill() override {
    const SumsByChunk internal = motion(true);
    const SumsByChunk counted = comflag != 0 ? internal : motion(false);
    for (int column = 0; column < nvalues; ++column) {
      const std::string &kind = definition()[4 + column];
      for (int k = 0; k < nchunk; ++k) {
        const double twice_energy =
            kind == "kecom" ? masstotal[k] * dot(flows_[k], flows_[k]) : trace_of(internal[k]);
        array[k][column] =
            kind == "temp" ? temperature_of(trace_of(counted[k]), cdof + adof * counted.count(k))
                           : force->mvv2e * twice_energy / 2;
      }
    }
  }

  std::vector<Vec3d> flows_;
  DeviceArray<Vec3d> sent_flows_{"velocities of chunks"};
};

class ComputeReduceChunkGale : public ChunkTwin<ComputeReduceChunk> {
 public:
  ComputeReduceChunkGale(LAMMPS *lmp, int narg, char **arg)
      : ChunkTwin(lmp, narg, arg), inputs_(lmp) {
    inputs_.add_all(values);
  }

  std::string host_only() const override {
    const std::string obstacle = ChunkTwin::host_only();
    return obstacle.empty() ? inputs_.host_only() : obstacle;
  }
  Words inputs() const override { return joined(ChunkTwin::inputs(), inputs_.variables()); }

  void compute_vector() override {
    reduce([&] { ComputeReduceChunk::compute_vector(); });
  }
  void compute_array() override {
    reduce([&] { ComputeReduceChunk::compute_array(); });
  }

 private:
  // The stock code makes room for its results just before it would evaluate the inputs.
  void reduce(const std::function<void()> &stock_code) {
    ResidentSystem *system = device();
    const auto found =
        system != nullptr
            ? inputs_.values(*system, igroup, fmt::format("compute {} reduce/chunk", id))
            : std::nullopt;
    if (!found) return stock_code();
    sample_ = *found;
    begin([&] {
      auto nothing = values;
      for (auto &value : nothing) value.which = ArgInfo::NONE;
      const Scoped<decltype(values)> replaced(values, nothing);
      stock_code();
    });
    fill();
    inputs_.check(*system);
  }

  void fill() override {
    if (definition()[4] != "sum") return fill_with_extremes(definition()[4] == "max" ? 1 : -1);
    int first = 0;
    for (const AtomValues &batch : in_batches(sample_)) {
      const SumsByChunk all = sums(BinnedSums{bins_, batch});
      for (int k = 0; k < nchunk; ++k)
        std::copy_n(all[k], batch.count, array_flag != 0 ? array[k] + first : vector + k);
      first += batch.count;
    }
  }

  void fill_with_extremes(double sign) {
    for (std::size_t column = 0; column < sample_.size(); ++column) {
      const auto most =
          system_->measure(this, groupbit, BinnedMaxima{bins_, sample_[column], sign});
      for (int k = 0; k < nchunk; ++k)
        (array_flag != 0 ? array[k][column] : vector[k]) =
            sign * std::max(most[k], sign * initvalue);
    }
  }

  AtomInputs inputs_;
  std::vector<AtomValue> sample_;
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
  catalog.add<Compute, ComputeTempChunkGale>("compute", "temp/chunk/gale");
  catalog.add<Compute, ComputeReduceChunkGale>("compute", "reduce/chunk/gale");
});

}  // namespace
}  // namespace gale
