// fix box/relax/gale

#include "fix/box_relax.h"

#include <algorithm>
#include <array>

#include "domain.h"
#include "fix/barostat.h"
#include "fix/twin.h"
#include "fix_box_relax.h"
#include "force.h"
#include "kspace.h"
#include "pair.h"
#include "plan/needs.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixBoxRelaxGale : public FixTwin<FixBoxRelax> {
 public:
  using FixTwin::FixTwin;

  std::string host_only() const override {
    if (!rfix.empty()) return "with rigid bodies";
    for (const char *name : {id_temp, id_press}) {
      if (!works_on_device(lmp, modify->get_compute_by_id(name))) {
        return std::string("with the compute ") + name;
      }
    }
    return {};
  }

  // Each trial of a line search begins with a step of zero, which restores the box and is followed
  // by a return of the atoms to the start.
  void min_step(double alpha, double *direction) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixBoxRelax::min_step(alpha, direction);
    const auto reshape = [&] {
      const Scoped<int> ghosts(atom->nghost, 0);
      const Scoped<int> later(kspace_flag, 0);
      without_atoms(lmp, [&] { FixBoxRelax::min_step(alpha, direction); });
    };
    if (alpha == 0) {
      system->push(operation(Operation::return_to_start, all_atoms));
      reshape();
    } else {
      change_box(lmp, *system, allremap != 0 ? all_atoms : groupbit, reshape);
    }
    if (kspace_flag != 0) force->kspace->setup();
  }

  std::optional<BoxRelaxation> for_device() {
    const bool stressed = deviatoric_flag != 0 && std::count(sigma, sigma + 6, 0.0) < 6;
    const bool resets = deviatoric_flag != 0 && nreset_h0 > 0;
    if ((stressed && domain->triclinic != 0) || resets || dimension != 3 ||
        domain->nonperiodic == 2 || !has_whole_pressure(lmp, *this, *pressure, nullptr))
      return {};
    BoxRelaxation rule{};
    rule.freedoms = min_dof();
    rule.group_bit = allremap != 0 ? all_atoms : groupbit;
    const bool isotropic = rule.freedoms == 1;
    std::copy_n(p_flag, 6, rule.drives);
    std::copy_n(std::array{scaleyz, scalexz, scalexy}.begin(), 3, rule.carries);
    Regulation::Push coupling{};
    couple_axes(lmp, coupling, pcouple, isotropic);
    rule.coupled = coupling.coupled;
    rule.pressure = pv2e * (isotropic ? p_target[0] : p_hydro);
    if (stressed) rule.stress = vector_at(sigma) * pv2e;
    rule.largest_strain = vmax;
    rule.fixed_point = vector_at(fixedpoint);
    rule.first_lengths = {xprdinit, yprdinit, zprdinit};
    rule.first_volume = vol0;
    rule.reference = {h0[0], h0[1], h0[2], h0[3], h0[4], h0[5]};
    if (force->pair != nullptr && force->pair->tail_flag != 0)
      rule.tail_virial = force->pair->ptail;
    return rule;
  }
};

const Offer offer_box_relax([](Catalog &catalog) {
  catalog.add<Fix, FixBoxRelaxGale>("fix", "box/relax/gale");
});

}  // namespace

std::optional<BoxRelaxation> box_relaxation_of(LAMMPS *lmp) {
  for (Fix *fix : fixes_of(*lmp->modify)) {
    if (auto *twin = dynamic_cast<FixBoxRelaxGale *>(fix)) return twin->for_device();
  }
  return {};
}

}  // namespace gale
