#include "compute/idle_rotations.h"

#ifdef GALE_HAS_ASPHERE

#include <algorithm>
#include <array>

#include "atom.h"
#include "atom_vec_ellipsoid.h"
#include "base/messages.h"
#include "domain.h"
#include "fix_langevin.h"
#include "formulas/body_axis.h"
#include "formulas/rigid_body.h"
#include "interface/action.h"
#include "math_extra.h"
#include "pair_gayberne.h"
#include "pair_resquared.h"
#include "plan/needs.h"
#include "stock/data.h"
#include "stock/defined.h"
#include "stock/hybrid_view.h"
#include "stock/internals.h"
#include "stock/names.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// Of the heat in one degree of freedom. Rounding leaves far less than this in an idle one.
constexpr double most_spin = 1e-4;

// For each type. `doubt` gets the name of a style whose torques are not known.
std::vector<int> symmetries_of_pair_styles(LAMMPS *lmp, std::string &doubt) {
  const Force &force = *lmp->force;
  std::vector<int> axes(lmp->atom->ntypes + 1, force.pair != nullptr ? all_axes : 0);
  const auto follow_wells = [&](const auto *style) {
    for (int type = 1; style != nullptr && type <= lmp->atom->ntypes; ++type) {
      if (style->allocated == 0) axes[type] = 0;
      if (style->allocated != 0 && style->setwell[type] != 0)
        axes[type] &= symmetric_axes(style->well[type]);
    }
    return style != nullptr;
  };
  for (Pair *style : HybridView::styles_of(force.pair)) {
    int rank = 0;
    if (const auto *own = static_cast<int *>(style->extract("well_symmetries", rank))) {
      for (int type = 1; type <= lmp->atom->ntypes; ++type) axes[type] &= own[type];
      continue;
    }
    if (follow_wells(dynamic_cast<PairGayBerne *>(style)) ||
        follow_wells(dynamic_cast<PairRESquared *>(style)))
      continue;
    const std::string name = stock_name(HybridView::keyword_of(force, style));
    if (name != "zero" && force.pair_map->count(name + "/gale") == 0) doubt = "pair_style " + name;
  }
  return axes;
}

// Nothing, if that is not known.
std::optional<bool> turns_particles(LAMMPS *lmp, Fix &fix) {
  using namespace FixConst;
  constexpr int in_a_step = INITIAL_INTEGRATE | POST_INTEGRATE | PRE_EXCHANGE | PRE_FORCE |
                            POST_FORCE | FINAL_INTEGRATE | END_OF_STEP;
  if ((lmp->modify->get_fix_mask(&fix) & in_a_step) == 0) return false;
  const std::string style = stock_name(fix.style);
  if (const auto *bath = dynamic_cast<FixLangevin *>(&fix)) return bath->ascale != 0;
  if (fix.rigid_flag != 0 || among(style, "move brownian/asphere")) return true;
  if (lmp->modify->fix_map->count(style + "/gale") > 0) return false;
  const std::optional<Listed> entry = listed(lmp, fix);
  constexpr Fields turning = column::torque | column::angmom | column::orientation;
  if (entry && !entry->footprint.writes.has_any(turning)) return false;
  return {};
}

}  // namespace

