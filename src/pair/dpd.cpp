// pair_style dpd and dpd/tstat

#include "base/catalog.h"

#ifdef GALE_HAS_DPD_BASIC

#include <cmath>
#include <list>

#include "base/scoped.h"
#include "pair/pair_gale.h"
#include "pair_dpd.h"
#include "pair_dpd_tstat.h"
#include "resident/noise_stream.h"
#include "stock/data.h"
#include "stock/ramp.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

template <class Stock>
class PairDpdGale : public PairGale<Stock> {
 public:
  using PairGale<Stock>::PairGale;

  PairTraits traits() const override {
    PairTraits traits;
    traits.reads_ids = true;
    traits.reads = column::v;
    return traits;
  }

  std::string uncovered() override {
    if (this->atom->tag_enable == 0) return "its noise needs atom IDs";
    const Box box = box_of(this->lmp);
    double cutoff = 0;
    for (int i = 1; i <= this->atom->ntypes; ++i) {
      for (int j = i; j <= this->atom->ntypes; ++j)
        cutoff = std::max(cutoff, this->setflag[i][j] != 0 ? this->cut[i][j] : 0);
    }
    for (int axis = 0; axis < this->domain->dimension; ++axis) {
      if (box.periodic[axis] && box.heights()[axis] < 2 * cutoff)
        return "in a box below two cutoffs, the images of a pair would share their noise";
    }
    return {};
  }

  void init_style() override {
    PairGale<Stock>::init_style();
    noise_.look_at_atoms(this->lmp);
  }

  PotentialSpec coefficients(const TypePairs &pairs) override {
    return DpdSpec{pairs.table([this](int i, int j) {
      return DpdPair<double>{this->cut[i][j], ramps ? 0 : this->a0[i][j],
                             std::sqrt(this->gamma[i][j])};
    })};
  }

  // A set-up finds the forces of the step that the last run ended with, noise and all.
  PairBath bath() override {
    const Update &update = *this->update;
    const bool again = update.ntimestep < std::exchange(last_step_, update.ntimestep);
    const std::uint32_t start = noise_.stream(this->lmp, again) + 0x9e3779b9U * this->seed;
    if constexpr (ramps) {
      if (this->t_start != this->t_stop)
        this->temperature = ramped(update, this->t_start, this->t_stop);
    }
    const double heat =
        instance_of(this->lmp).without_noise ? 0 : this->force->boltz * this->temperature;
    return {start + static_cast<std::uint32_t>(update.ntimestep), 2 * heat / update.dt,
            streaming_of(this->lmp)};
  }

  void compute(int eflag, int vflag) override {
    std::list<Scoped<double>> silenced;
    if (instance_of(this->lmp).without_noise) {
      if constexpr (ramps) silenced.emplace_back(this->t_stop, this->t_start);
      for (int i = 1; i <= this->atom->ntypes; ++i) {
        for (int j = 1; j <= this->atom->ntypes; ++j) silenced.emplace_back(this->sigma[i][j], 0.0);
      }
    }
    PairGale<Stock>::compute(eflag, vflag);
  }

 private:
  static constexpr bool ramps = std::is_same_v<Stock, PairDPDTstat>;

  NoiseStream noise_;
  bigint last_step_ = -1;
};

const Offer offer_dpd([](Catalog &catalog) {
  catalog.add<Pair, PairDpdGale<PairDPD>>("pair", "dpd/gale");
  catalog.add<Pair, PairDpdGale<PairDPDTstat>>("pair", "dpd/tstat/gale");
});

}  // namespace
}  // namespace gale

#endif
