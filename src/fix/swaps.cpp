// fix thermal/conductivity/gale and viscosity/gale
//
// The device finds each pair of atoms, and the stock code has the two trade their velocities.

#include "formulas/actions/swaps.h"

#include "domain.h"
#include "fix/stand_in_atoms.h"
#include "fix/twin.h"
#include "fix_thermal_conductivity.h"
#ifdef GALE_HAS_EXTRA_FIX
#include "fix_viscosity.h"
#endif

using namespace LAMMPS_NS;

namespace gale {
namespace {

template <class Stock>
class FixSwapGale : public FixTwin<Stock> {
 public:
  using FixTwin<Stock>::FixTwin;

  std::string host_only() const override {
    return this->atom->tag_enable != 0 ? "" : "with no atom IDs";
  }

  void end_of_step() override {
    ResidentSystem *system = this->device();
    if (system == nullptr || !host_only().empty()) return Stock::end_of_step();
    std::vector<StandInAtom> atoms;
    if (this->domain->box_change != 0)  // stock then lays out its slabs anew
      with_atoms(this->lmp, atoms, [&] { Stock::end_of_step(); });
    std::vector<int> ids;
    for (Slabs slabs = present_slabs(); static_cast<int>(ids.size()) < 2 * this->nswap;) {
      if (!take_next_pair(*system, slabs)) break;
      const ReadAtoms pair{{}, {slabs.taken[0].id, slabs.taken[1].id}};
      const std::vector<double> found = system->measure(this, this->groupbit, pair);
      for (const double *one : {found.data(), &found[ReadAtoms::sums / 2]})
        atoms.push_back({vector_at(one), vector_at(one + 3), one[6], this->groupbit});
      ids.insert(ids.end(), pair.ids, pair.ids + 2);
    }
    with_atoms(this->lmp, atoms, [&] { Stock::end_of_step(); });
    for (std::size_t k = 0; k < ids.size(); k += 2) {
      system->apply(this, this->groupbit,
                    SetVelocities{{}, {ids[k], ids[k + 1]}, {atoms[k].v, atoms[k + 1].v}});
    }
  }

 private:
  Slabs present_slabs() const {
    Slabs slabs{0,
                this->boxlo,
                this->boxhi,
                this->periodicity != 0 ? this->prd : 0,
                {this->slablo_lo, this->slabhi_lo},
                {this->slablo_hi, this->slabhi_hi},
                -1,
                0};
    if constexpr (std::is_same_v<Stock, FixThermalConductivity>) {
      slabs.axis = this->edim;
    } else {
      slabs.axis = this->pdim;
      slabs.velocity_axis = this->vdim;
      slabs.target = this->vtarget;
    }
    return slabs;
  }

  // False if either slab has no candidate left.
  bool take_next_pair(ResidentSystem &system, Slabs &slabs) {
    const std::vector<double> best =
        system.measure(this, this->groupbit, RankCandidates{{}, slabs});
    if (best[0] == -HUGE_VAL || best[1] == -HUGE_VAL) return false;
    const std::vector<double> first =
        system.measure(this, this->groupbit, RankCandidates{{}, slabs, {best[0], best[1]}});
    for (int k = 0; k < 2; ++k) slabs.taken[k] = {best[k], static_cast<int>(-first[2 + k])};
    return true;
  }
};

const Offer offer_swaps([](Catalog &catalog) {
  catalog.add<Fix, FixSwapGale<FixThermalConductivity>>("fix", "thermal/conductivity/gale");
#ifdef GALE_HAS_EXTRA_FIX
  catalog.add<Fix, FixSwapGale<FixViscosity>>("fix", "viscosity/gale");
#endif
});

}  // namespace
}  // namespace gale
