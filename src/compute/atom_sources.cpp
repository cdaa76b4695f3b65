#include "compute/atom_sources.h"

#include <map>
#include <set>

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
#include "plan/needs.h"
#include "resident/device_style.h"
#include "resident/pair_parts.h"
#include "resident/terms.h"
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
  const KSpace *solver = compute.force->kspace;
  const bool kspace = compute.kspaceflag != 0 && solver != nullptr && solver->compute_flag != 0;
  return (kspace ? 1 << kspace_tally : 0) | compute.bondflag << bonds |
         compute.angleflag << angles | compute.dihedralflag << dihedrals |
         compute.improperflag << impropers | (pair ? AtomValue::pair_term : 0);
}

template <class Style>
std::vector<Fix *> tallying_fixes(const Style &compute) {
  std::vector<Fix *> found;
  for (Fix *fix : fixes_of(*compute.modify)) {
    const bool adds = compute.peatomflag != 0
                          ? fix->energy_peratom_flag != 0 && fix->thermo_energy != 0
                          : fix->virial_peratom_flag != 0 && fix->thermo_virial != 0;
    if (compute.fixflag != 0 && adds) found.push_back(fix);
  }
  return found;
}

// A row of six for each atom, in the host's order. Null if no fix counts.
const double *virials_of_fixes(ResidentSystem &system, const ComputeStressAtom &stress) {
  const std::vector<Fix *> fixes = tallying_fixes(stress);
  double *sums = nullptr;
  for (Fix *fix : fixes) {
    const auto *own =
        reinterpret_cast<const double *>(dynamic_cast<DeviceFix &>(*fix).atom_virials(system));
    if (fixes.size() == 1) return own;
    sums = static_cast<double *>(system.memory(&stress, "per-atom virials of fixes",
                                               system.engine_atoms() * sizeof(Tensor6)));
    std::vector<AtomValue> columns(6);
    for (int k = 0; k < 6; ++k) columns[k] = AtomValue::kept_in(own, 6, k);
    keep_values(system, &stress, all_atoms, columns, sums, {all_atoms, fix != fixes.front()});
  }
  return sums;
}

// The first of the tallies that it sums and the device lacks.
template <class Style>
std::string missing_tallies(LAMMPS *lmp, const Style &compute) {
  const Force &force = *lmp->force;
  if ((terms_of(compute) & 1 << kspace_tally) != 0 && device_kspace_of(force) == nullptr)
    return fmt::format("kspace_style {}", stock_name(force.kspace_style));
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
  for (const Fix *fix : tallying_fixes(compute)) {
    const auto *twin = dynamic_cast<const DeviceFix *>(fix);
    if (twin == nullptr || !twin->tallies_on_device() || !twin->host_only().empty())
      return title_of(*fix);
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
      {"diameter", {AtomValue::of(AtomValue::radius, 0, all_atoms, 2), &Atom::radius_flag}},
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
  for (std::uint8_t k = 0; k < 4; ++k)
    all[std::string("quat") + "wijk"[k]] = {{AtomValue::orientation, k}, &Atom::ellipsoid_flag};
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

SourceColumn::SourceColumn(LAMMPS *lmp, bool of_fix, const std::string &id, int index)
    : lmp_(lmp),
      compute_(of_fix ? nullptr : lmp->modify->get_compute_by_id(id)),
      fix_(of_fix ? lmp->modify->get_fix_by_id(id) : nullptr),
      index_(index) {}

std::optional<AtomValue> SourceColumn::property() const {
  const std::optional<Listed> entry = listed(lmp_, *compute_);
  // In newer releases, not every word is a column.
  const std::size_t columns = std::max(compute_->size_peratom_cols, 1);
  if (!entry || entry->words.size() != 3 + columns) return {};
  std::optional<AtomValue> value =
      atom_attribute(*lmp_->atom, entry->words[2 + std::max(index_, 1)]);
  if (value) value->group_bit = compute_->groupbit;
  return value;
}

template <class Style>
std::string SourceColumn::obstacle_in(const Style *style) const {
  if (style == nullptr) return "with a compute or fix that does not exist";
  std::string itself = "with " + title_of(*style);
  const int columns = style->size_peratom_cols;
  if (index_ > columns || (index_ < 1 && columns > 0)) return itself;
  if (dynamic_cast<const AtomSource *>(style) == nullptr)
    return obstacle_in_stock_compute().value_or(itself);
  // A fix may sample a variable that reads that fix.
  static thread_local std::set<const Style *> asked;
  if (!asked.insert(style).second) return {};
  const std::string setting = dynamic_cast<const DeviceStyle &>(*style).host_only();
  asked.erase(style);
  return setting.empty() ? setting : itself + " " + setting;
}

std::string SourceColumn::obstacle() const {
  return fix_ != nullptr ? obstacle_in(fix_) : obstacle_in(compute_);
}

// Nothing, unless the device knows the compute.
std::optional<std::string> SourceColumn::obstacle_in_stock_compute() const {
  if (compute_ == nullptr) return {};
  if (exactly<ComputeKEAtom>(*compute_) != nullptr) return "";
  if (exactly<ComputePropertyAtom>(*compute_) != nullptr && property()) return "";

  std::string missing;
  if (const auto *energy = exactly<ComputePEAtom>(*compute_)) {
    missing = missing_tallies(lmp_, *energy);
  } else if (const auto *stress = exactly<ComputeStressAtom>(*compute_)) {
    if (stress->keflag != 0 && stress->biasflag != 0)
      return fmt::format("with a bias in compute {}", compute_->id);
    missing = missing_tallies(lmp_, *stress);
  } else {
    return {};
  }
  return missing.empty() ? missing : "with the per-atom tallies of " + missing;
}

std::optional<AtomValue> SourceColumn::value(ResidentSystem &system) const {
  auto *source =
      fix_ != nullptr ? dynamic_cast<AtomSource *>(fix_) : dynamic_cast<AtomSource *>(compute_);
  if (source != nullptr) return source->column(system, std::max(index_, 1) - 1);
  if (compute_ == nullptr) return {};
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
    AtomValue value = AtomValue::of(AtomValue::energy, 0, compute_->groupbit);
    value.terms = terms_of(*energy);
    return value;
  }
  if (const auto *stress = exactly<ComputeStressAtom>(*compute_)) {
    if (!tallied(update.vflag_atom)) return {};
    AtomValue value =
        AtomValue::of(AtomValue::stress, index_ - 1, compute_->groupbit, -force.nktv2p);
    value.terms = terms_of(*stress);
    value.array = virials_of_fixes(system, *stress);
    value.width = 6;
    value.kinetic_weight = stress->keflag != 0 ? force.mvv2e : 0;
    return value;
  }
  if (exactly<ComputeKEAtom>(*compute_) == nullptr) return property();
  return AtomValue::of(AtomValue::twice_kinetic, 0, compute_->groupbit, force.mvv2e / 2);
}

std::vector<AtomValues> in_batches(const std::vector<AtomValue> &values) {
  std::vector<AtomValues> batches;
  for (const AtomValue &value : values) {
    if (batches.empty() || batches.back().count == AtomValues::most) batches.emplace_back();
    batches.back().value[batches.back().count++] = value;
  }
  return batches;
}

void keep_values(ResidentSystem &system, Key key, const Selection &selection,
                 const std::vector<AtomValue> &values, double *rows, const Keeping &how) {
  for (const AtomValues &batch : in_batches(values)) {
    system.apply(key, selection, KeepValues{{}, batch, how, rows, static_cast<int>(values.size())});
    if (rows != nullptr) rows += batch.count;
  }
}

}  // namespace gale
