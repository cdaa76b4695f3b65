// fix ave/histo/gale

#include "fix/sampling_twin.h"
#include "fix_ave_histo.h"
#include "formulas/actions/histograms.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixAveHistoGale : public SamplingTwin<FixAveHisto> {
 public:
  FixAveHistoGale(LAMMPS *lmp, int narg, char **arg) : SamplingTwin(lmp, narg, arg) {
    if (kind == of_atoms) inputs_.add_all(values);
  }

  std::string host_only() const override {
    if (kind == of_atoms) return SamplingTwin::host_only();
    return kind == global ? "with global values" : "with local values";
  }

  void end_of_step() override {
    if (update->ntimestep != nvalid) return;
    const auto sample = values_on_device();
    if (!sample) return FixAveHisto::end_of_step();
    std::vector<std::vector<double>> counts;
    std::vector<std::vector<double>> extremes;
    ResidentSystem &system = *device();
    int *bins = bins_.on(system, system.engine_atoms());
    const int outside = beyond == ignored ? nbins : -1;
    for (const AtomValue &value : *sample) {
      system.apply({this, 1}, groupbit,
                   BinValues{{}, value, bins, nbins, lo, hi, bininv, beyond == extra, outside});
      counts.push_back(system.share(system.measure(this, groupbit, BinnedSums{{bins, nbins + 1}})));
      extremes.push_back(system.sums({this, 1}));
    }
    system.check_fixes();
    keep_books([&] {
      for (std::size_t k = 0; k < counts.size(); ++k) add(counts[k], extremes[k]);
    });
  }

 private:
  static constexpr int global = 1, of_atoms = 2, ignored = 0, extra = 2;  // as stock numbers them

  void add(const std::vector<double> &counts, const std::vector<double> &extremes) {
    for (int k = 0; k < nbins; ++k) {
      bin[k] += counts[k];
      stats[0] += counts[k];
    }
    stats[1] += counts[nbins];
    stats[2] = std::min(stats[2], -extremes[0]);
    stats[3] = std::max(stats[3], extremes[1]);
  }

  DeviceArray<int> bins_{"atoms' bins"};
};

const Offer offer_ave_histo([](Catalog &catalog) {
  catalog.add<Fix, FixAveHistoGale>("fix", "ave/histo/gale");
});

}  // namespace
}  // namespace gale
