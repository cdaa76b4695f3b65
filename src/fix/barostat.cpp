#include "fix/barostat.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <typeinfo>

#include "compute_pressure.h"
#include "domain.h"
#include "force.h"
#include "modify.h"
#include "neighbor.h"
#include "plan/plan.h"
#include "resident/device_style.h"
#include "stock/defined.h"

using namespace LAMMPS_NS;

namespace gale {

bool has_whole_pressure(LAMMPS *lmp, const Fix &barostat, Compute &pressure,
                        const Compute *temperature) {
  if (typeid(pressure) != typeid(ComputePressure)) return false;
  const auto &own = static_cast<ComputePressure &>(pressure);
  const std::array parts{own.pairflag,     own.bondflag,   own.angleflag, own.dihedralflag,
                         own.improperflag, own.kspaceflag, own.fixflag};
  if (std::count(parts.begin(), parts.end(), 0) > 0 || own.pairhybridflag != 0 ||
      (own.keflag != 0 ? own.temperature : nullptr) != temperature) {
    return false;
  }
  const StepPlan &plan = *instance_of(lmp).plan;
  if (plan.has_host_forces || lmp->force->pair_match("^hybrid/scaled", 0) != nullptr) return false;
  for (const auto &tasks : plan.tasks) {
    for (const Task &task : tasks) {
      if (task.writes.has_any(field::stock_code)) return false;
    }
  }
  const auto fixes = fixes_of(*lmp->modify);
  return std::none_of(fixes.begin(), fixes.end(), [&](const Fix *other) {
    const auto *twin = dynamic_cast<const DeviceFix *>(other);
    const bool adds = other->virial_global_flag != 0 && other->thermo_virial != 0;
    const bool reshapes = (other->box_change & (Fix::BOX_CHANGE_SIZE | Fix::BOX_CHANGE_SHAPE)) != 0;
    return other != &barostat && (reshapes || other->rigid_flag != 0 ||
                                  (adds && (twin == nullptr || !twin->leaves_virial_on_device())));
  });
}

double volume_of(LAMMPS *lmp) {
  const Domain &domain = *lmp->domain;
  return domain.xprd * domain.yprd * (domain.dimension == 3 ? domain.zprd : 1);
}

double load_of(LAMMPS *lmp, double pressure) {
  const Pair *pair = lmp->force->pair;
  const double volume = volume_of(lmp);
  const double tail = pair != nullptr && pair->tail_flag != 0 ? pair->ptail / volume : 0;
  return pressure * volume / lmp->force->nktv2p - tail;
}

void couple_axes(LAMMPS *lmp, Regulation::Push &rule, int coupling, bool isotropic) {
  enum Coupling : std::uint8_t { none, xyz, xy, yz, xz };
  const auto couples = [&](int but) { return coupling != none && coupling != but; };
  rule.isotropic = isotropic;
  rule.coupled = {couples(yz), couples(xz),
                  couples(xy) && (lmp->domain->dimension == 3 || !isotropic)};
  rule.per_coupled = rule.coupled.x && rule.coupled.y && rule.coupled.z ? 1.0 / 3 : 0.5;
}

Regulation move_of(LAMMPS *lmp, ResidentSystem &system, Regulated &fix) {
  Regulation made = regulation(fix, Regulation::move_box);
  made.move.box = box_of(lmp);
  made.move.listed = system.listed_box();
  made.move.skin = lmp->neighbor->skin;
  return made;
}

}  // namespace gale
