#include "compute/atom_inputs.h"

#include "arg_info.h"
#include "base/exactly.h"
#include "compute_ke_atom.h"
#include "compute_pe_atom.h"
#include "compute_stress_atom.h"
#include "fix.h"
#include "force.h"
#include "kspace.h"
#include "modify.h"
#include "resident/pair_parts.h"
#include "resident/topology.h"
#include "stock/names.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

template <class Style>
std::uint8_t terms_of(const Style &compute) {
  const Pair *style = compute.force->pair;
  const bool pair = compute.pairflag != 0 && style != nullptr && style->compute_flag != 0;
  return compute.bondflag << bonds | compute.angleflag << angles |
         compute.dihedralflag << dihedrals | compute.improperflag << impropers |
         (pair ? AtomValue::pair_term : 0);
}

// The first of the tallies that it sums and the device lacks.
template <class Style>
std::string missing_tallies(LAMMPS *lmp, const Style &compute) {
  const Force &force = *lmp->force;
  if (compute.kspaceflag != 0 && force.kspace != nullptr && force.kspace->compute_flag != 0) {
    return fmt::format("kspace_style {}", stock_name(force.kspace_style));
  }
  const PairParts parts(lmp);
  if ((terms_of(compute) & AtomValue::pair_term) != 0 && parts.hybrid != nullptr &&
      !parts.on_host.empty()) {
    return parts.title_of(parts.on_host[0]);
  }
  const auto on_host = why_bonded_on_host(lmp);
  for (int kind = 0; kind < bonded_classes; ++kind) {
    // Some bonded styles, dihedral charmm among them, add to the pair style's tallies.
    const bool matters = (terms_of(compute) & (1 << kind | AtomValue::pair_term)) != 0;
    if (matters && !on_host[kind].empty()) return on_host[kind];
  }
  for (const Fix *fix : lmp->modify->get_fix_list()) {
    const bool adds = compute.peatomflag != 0
                          ? fix->energy_peratom_flag != 0 && fix->thermo_energy != 0
                          : fix->virial_peratom_flag != 0 && fix->thermo_virial != 0;
    if (compute.fixflag != 0 && adds)
      return fmt::format("fix {} ({})", fix->id, stock_name(fix->style));
  }
  return {};
}

}  // namespace

std::string AtomInputs::obstacle(const Input &input) const {
  if (input.which == ArgInfo::VARIABLE) return "with an atom-style variable";
  if (input.which == ArgInfo::FIX) return "with the per-atom values of fix " + input.id;
  const Compute *compute =
      input.which == ArgInfo::COMPUTE ? modify->get_compute_by_id(input.id) : nullptr;
  if (compute == nullptr || exactly<ComputeKEAtom>(*compute) != nullptr) return {};

  std::string missing;
  if (const auto *energy = exactly<ComputePEAtom>(*compute)) {
    missing = missing_tallies(lmp, *energy);
  } else if (const auto *stress = exactly<ComputeStressAtom>(*compute)) {
    if (stress->keflag != 0 && stress->biasflag != 0) return "with a bias in compute " + input.id;
    missing = missing_tallies(lmp, *stress);
  } else {
    return fmt::format("with compute {} ({})", input.id, stock_name(compute->style));
  }
  return missing.empty() ? missing : "with the per-atom tallies of " + missing;
}

const std::string &AtomInputs::host_only() const {
  if (instance_.resident != nullptr && host_only_) return *host_only_;
  host_only_.emplace();
  for (const Input &input : inputs_) {
    if (host_only_->empty()) host_only_ = obstacle(input);
  }
  return *host_only_;
}

AtomValue AtomInputs::value_of(const Input &input) const {
  const auto index = static_cast<std::uint8_t>(input.index);
  switch (input.which) {
    case ArgInfo::X: return {AtomValue::position, index};
    case ArgInfo::V: return {AtomValue::velocity, index};
    case ArgInfo::F: return {AtomValue::force, index};
    case ArgInfo::DENSITY_NUMBER: return {AtomValue::one};
    case ArgInfo::DENSITY_MASS:
    case ArgInfo::MASS: return {AtomValue::mass};
    case ArgInfo::TEMPERATURE: return {AtomValue::twice_kinetic};
    default: break;
  }
  const Compute &compute = *modify->get_compute_by_id(input.id);
  if (const auto *energy = exactly<ComputePEAtom>(compute)) {
    return {AtomValue::energy, 0, terms_of(*energy), compute.groupbit};
  }
  if (const auto *stress = exactly<ComputeStressAtom>(compute)) {
    return {AtomValue::stress, static_cast<std::uint8_t>(index - 1),
            terms_of(*stress), compute.groupbit,
            -force->nktv2p,    stress->keflag != 0 ? force->mvv2e : 0};
  }
  return {AtomValue::twice_kinetic, 0, 0, compute.groupbit, force->mvv2e / 2};
}

// The mark for per-atom values would pass off the host's old ones as current.
void AtomInputs::mark_as_invoked() const {
  for (const Input &input : inputs_) {
    if (input.which == ArgInfo::COMPUTE)
      modify->get_compute_by_id(input.id)->invoked_flag |= Compute::INVOKED_SCALAR;
  }
}

std::optional<std::vector<AtomValue>> AtomInputs::values(ResidentSystem &system,
                                                         const std::string &cause) const {
  const bool has_tallies = system.has_tallies();
  const auto tallied = [&](bigint step) { return step == update->ntimestep && has_tallies; };
  std::vector<AtomValue> values;
  for (const Input &input : inputs_) {
    values.push_back(value_of(input));
    if ((values.back().kind == AtomValue::energy && !tallied(update->eflag_atom)) ||
        (values.back().kind == AtomValue::stress && !tallied(update->vflag_atom))) {
      system.fetch(column::x | column::v | column::f | column::tallies, cause);
      return {};
    }
  }
  mark_as_invoked();
  return values;
}

std::vector<AtomValues> in_batches(const std::vector<AtomValue> &values) {
  std::vector<AtomValues> batches;
  for (const AtomValue &value : values) {
    if (batches.empty() || batches.back().count == AtomValues::most) batches.emplace_back();
    batches.back().value[batches.back().count++] = value;
  }
  return batches;
}

}  // namespace gale
