// fix ave/chunk/gale

#include "compute/chunks.h"
#include "fix/sampling_twin.h"
#include "fix_ave_chunk.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixAveChunkGale : public SamplingTwin<FixAveChunk> {
 public:
  FixAveChunkGale(LAMMPS *lmp, int narg, char **arg) : SamplingTwin(lmp, narg, arg) {
    inputs_.add_all(values);
  }

  std::string host_only() const override {
    if (biasflag != 0) return "with a bias";
    const std::string obstacle = DeviceChunks::host_only(*cchunk);
    return obstacle.empty() ? SamplingTwin::host_only() : obstacle;
  }
  Words inputs() const override {
    return joined(DeviceChunks::inputs(*cchunk), SamplingTwin::inputs());
  }

  void end_of_step() override {
    if (update->ntimestep != nvalid) return;
    const auto sample = values_on_device();
    if (!sample) return FixAveChunk::end_of_step();
    ResidentSystem &system = *device();
    const Bins bins = assign(system);
    std::vector<std::vector<double>> sums;
    for (const AtomValues &batch : in_batches(*sample))
      sums.push_back(system.share(system.measure(this, groupbit, BinnedSums{bins, batch})));
    system.check_fixes();
    const DeviceChunks::AsAssigned assigned(*cchunk);
    keep_books([&] { deliver(sums); });
  }

 private:
  // Stock locks the chunks for an average between counting and assigning them, and those with
  // `ids nfreq` are stored only under a lock.
  Bins assign(ResidentSystem &system) {
    constexpr int ids_nfreq = 1, ave_one = 0;
    const bool locks = cchunk->lockfix == nullptr && (nrepeat > 1 || ave != ave_one);
    if (!locks || cchunk->idsflag != ids_nfreq) return chunks_.assign(system, *cchunk);
    system.settle_ranks();
    cchunk->setup_chunks();
    const Scoped<Fix *> locked(cchunk->lockfix, this);
    const Scoped<bigint> from(cchunk->lockstart, update->ntimestep);
    return chunks_.assign(system, *cchunk);
  }

  void deliver(const std::vector<std::vector<double>> &sums) {
    int first = 0;
    for (const std::vector<double> &batch : sums) {
      const int count = std::min(nvalues - first, AtomValues::most);
      auto row = batch.begin();
      for (int bin = 0; bin < nchunk && row != batch.end(); ++bin, row += 1 + count) {
        count_one[bin] = row[0];
        std::copy_n(row + 1, count, values_one[bin] + first);
      }
      first += count;
    }
  }

  DeviceChunks chunks_;
};

const Offer offer_ave_chunk([](Catalog &catalog) {
  catalog.add<Fix, FixAveChunkGale>("fix", "ave/chunk/gale");
});

}  // namespace
}  // namespace gale
