// compute reduce/chunk/gale

#include <algorithm>
#include <functional>

#include "arg_info.h"
#include "compute/atom_inputs.h"
#include "compute/chunk_twin.h"
#include "compute_reduce_chunk.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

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
    reduce([&] { array_on_host(); });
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

const Offer offer_reduce_chunk([](Catalog &catalog) {
  catalog.add<Compute, ComputeReduceChunkGale>("compute", "reduce/chunk/gale");
});

}  // namespace
}  // namespace gale
