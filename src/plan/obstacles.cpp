#include "plan/obstacles.h"

#include <algorithm>

#include "atom.h"
#include "atom_vec.h"
#include "base/words.h"
#include "compute.h"
#include "force.h"
#include "integrate.h"
#include "min.h"
#include "modify.h"
#include "neighbor.h"
#include "plan/needs.h"
#include "resident/pair_parts.h"
#include "stock/defined.h"
#include "stock/hybrid_view.h"
#include "stock/internals.h"
#include "stock/names.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

void add_loop(LAMMPS *lmp, std::vector<Obstacle> &found) {
  const Update &update = *lmp->update;
  const bool minimizing = update.whichflag == 2;
  const auto *loop = minimizing ? dynamic_cast<const DeviceLoop *>(update.minimize)
                                : dynamic_cast<const DeviceLoop *>(update.integrate);
  if (loop == nullptr && minimizing) {
    found.push_back({fmt::format("min_style {} runs on the host", update.minimize_style),
                     "cg, sd, fire and quickmin are resident"});
  } else if (loop == nullptr) {
    found.push_back({fmt::format("run_style {} runs on the host", update.integrate_style),
                     "verlet is resident"});
  } else if (!loop->host_only().empty()) {
    found.push_back({loop->host_only()});
  }
  for (Fix *fix : fixes_of(*lmp->modify)) {
    const bool relaxes = minimizing && (lmp->modify->get_fix_mask(fix) & FixConst::MIN_ENERGY) != 0;
    if (relaxes && loop != nullptr && !loop->relaxes_with(*fix)) {
      const bool has_twin = std::string(fix->style) == "box/relax";
      const auto *twin = dynamic_cast<const DeviceFix *>(fix);
      found.push_back({title_of(*fix) + " is minimized on the host" +
                           (twin != nullptr ? " " + twin->host_only() : ""),
                       twin == nullptr && has_twin ? "use box/relax/gale or -sf gale" : ""});
    }
    if (utils::strmatch(fix->style, "^mdi") || std::string(fix->style) == "tune/kspace") {
      found.push_back({title_of(*fix) + " takes control of the run"});
    }
  }
}

// What keeps the sub-styles of a hybrid from sharing one resident system.
void add_hybrid(LAMMPS *lmp, const PairParts &parts, std::vector<Obstacle> &found) {
  for (const PairParts::Part &part : parts.on_device) {
    const bool has_company = parts.on_device.size() + parts.on_host.size() > 1;
    if (has_company && part.device->list_rules().all_pairs) {
      found.push_back({parts.title_of(part) + " has no cutoff, and cannot share a list"});
    }
    if (&part.device->module() != &parts.module()) {
      found.push_back({parts.title_of(part) + " runs on another device than the first",
                       "choose one with 'gale device'"});
    }
  }
  for (const PairParts::Part &part : parts.on_host) {
    if (HybridView::is_accelerated_otherwise(*part.pair)) {
      found.push_back({parts.title_of(part) + " belongs to another accelerator package"});
    }
  }
  if (!lmp->modify->get_fix_by_style("^NEIGH_HISTORY").empty()) {
    found.push_back({"a pair sub-style keeps a history of its contacts"});
  }
  // Stock then applies them to the sub-styles that follow.
  int index = 0;
  for (const Pair *style : HybridView::styles_of(parts.whole)) {
    if (style->compute_flag == 0 && HybridView::has_own_factors(*parts.hybrid, index)) {
      found.push_back({"a pair sub-style that is switched off has special factors of its own"});
    }
    ++index;
  }
  // Stock evaluates them while the forces are being summed.
  const Needs scales = needs_of_scales(lmp);
  if (scales_by_atom(parts.whole) || scales.fields().has_any(column::forces | column::tallies)) {
    found.push_back({"a scale of hybrid/scaled may depend on the forces, or on the atom"});
  }
}

}  // namespace

std::vector<Obstacle> obstacles_in_system(LAMMPS *lmp) {
  const Force &force = *lmp->force;
  std::vector<Obstacle> found;
  const auto add_if = [&](bool condition, const std::string &reason, const char *remedy = "") {
    if (condition) found.push_back({reason, remedy});
  };
  add_if(!settings_of(lmp).resident, "'gale resident off' is set");
  const PairParts parts(lmp);
  const bool switched_off = force.pair != nullptr && force.pair->compute_flag == 0;
  if (parts.on_device.empty() ||
      (parts.hybrid != nullptr && !HybridView::is_known(*parts.hybrid))) {
    add_if(parts.hybrid == nullptr || !switched_off,
           fmt::format("pair_style {} runs on the host", stock_name(force.pair_style)));
  } else if (parts.hybrid != nullptr) {
    add_hybrid(lmp, parts, found);
  }
  add_if(switched_off, "pair_modify compute is off");
  add_if(lmp->neighbor->includegroup != 0, "neigh_modify include orders the atoms on the host",
         "neigh_modify exclude is resident");
  add_if(comm_limits_ghosts(lmp), "comm_modify group picks the ghosts on the host",
         "the device has no need of it");
  add_if(lmp->atom->avec->forceclearflag != 0 || has_superellipsoids(lmp),
         fmt::format("atom_style {} has data that stays on the host", lmp->atom->atom_style));
  return found;
}

std::vector<Obstacle> obstacles_to_residence(LAMMPS *lmp) {
  if (lmp->update->whichflag == 0) return {{"the command runs on the host"}};
  std::vector<Obstacle> found;
  add_loop(lmp, found);
  for (const std::string &style : differencing_styles(lmp)) {
    found.push_back({style + " evaluates forces on the host's atoms",
                     "remove it for the stages that do not need it"});
  }
  const std::vector<Obstacle> more = obstacles_in_system(lmp);
  found.insert(found.end(), more.begin(), more.end());
  return found;
}

bool has_monte_carlo(LAMMPS *lmp) {
  const auto fixes = fixes_of(*lmp->modify);
  return std::any_of(fixes.begin(), fixes.end(), [](const Fix *fix) {
    return among(stock_name(fix->style),
                 "atom/swap mol/swap bond/swap gcmc widom sgcmc charge/regulation");
  });
}

std::vector<std::string> differencing_styles(LAMMPS *lmp) {
  std::vector<std::string> found;
  for (Fix *fix : fixes_of(*lmp->modify)) {
    // Such a fix acts in a step, and has no hook in a minimization.
    const bool idle = lmp->update->whichflag == 2 &&
                      (lmp->modify->get_fix_mask(fix) & FixConst::MIN_POST_FORCE) == 0;
    // Without EAM, sgcmc sets the run up anew for each attempt.
    const bool evaluates =
        among(stock_name(fix->style), "numdiff numdiff/virial gemc neighbor/swap hmc tfmc sgcmc");
    if (evaluates && !idle && !is_device_twin(*fix)) found.push_back(title_of(*fix));
  }
  for (const Compute *compute : computes_of(*lmp->modify)) {
    const std::string style = compute->style;
    const std::optional<Listed> entry =
        style == "born/matrix" ? listed(lmp, *compute) : std::nullopt;
    const bool analytic =
        entry && std::count(entry->words.begin(), entry->words.end(), "numdiff") == 0;
    if (stock_name(style) == "fep" && !is_device_twin(*compute)) {
      const auto *twin = dynamic_cast<const DeviceStyle *>(compute);
      found.push_back(title_of(*compute) + (twin != nullptr ? " " + twin->host_only() : ""));
    } else if (style == "fep/ta" || (style == "born/matrix" && !analytic)) {
      found.push_back(title_of(*compute));
    }
  }
  return found;
}

}  // namespace gale
