// fix ave/chunk/gale
//
// The device takes each sample. The stock code then runs with no atoms, and keeps the schedule, the
// averages and the file.

#include <functional>
#include <typeinfo>

#include "arg_info.h"
#include "compute/atom_inputs.h"
#include "compute_chunk_atom.h"
#include "domain.h"
#include "fix/twin.h"
#include "fix_ave_chunk.h"
#include "formulas/actions/histograms.h"
#include "stock/defined.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// Settings of compute chunk/atom, which numbers them in its source file.
constexpr int reduced_units = 2, discard_none = 0, discard_mixed = 1, ids_every_step = 2;

SpatialBins bins_of(const ComputeChunkAtom &chunks) {
  const Domain &domain = *chunks.domain;
  const bool reduced = chunks.scaleflag == reduced_units;
  const double *h = domain.h_inv;
  SpatialBins bins{{},
                   chunks.ndim,
                   chunks.groupbit,
                   reduced,
                   {domain.boxlo[0], domain.boxlo[1], domain.boxlo[2]},
                   {h[0], h[1], h[2], h[3], h[4], h[5]}};
  for (int k = 0; k < chunks.ndim; ++k) {
    const int axis = chunks.dim[k];
    const auto keeps = [&](const int *bounded) {
      return chunks.discard == discard_none ||
             (chunks.discard == discard_mixed && bounded[axis] == 0);
    };
    bins.layers[k] = {chunks.nlayers[k],
                      axis,
                      chunks.offset[k],
                      chunks.invdelta[k],
                      domain.periodicity[axis] != 0,
                      reduced ? 0 : domain.boxlo[axis],
                      reduced ? 1 : domain.boxhi[axis],
                      reduced ? 1 : domain.prd[axis],
                      keeps(chunks.minflag),
                      keeps(chunks.maxflag)};
  }
  return bins;
}

// Stock clears a sample, fills it and averages it in one function. Its one call in between is to
// the per-atom computes among its values, so this stands in for them.
class Delivery : public Compute {
 public:
  Delivery(LAMMPS *lmp, Words words, std::function<void()> deliver)
      : Compute(lmp, 3, std::array{words[0].data(), words[1].data(), words[2].data()}.data()),
        deliver_(std::move(deliver)) {}

  void init() override {}
  void compute_peratom() override { deliver_(); }

 private:
  std::function<void()> deliver_;
};

class FixAveChunkGale : public FixTwin<FixAveChunk> {
 public:
  FixAveChunkGale(LAMMPS *lmp, int narg, char **arg)
      : FixTwin(lmp, narg, arg),
        inputs_(lmp),
        delivery_(lmp, {id, "all", "GALE_SAMPLE"}, [this] { deliver(); }) {
    inputs_.add_all(values);
  }

  std::string host_only() const override {
    const int kind = cchunk->which;
    if (typeid(*cchunk) != typeid(ComputeChunkAtom) ||
        (kind != ArgInfo::BIN1D && kind != ArgInfo::BIN2D && kind != ArgInfo::BIN3D)) {
      return "with chunks other than bin/1d, bin/2d and bin/3d";
    }
    if (cchunk->compress != 0) return "with compressed chunks";
    if (cchunk->idsflag != ids_every_step) return "with chunks that keep their atoms";
    if (biasflag != 0) return "with a bias";
    if (!device_knows(region())) return host_only_in(region());
    return inputs_.host_only();
  }
  Words inputs() const override {
    Words all = inputs_.variables();
    if (region() != nullptr) all.insert(all.end(), {"region", region()->id});
    return all;
  }

  void check(ResidentSystem &system) override { inputs_.check(system); }

  void end_of_step() override {
    ResidentSystem *system = device();
    if (system == nullptr || update->ntimestep != nvalid || !host_only().empty())
      return FixAveChunk::end_of_step();
    modify->clearstep_compute();
    const auto of = inputs_.values(*system, igroup, fmt::format("fix {} ave/chunk", id));
    if (!of) return FixAveChunk::end_of_step();
    if (irepeat == 0 || densityflag != 0) lay_out_bins();
    const Selection atoms(groupbit, present_shape(region()));
    sample_.clear();
    for (const AtomValues &batch : in_batches(*of)) {
      sample_.push_back(
          system->share(system->measure(this, atoms, BinnedSums{{}, bins_of(*cchunk), batch})));
    }
    system->check_fixes();
    invoked_.clear();
    for (Compute *compute : computes_of(*modify)) {
      invoked_.emplace_back(compute, compute->invoked_flag);
    }
    average();
  }

 private:
  Region *region() const {
    return cchunk->regionflag != 0 ? domain->get_region_by_id(cchunk->idregion) : nullptr;
  }

  // Whoever needs the atoms' chunks on the host in this step must still have them assigned.
  void lay_out_bins() {
    if (cchunk->invoked_ichunk != update->ntimestep) cchunk->invoked_ichunk = -1;
    const Scoped<int> everywhere(cchunk->regionflag, 0);
    without_atoms(lmp, [&] { cchunk->setup_chunks(); });
  }

  void average() {
    auto stand_ins = values;
    stand_ins.emplace_back().which = ArgInfo::COMPUTE;
    for (auto &value : stand_ins) {
      if (value.which == ArgInfo::VARIABLE) value.which = ArgInfo::COMPUTE;
      if (value.which == ArgInfo::COMPUTE) value.val.c = &delivery_;
    }
    delivery_.invoked_flag = 0;
    const Scoped<decltype(values)> replaced(values, stand_ins);
    const Scoped<bigint> assigned(cchunk->invoked_ichunk, update->ntimestep);
    without_atoms(lmp, [&] { FixAveChunk::end_of_step(); });
  }

  void deliver() {
    int first = 0;
    for (const std::vector<double> &batch : sample_) {
      const int count = std::min(nvalues - first, AtomValues::most);
      auto row = batch.begin();
      for (int bin = 0; bin < nchunk && row != batch.end(); ++bin, row += 1 + count) {
        count_one[bin] = row[0];
        std::copy_n(row + 1, count, values_one[bin] + first);
      }
      first += count;
    }
    // Stock has just cleared the marks by which it asks for the next sample's tallies.
    for (const auto &[compute, mark] : invoked_) compute->invoked_flag |= mark;
  }

  AtomInputs inputs_;
  Delivery delivery_;
  std::vector<std::vector<double>> sample_;         // the sums of each batch of values
  std::vector<std::pair<Compute *, int>> invoked_;  // with the marks that the sample has left
};

const Offer offer_ave_chunk([](Catalog &catalog) {
  catalog.add<Fix, FixAveChunkGale>("fix", "ave/chunk/gale");
});

}  // namespace
}  // namespace gale
