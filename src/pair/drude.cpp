// The pair styles that damp Drude dipoles: thole, lj/cut/thole/long and coul/tt.

#ifdef GALE_HAS_DRUDE

#include <algorithm>
#include <memory>

#include "atom.h"
#include "base/catalog.h"
#include "error.h"
#include "fix_drude.h"
#include "pair/pair_gale.h"
#include "pair_coul_tt.h"
#include "pair_lj_cut_thole_long.h"
#include "pair_thole.h"
#include "stock/data.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// Every rank has all poles by ID, so that a ghost or a guest needs no partner beside it.
class PoleTable : protected Pointers {
 public:
  using Pointers::Pointers;
  using Poles = std::vector<PolarizableSpec::Pole>;

  tagint highest_id() const {
    tagint highest = 0;
    for (int i = 0; i < atom->nlocal; ++i) highest = std::max(highest, atom->tag[i]);
    MPI_Allreduce(MPI_IN_PLACE, &highest, 1, MPI_LMP_TAGINT, MPI_MAX, world);
    return highest;
  }

  // Between stock's two transforms, the fix has indices in the place of its IDs.
  bool is_outdated(const FixDrude &drudes) const {
    if (!poles_) return true;
    bool differs = false;
    for (int i = 0; !drudes.is_reduced && !differs && i < atom->nlocal; ++i)
      differs = !fits(drudes, i);
    return on_any_rank(world, differs);
  }

  std::shared_ptr<const Poles> of(const FixDrude &drudes) {
    if (is_outdated(drudes)) renew(drudes);
    return poles_;
  }

 private:
  bool fits(const FixDrude &drudes, int i) const {
    const Poles &poles = *poles_;
    if (atom->tag[i] >= static_cast<tagint>(poles.size())) return false;
    const PolarizableSpec::Pole &pole = poles[atom->tag[i]];
    const int kind = drudes.drudetype[atom->type[i]];
    if (kind == NOPOL_TYPE) return pole.partner == 0;
    return pole.partner == drudes.drudeid[i] &&
           pole.induced == (kind == DRUDE_TYPE ? atom->q[i] : -poles[pole.partner].induced);
  }

  void renew(const FixDrude &drudes) {
    const int size = highest_id() + 1;
    std::vector<int> partners(size);
    std::vector<double> induced(size);
    bool lacks_partner = false;
    for (int i = 0; i < atom->nlocal; ++i) {
      const int kind = drudes.drudetype[atom->type[i]];
      if (kind == NOPOL_TYPE) continue;
      const tagint partner = drudes.drudeid[i];
      if (partner <= 0 || partner >= size) {
        lacks_partner = true;
        continue;
      }
      partners[atom->tag[i]] = partner;
      if (kind != DRUDE_TYPE) continue;
      induced[atom->tag[i]] = atom->q[i];
      induced[partner] = -atom->q[i];
    }
    if (on_any_rank(world, lacks_partner)) error->all(FLERR, "Drude partner not found");
    MPI_Allreduce(MPI_IN_PLACE, partners.data(), size, MPI_INT, MPI_SUM, world);
    MPI_Allreduce(MPI_IN_PLACE, induced.data(), size, MPI_DOUBLE, MPI_SUM, world);
    Poles poles(size);
    for (int id = 0; id < size; ++id) poles[id] = {induced[id], partners[id]};
    poles_ = std::make_shared<const Poles>(std::move(poles));
  }

  std::shared_ptr<const Poles> poles_;
};

template <class Stock>
class PairDamped : public PairGale<Stock> {
 public:
  explicit PairDamped(LAMMPS *lmp) : PairGale<Stock>(lmp), poles_(lmp) {}

  PairTraits traits() const override {
    PairTraits traits;
    // The kernel looks for an atom's partner among its special pairs.
    traits.charged = traits.reads_ids = traits.keeps_specials = true;
    return traits;
  }

  std::string uncovered() override {
    const bigint most = std::max<bigint>(8 * this->atom->natoms, 1 << 22);
    return poles_.highest_id() > most ? "the atom IDs have wide gaps, which reset_atoms id closes"
                                      : "";
  }

  // A fix may change the charges with no word to the pair style.
  void compute(int eflag, int vflag) override {
    if (this->driver().offloads() && poles_.is_outdated(*this->fix_drude))
      this->driver().coefficients_changed();
    PairGale<Stock>::compute(eflag, vflag);
  }

  PotentialSpec coefficients(const TypePairs &pairs) override {
    PolarizableSpec spec;
    spec.damping =
        tang_toennies ? PolarizableSpec::Damping::tang_toennies : PolarizableSpec::Damping::thole;
    if constexpr (with_ewald) {
      spec.ewald = PolarizableSpec::Ewald::spreads_all;
      spec.screening = this->g_ewald;
    }
    spec.pairs = pairs.table([this](int i, int j) { return pair_of(i, j); });
    spec.poles = poles_.of(*this->fix_drude);
    return spec;
  }

 private:
  static constexpr bool tang_toennies = std::is_same_v<Stock, PairCoulTT>;
  static constexpr bool with_ewald = std::is_same_v<Stock, PairLJCutTholeLong>;

  PolarizableSpec::Pair pair_of(int i, int j) const {
    const double unit = this->force->qqrd2e;
    if constexpr (with_ewald) {
      return {{this->cut_ljsq[i][j], this->lj3[i][j], this->lj4[i][j], this->offset[i][j]},
              {this->cut_coulsq, unit},
              this->ascreen[i][j],
              0};
    } else if constexpr (tang_toennies) {
      const double prefactor = unit * this->scale[i][j] * this->c[i][j];
      return {{}, {this->cutsq[i][j], prefactor}, this->b[i][j], this->ntt[i][j]};
    } else {
      return {{}, {this->cutsq[i][j], unit * this->scale[i][j]}, this->ascreen[i][j], 0};
    }
  }

  PoleTable poles_;
};

const Offer offer_drude([](Catalog &catalog) {
  catalog.add<Pair, PairDamped<PairThole>>("pair", "thole/gale");
  catalog.add<Pair, PairDamped<PairCoulTT>>("pair", "coul/tt/gale");
#ifdef GALE_HAS_KSPACE
  catalog.add<Pair, PairDamped<PairLJCutTholeLong>>("pair", "lj/cut/thole/long/gale");
#endif
});

}  // namespace
}  // namespace gale

#endif
