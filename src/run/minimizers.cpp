#include "run/minimizers.h"

#include <array>
#include <string>
#include <tuple>
#include <typeinfo>

#include "min_cg.h"
#include "min_fire.h"
#include "min_quickmin.h"
#include "min_sd.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

struct Minimizer {
  const char *name;
  const std::type_info &stock;
  Min *(*make)(LAMMPS *);
};

std::array<Minimizer, 4> minimizers() {
  return {{{"cg", typeid(MinCG), make_cg},
           {"sd", typeid(MinSD), make_sd},
           {"fire", typeid(MinFire), make_fire},
           {"quickmin", typeid(MinQuickMin), make_quickmin}}};
}

// All that min_modify sets.
auto options_of(Min &m) {
  return std::tie(m.dmax, m.linestyle, m.normstyle, m.delaystep, m.dtgrow, m.dtshrink, m.alpha0,
                  m.alphashrink, m.tmax, m.tmin, m.integrator, m.halfstepback_flag,
                  m.delaystep_start_flag, m.max_vdotf_negatif, m.abcflag);
}

}  // namespace

void register_minimizers(LAMMPS *lmp) {
  for (const Minimizer &style : minimizers()) {
    (*lmp->update->minimize_map)[std::string(style.name) + "/gale"] = style.make;
  }
}

void take_over_minimizers(LAMMPS *lmp) {
  Update &update = *lmp->update;
  for (const Minimizer &style : minimizers()) {
    (*update.minimize_map)[style.name] = style.make;
    Min *present = update.minimize;  // null after a min_style command that failed
    if (update.whichflag != 0 || present == nullptr || typeid(*present) != style.stock) continue;
    update.minimize = style.make(lmp);
    options_of(*update.minimize) = options_of(*present);
    delete present;
  }
}

}  // namespace gale
