// fix drude/transform/direct and inverse, each with /gale. The host never sees the reduced
// coordinates and masses, so the two work on the device together or not at all.

#ifdef GALE_HAS_DRUDE

#include <algorithm>
#include <vector>

#include "compute/drude_couples.h"
#include "domain.h"
#include "fix/twin.h"
#include "fix_drude_transform.h"
#include "group.h"
#include "plan/needs.h"
#include "stock/data.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// What the direct transform leaves for the inverse.
struct ReducedCouples {
  Couples couples;
  DeviceArray<Vec3d> crossings{"faces between cores and their partners"};
};

template <bool inverse>
class FixDrudeTransformGale : public FixTwin<FixDrudeTransform<inverse>> {
  using Stock = FixDrudeTransform<inverse>;
  using Direct = FixDrudeTransformGale<false>;
  using Inverse = FixDrudeTransformGale<true>;

 public:
  using FixTwin<Stock>::FixTwin;

  void init() override {
    Stock::init();
    const Atom &atoms = *this->atom;
    bool lacks = this->group->dynamic[this->igroup] != 0;
    for (int i = 0; i < atoms.nlocal; ++i) {
      lacks = lacks || (this->fix_drude->drudetype[atoms.type[i]] != NOPOL_TYPE &&
                        (atoms.mask[i] & this->groupbit) == 0);
    }
    has_all = !on_any_rank(this->world, lacks);
    const std::vector<Fix *> span = transformed();
    direct_ = span.empty() ? nullptr : dynamic_cast<Direct *>(span.front());
  }

  std::string host_only() const override {
    if (this->atom->rmass != nullptr) return "with per-atom masses";
    const std::vector<Fix *> span = transformed();
    const auto *last = span.empty() ? nullptr : dynamic_cast<Inverse *>(span.back());
    if (direct_ == nullptr || last == nullptr) return "without its one counterpart of GALE's";
    if (!direct_->has_all || !last->has_all) return "with a group that lacks some dipoles";
    for (auto fix = span.begin() + 1; fix + 1 != span.end(); ++fix) {
      const int hooks = FixConst::INITIAL_INTEGRATE | FixConst::FINAL_INTEGRATE;
      if ((this->modify->get_fix_mask(*fix) & hooks) == 0) continue;
      const std::string style = stock_name((*fix)->style);
      const bool integrates = among(style, "nve nvt npt nph") || utils::strmatch(style, "^rigid");
      if (!integrates || !is_device_twin(**fix)) return "around " + title_of(**fix);
    }
    return {};
  }

  void initial_integrate(int vflag) override {
    ResidentSystem *system = this->device();
    system != nullptr ? transform(*system) : Stock::initial_integrate(vflag);
  }

  void final_integrate() override {
    ResidentSystem *system = this->device();
    system != nullptr ? transform(*system) : Stock::final_integrate();
  }

  bool has_all = false;    // its group holds every core and Drude particle
  ReducedCouples reduced;  // of the direct one

 private:
  // The fixes from one transform to the other, if there are just two.
  std::vector<Fix *> transformed() const {
    const auto all = fixes_of(*this->modify);
    const auto transforms = [](const Fix *fix) {
      return utils::strmatch(fix->style, "^drude/transform");
    };
    if (std::count_if(all.begin(), all.end(), transforms) != 2) return {};
    const auto first = std::find_if(all.begin(), all.end(), transforms);
    return {first, std::find_if(first + 1, all.end(), transforms) + 1};
  }

  void transform(ResidentSystem &system) {
    const Atom &atoms = *this->atom;
    const FixDrude &drudes = *this->fix_drude;
    const CoupleAction couples = direct_->reduced.couples.on(this->lmp, system, [&](int i) {
      return drudes.drudetype[atoms.type[i]] == CORE_TYPE ? drudes.drudeid[i] : Couples::none;
    });
    constexpr double unset = 1.5;  // stock's coefficient of a type with no dipole is above it
    std::vector<ReduceCouples::OfType> types(atoms.ntypes + 1);
    for (int type = 1; type <= atoms.ntypes; ++type)
      types[type] = {atoms.mass[type], this->mcoeff[type] < unset ? this->mcoeff[type] : 0};
    system.apply(this, all_atoms,
                 ReduceCouples{couples, inverse, of_types_.holding(system, types),
                               Periods(box_of(this->lmp)),
                               direct_->reduced.crossings.on(system, couples.count)});
  }

  Direct *direct_ = nullptr;
  DeviceArray<ReduceCouples::OfType> of_types_{"masses of cores and Drude particles"};
};

const Offer offer_drude_transform([](Catalog &catalog) {
  catalog.add<Fix, FixDrudeTransformGale<false>>("fix", "drude/transform/direct/gale");
  catalog.add<Fix, FixDrudeTransformGale<true>>("fix", "drude/transform/inverse/gale");
});

}  // namespace
}  // namespace gale

#endif
