// fix wall/region/gale

#include <algorithm>
#include <map>

#include "atom.h"
#include "fix/atom_virials.h"
#include "fix_wall_region.h"
#include "formulas/actions/walls.h"
#include "resident/late_error.h"
#include "resident/on_host.h"
#include "stock/regions.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// Names the first part whose surface stock gets wrong.
std::string fault_in_surface(const std::vector<RegionPart> &parts) {
  for (const RegionPart &part : parts) {
    const bool from_within = part.is_open || part.shape.interior != part.inside_out;
    const bool from_without = part.is_open || !from_within;
    const Solid::Kind kind = part.solid.kind;
    if (kind == Solid::ellipsoid || kind == Solid::ellipse) return "an ellipsoid";
    if (kind == Solid::cone && part.solid.axis == 1 && from_within) return "a cone along y";
    if (kind == Solid::cone && from_without && part.solid.radii.x * part.solid.radii.y == 0)
      return "a pointed cone";
    if (kind == Solid::cone && part.solid.radii.z - part.solid.origin[part.solid.axis] > 1e19)
      return "an endless cone";
    if (part.shape.kind == RegionShape::cylinder && (part.open_faces & 4) != 0)
      return "a cylinder with no side";
    if (part.parent < 0) continue;
    if (part.shape.turned) return "a part that rotates";
    if (part.inside_out && !part.hides_inside) return "a union from without";
    if (part.inside_out && part.is_open) return "an open part from without";
  }
  return {};
}

class FixWallRegionGale : public TallyingTwin<FixWallRegion> {
 public:
  FixWallRegionGale(LAMMPS *lmp, int narg, char **arg)
      : TallyingTwin(lmp, narg, arg), colloid_(words[4] == "colloid") {
    const std::map<std::string, WallPotential::Form> forms{{"lj93", WallPotential::lj93},
                                                           {"lj126", WallPotential::lj126},
                                                           {"lj1043", WallPotential::lj1043},
                                                           {"harmonic", WallPotential::harmonic},
                                                           {"morse", WallPotential::morse}};
    if (!colloid_) form_ = forms.at(words[4]);
  }

  std::string host_only() const override { return host_only_in(region); }
  Words inputs() const override { return reference_to(region); }

  // For a colloid, stock has the signs of the force and of the attraction wrong, and the shift of
  // another style.
  void init() override {
    FixWallRegion::init();
    const std::string fault = device_knows(region) ? fault_in_surface(parts_of(*region)) : "";
    own_surface_ = !fault.empty() &&
                   correct_stock(lmp, fmt::format("fix {} (wall/region) has the true surface of {}",
                                                  id, fault));
    own_colloid_ =
        colloid_ &&
        correct_stock(lmp, "fix wall/region colloid has the potential of fix wall/colloid");
    if (!own_colloid_) return;
    for (double *coefficient : {&coeff1, &coeff2, &coeff4}) *coefficient = -*coefficient;
    offset = 0;
  }

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return push_host_atoms(vflag);
    without_members(*system, [&] { FixWallRegion::post_force(vflag); });
    const std::vector<RegionPart> parts = parts_of(*region);
    const RegionPart *table = parts.size() == 1              ? nullptr
                              : region->dynamic_check() != 0 ? table_.upload(*system, parts)
                                                             : table_.holding(*system, parts);
    const Tripwire breach = breach_.arm(*system, update->ntimestep);
    act(*system, groupbit, wall_of(parts, table, breach, virials_.begin(*system)));
    if (vflag_global != 0) settle();
  }

  void check(ResidentSystem &system) override {
    if (const auto step = breach_.take(system)) {
      report_breach(*step);
    }
  }

 private:
  void report_breach(bigint step) const {
    error->one(FLERR,
               "Particle outside surface of region used in fix wall/region (fix {}, step {})", id,
               step);
  }

  RegionWall wall_of(const std::vector<RegionPart> &parts, const RegionPart *table,
                     const Tripwire &breach, Tensor6 *virials) const {
    return {{},          parts.back(), table,  static_cast<int>(parts.size()),
            potential(), colloid_,     breach, virials};
  }

  void push_host_atoms(int vflag) {
    if (!own_surface_) {
      FixWallRegion::post_force(vflag);
      if (own_colloid_) shift_host_energy();
      return;
    }
    {
      const Scoped<int> nobody(groupbit, 0);
      FixWallRegion::post_force(vflag);
    }
    const std::vector<RegionPart> parts = parts_of(*region);
    std::int64_t tripped = 0;
    const bool by_atom = evflag != 0 && vflag_atom != 0 && atom->nlocal > 0;
    auto *virials = by_atom ? reinterpret_cast<Tensor6 *>(vatom[0]) : nullptr;
    collect(act_on_host(host_view(lmp), groupbit,
                        wall_of(parts, parts.data(), {&tripped, 1}, virials)));
    if (tripped != 0) report_breach(update->ntimestep);
  }

  void shift_host_energy() {
    for (int i = 0; i < atom->nlocal; ++i) {
      if ((atom->mask[i] & groupbit) == 0) continue;
      const int contacts = region->surface(atom->x[i][0], atom->x[i][1], atom->x[i][2], cutoff);
      if (contacts > 0) ewall[0] -= contacts * potential().colloid_energy(cutoff, atom->radius[i]);
    }
  }

  WallPotential potential() const {
    return {form_,  epsilon,
            sigma,  form_ == WallPotential::morse ? alpha : 0,
            cutoff, form_ == WallPotential::harmonic ? 0 : offset};
  }

  void collect(const std::vector<double> &sums) override {
    std::copy_n(sums.begin(), 4, ewall);
    eflag = 0;
    if (vflag_global != 0) std::copy_n(sums.begin() + 4, 6, virial);
  }

  bool colloid_, own_colloid_ = false, own_surface_ = false;
  DeviceArray<RegionPart> table_{"parts of a region"};
  WallPotential::Form form_{};
  LateError breach_;
};

const Offer offer_wall_region([](Catalog &catalog) {
  catalog.add<Fix, FixWallRegionGale>("fix", "wall/region/gale");
});

}  // namespace
}  // namespace gale
