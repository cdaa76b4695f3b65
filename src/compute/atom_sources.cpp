#include "compute/atom_sources.h"

#include <map>

#include "atom.h"
#include "base/exactly.h"
#include "compute_ke_atom.h"
#include "compute_pe_atom.h"
#include "compute_property_atom.h"
#include "compute_stress_atom.h"
#include "fix.h"
#include "force.h"
#include "kspace.h"
#include "modify.h"
#include "plan/footprints.h"
#include "resident/pair_parts.h"
#include "resident/topology.h"
#include "stock/defined.h"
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
  for (const Fix *fix : fixes_of(*lmp->modify)) {
    const bool adds = compute.peatomflag != 0
                          ? fix->energy_peratom_flag != 0 && fix->thermo_energy != 0
                          : fix->virial_peratom_flag != 0 && fix->thermo_virial != 0;
    if (compute.fixflag != 0 && adds)
      return fmt::format("fix {} ({})", fix->id, stock_name(fix->style));
  }
  return {};
}

struct Attribute {
  AtomValue value;
  int Atom::*flag;  // that says whether the atoms have it; null if all do
};

std::map<std::string, Attribute> all_attributes() {
  std::map<std::string, Attribute> all{
      {"id", {{AtomValue::id}, &Atom::tag_enable}},
      {"type", {{AtomValue::type}, nullptr}},
      {"mass", {{AtomValue::mass}, nullptr}},
      {"mol", {{AtomValue::molecule}, &Atom::molecule_flag}},
      {"q", {{AtomValue::charge}, &Atom::q_flag}},
      {"radius", {{AtomValue::radius}, &Atom::radius_flag}},
      {"diameter", {{AtomValue::radius, 0, 0, all_atoms, 2}, &Atom::radius_flag}},
      {"mu", {{AtomValue::dipole, 3}, &Atom::mu_flag}}};
  for (std::uint8_t k = 0; k < 3; ++k) {
    const std::string axis(1, "xyz"[k]);
    all[axis] = {{AtomValue::position, k}, nullptr};
    all[axis + "u"] = {{AtomValue::unwrapped, k}, nullptr};
    all["i" + axis] = {{AtomValue::image, k}, nullptr};
    all["v" + axis] = {{AtomValue::velocity, k}, nullptr};
    all["f" + axis] = {{AtomValue::force, k}, nullptr};
    all["mu" + axis] = {{AtomValue::dipole, k}, &Atom::mu_flag};
    all["omega" + axis] = {{AtomValue::omega, k}, &Atom::omega_flag};
    all["angmom" + axis] = {{AtomValue::angmom, k}, &Atom::angmom_flag};
    all["tq" + axis] = {{AtomValue::torque, k}, &Atom::torque_flag};
  }
  return all;
}

}  // namespace

std::optional<AtomValue> atom_attribute(const Atom &atom, const std::string &word) {
  static const std::map<std::string, Attribute> all = all_attributes();
  const auto found = all.find(word);
  if (found == all.end() || (found->second.flag != nullptr && atom.*found->second.flag == 0))
    return {};
  return found->second.value;
}

ComputedColumn::ComputedColumn(LAMMPS *lmp, const std::string &id, int index)
    : lmp_(lmp), compute_(lmp->modify->get_compute_by_id(id)), index_(index) {}

std::optional<AtomValue> ComputedColumn::property() const {
  const std::optional<Listed> entry = listed(lmp_, *compute_);
  // In newer releases, not every word is a column.
  const std::size_t columns = std::max(compute_->size_peratom_cols, 1);
  if (!entry || entry->words.size() != 3 + columns) return {};
  std::optional<AtomValue> value =
      atom_attribute(*lmp_->atom, entry->words[2 + std::max(index_, 1)]);
  if (value) value->group_bit = compute_->groupbit;
  return value;
}

std::string ComputedColumn::obstacle() const {
  if (compute_ == nullptr) return "with a compute that does not exist";
  std::string itself =
      fmt::format("with compute {} ({})", compute_->id, stock_name(compute_->style));
  const int columns = compute_->size_peratom_cols;
  if (index_ > columns || (index_ < 1 && columns > 0)) return itself;
  if (exactly<ComputeKEAtom>(*compute_) != nullptr) return {};
  if (exactly<ComputePropertyAtom>(*compute_) != nullptr && property()) return {};

  std::string missing;
  if (const auto *energy = exactly<ComputePEAtom>(*compute_)) {
    missing = missing_tallies(lmp_, *energy);
  } else if (const auto *stress = exactly<ComputeStressAtom>(*compute_)) {
    if (stress->keflag != 0 && stress->biasflag != 0)
      return fmt::format("with a bias in compute {}", compute_->id);
    missing = missing_tallies(lmp_, *stress);
  } else {
    return itself;
  }
  return missing.empty() ? missing : "with the per-atom tallies of " + missing;
}

std::optional<AtomValue> ComputedColumn::value(ResidentSystem &system) const {
  const Force &force = *lmp_->force;
  const Update &update = *lmp_->update;
  const auto tallied = [&](bigint step) {
    return step == update.ntimestep && system.has_tallies();
  };
  // LAMMPS has the tallies taken again only for computes with a mark. That for per-atom values
  // would pass off the host's old ones as current.
  compute_->invoked_flag |= Compute::INVOKED_SCALAR;
  if (const auto *energy = exactly<ComputePEAtom>(*compute_)) {
    if (!tallied(update.eflag_atom)) return {};
    return AtomValue{AtomValue::energy, 0, terms_of(*energy), compute_->groupbit};
  }
  if (const auto *stress = exactly<ComputeStressAtom>(*compute_)) {
    if (!tallied(update.vflag_atom)) return {};
    return AtomValue{AtomValue::stress, static_cast<std::uint8_t>(index_ - 1),
                     terms_of(*stress), compute_->groupbit,
                     -force.nktv2p,     stress->keflag != 0 ? force.mvv2e : 0};
  }
  if (exactly<ComputeKEAtom>(*compute_) == nullptr) return property();
  return AtomValue{AtomValue::twice_kinetic, 0, 0, compute_->groupbit, force.mvv2e / 2};
}

}  // namespace gale