IdleRotations::IdleRotations(LAMMPS *lmp, int group_bit) {
  const Atom &atom = *lmp->atom;
  const auto *shapes = dynamic_cast<AtomVecEllipsoid *>(lmp->atom->style_match("ellipsoid"));
  if (atom.mu_flag != 0 || has_superellipsoids(lmp)) return;
  const auto for_each_member = [&](const auto &visit) {
    for (int i = 0; i < atom.nlocal; ++i) {
      if ((atom.mask[i] & group_bit) != 0 && (atom.mask[i] & turned_) == 0 &&
          atom.ellipsoid[i] >= 0)
        visit(i, shapes->bonus[atom.ellipsoid[i]]);
    }
  };
  std::vector<std::pair<int, std::string>> unknown;
  std::vector<std::pair<int, BodyAxis>> aligned;
  for (Fix *fix : fixes_of(*lmp->modify)) {
    int rank = 0;
    if (const auto *axis = static_cast<BodyAxis *>(fix->extract("aligned_axis", rank)))
      aligned.emplace_back(fix->groupbit, *axis);
    const std::optional<bool> turns = turns_particles(lmp, *fix);
    if (turns == true) turned_ |= fix->groupbit;
    if (!turns) unknown.emplace_back(fix->groupbit, title_of(*fix));
  }
  std::string unknown_pair;
  const std::vector<int> of_wells = symmetries_of_pair_styles(lmp, unknown_pair);
  if (!unknown_pair.empty()) unknown.emplace_back(all_atoms, unknown_pair);

  // For each type: how many particles lack each symmetry, their spin about each axis, and their
  // heat.
  enum Sum : std::uint8_t { lacking = 0, spin = 3, heat = 6, sums };
  std::vector<std::array<double, sums>> found(atom.ntypes + 1);
  const bool flat = lmp->domain->dimension == 2;
  for_each_member([&](int i, auto &body) {
    auto &sum = found[atom.type[i]];
    double axes[3][3];
    MathExtra::quat_to_mat_trans(body.quat, axes);
    const Vec3d inertia = ellipsoid_inertia(body.shape, atom.rmass[i]);
    sum[heat] += atom.rmass[i] * MathExtra::lensq3(atom.v[i]);
    int symmetries = symmetric_axes(body.shape);
    for (const auto &[bit, choice] : aligned) {
      const int axis = choice.of(vector_at(body.shape));
      if ((atom.mask[i] & bit) != 0 && axis >= 0) symmetries &= 1 << axis;
    }
    for (int k = 0; k < 3; ++k) {
      const double energy = std::pow(MathExtra::dot3(axes[k], atom.angmom[i]), 2) / inertia[k];
      const bool counted = !flat || (symmetries & of_wells[atom.type[i]]) == all_axes ||
                           std::abs(axes[k][2]) > 1 - 1e-9;
      if (!counted || (symmetries >> k & 1) == 0) ++sum[lacking + k];
      sum[spin + k] += energy;
      sum[heat] += energy;
    }
  });
  MPI_Allreduce(MPI_IN_PLACE, found.data(), sums * (atom.ntypes + 1), MPI_DOUBLE, MPI_SUM,
                lmp->world);
  for (int type = 0; type <= atom.ntypes; ++type) {
    int idle = 0;
    for (int k = 0; k < 3; ++k) {
      const auto &sum = found[type];
      if ((of_wells[type] >> k & 1) != 0 && sum[lacking + k] == 0 &&
          sum[spin + k] <= most_spin * sum[heat] / 6)
        ++idle;
    }
    const bool round =
        of_wells[type] == all_axes &&
        found[type][lacking] + found[type][lacking + 1] + found[type][lacking + 2] == 0;
    by_type_.push_back(!round ? idle : idle < 3 ? 0 : flat ? 1 : 3);
  }

  for (const auto &[bit, title] : unknown) {
    bool matters = false;
    for_each_member([&, bit = bit](int i, auto &) {
      matters = matters || ((atom.mask[i] & bit) != 0 && by_type_[atom.type[i]] > 0);
    });
    if (on_any_rank(lmp->world, matters)) doubt_ = title;
    turned_ |= bit;
  }

  std::array<int, 2> range{-3, 0};  // the least is negated
  for (int i = 0; i < atom.nlocal; ++i) {
    if ((atom.mask[i] & group_bit) == 0) continue;
    const int idle = of(atom.type[i], atom.mask[i]);
    range = {std::max(range[0], -idle), std::max(range[1], idle)};
  }
  MPI_Allreduce(MPI_IN_PLACE, range.data(), 2, MPI_INT, MPI_MAX, lmp->world);
  of_each_ = -range[0] >= range[1] ? std::optional(range[1]) : std::nullopt;
}

}  // namespace gale

#endif
