// compute fep/gale. The inherited code changes the coefficients, and takes that back.

#ifdef GALE_HAS_FEP

#include <algorithm>
#include <cmath>

#include "atom.h"
#include "base/scoped.h"
#include "compute/neighbor_twin.h"
#include "compute_fep.h"
#include "domain.h"
#include "force.h"
#include "formulas/actions/perturbation.h"
#include "input.h"
#include "kspace.h"
#include "pair/driver.h"
#include "plan/footprints.h"
#include "resident/pair_parts.h"
#include "resident/terms.h"
#include "stock/data.h"
#include "stock/hybrid_view.h"
#include "variable.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class ComputeFepGale : public ComputeTwin<ComputeFEP> {
 public:
  ComputeFepGale(LAMMPS *lmp, int narg, char **arg) : ComputeTwin(lmp, narg, arg) {
    for (int m = 0; m < npert; ++m) {
      if (changes_charges(perturb[m])) continue;
      const std::string name = present_name(lmp, perturb[m].pstyle);
      delete[] perturb[m].pstyle;
      perturb[m].pstyle = utils::strdup(name);
    }
  }

  Words inputs() const override {
    Words variables;
    for (int m = 0; m < npert; ++m) variables.push_back(std::string("v_") + perturb[m].var);
    return variables;
  }

  void compute_vector() override {
    // The force field ends as it was, so the precision need not be measured again.
    const Scoped<bool> unchanged(instance_.force_field_changed, instance_.force_field_changed);
    const Scoped<Arithmetic> exact(instance_.arithmetic, Arithmetic{});
    ResidentSystem *system = device();
    if (system == nullptr) {
      // Under `newton off` stock asks the k-space style whether to save the ghosts' forces.
      const Scoped<int> saves_them(force->newton, force->kspace == nullptr ? 1 : force->newton);
      return ComputeFEP::compute_vector();
    }
    invoked_vector = update->ntimestep;
    vector[0] = energy_added(*system);
    vector[2] = volume();
    vector[1] = std::exp(-vector[0] / (force->boltz * temp_fep)) * (volumeflag != 0 ? volume() : 1);
  }

 private:
  static bool changes_charges(const Perturb &change) {
    constexpr int of_atoms = 1;  // as stock numbers it
    return change.which == of_atoms;
  }

  double volume() const { return volume_of(box_of(lmp).edges); }
  double tail() const { return tailflag != 0 ? force->pair->etail / volume() : 0; }
  bool with_kspace() const {
    return chgflag != 0 && force->kspace != nullptr && force->kspace->compute_flag != 0;
  }

  std::string obstacle() const override {
    const PairParts parts(lmp);
    if (parts.on_device.empty() || !parts.on_host.empty() || gives_no_forces(parts.whole))
      return "with a pair style on the host";
    if (with_kspace() && device_kspace_of(*force) == nullptr)
      return "with a k-space style on the host";
    for (const PairParts::Part &part : parts.on_device) {
      const PairTraits traits = PairDriver::of(part.pair)->style().traits();
      if (traits.many_body || traits.oriented || traits.reads != 0 || traits.all_pairs)
        return "with pair_style " + PairDriver::of(part.pair)->name();
    }
    if (force->pair->tip4pflag != 0 && comm->nprocs > 1) {
      const std::vector<int> engines = parts.engines_of_ranks(lmp);
      if (*std::max_element(engines.begin(), engines.end()) > 0)
        return "with four-site water on several engines";
    }
    return obstacle_in_ghosts(lmp, /*in_present_box=*/true);
  }

  Perturbation::State state_of(const PairParts &parts) const {
    Perturbation::State state;
    for (const PairParts::Part &part : parts.on_device)
      state.pairs[part.index] = part.device->spec();
    if (with_kspace()) state.kspace = device_kspace_of(*force)->spec(std::nullopt);
    return state;
  }

  std::vector<double> added_charges() const {
    std::vector<double> added(chgflag != 0 ? atom->ntypes + 1 : 0);
    for (int m = 0; m < npert; ++m) {
      if (!changes_charges(perturb[m])) continue;
      const double step = input->variable->compute_equal(perturb[m].ivar);
      for (int type = perturb[m].ilo; type <= perturb[m].ihi; ++type) added[type] += step;
    }
    return added;
  }

  double energy_added(ResidentSystem &system) {
    system.revision();  // the host's changes go up before any of these is made
    const PairParts parts(lmp);
    const std::vector<double> added = added_charges();
    const Perturbation::State before = state_of(parts);
    const double tail_before = tail();

    const int changed = chgflag != 0 ? atom->nlocal + atom->nghost : 0;
    const std::vector<double> charges(atom->q, atom->q + changed);
    backup_params();
    perturb_params();
    const Perturbation::State after = state_of(parts);
    const double tail_after = tail();
    std::copy(charges.begin(), charges.end(), atom->q);
    restore_params();

    const ListRules rules = parts.list_rules();
    Request request = request_for(lmp, ENERGY_GLOBAL, 0);
    request.arithmetic.trial = true;
    for (const PairParts::Part &part : parts.on_device) {
      if (parts.hybrid != nullptr)
        request.weights.push_back(HybridView::weights_of(*parts.hybrid, part.index));
    }
    const std::vector<double> energies = system.measure(
        this, groupbit, Perturbation{&before, &after, &added, &rules, &request, box_of(lmp)});
    return energies[1] - energies[0] + (tail_after - tail_before);
  }
};

const Offer offer_fep([](Catalog &catalog) {
  catalog.add<Compute, ComputeFepGale>("compute", "fep/gale");
});

}  // namespace
}  // namespace gale

#endif
