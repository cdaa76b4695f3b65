// compute temp/chunk/gale

#include <algorithm>

#include "atom.h"
#include "compute/chunk_twin.h"
#include "compute_temp_chunk.h"
#include "force.h"
#include "stock/data.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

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
    if (corrects_stock(lmp)) comstep = -1;
  }

  // Stock never sets the `dof` that thermostats and pressures read.
  double compute_scalar() override {
    if (!begin([&] { make_room(); })) {
      ComputeTempChunk::compute_scalar();
      if (!corrects_stock(lmp)) return scalar;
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
    if (!begin_vector()) return ComputeTempChunk::compute_vector();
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

const Offer offer_temp_chunk([](Catalog &catalog) {
  catalog.add<Compute, ComputeTempChunkGale>("compute", "temp/chunk/gale");
});

}  // namespace
}  // namespace gale
