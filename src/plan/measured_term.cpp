#include "plan/measured_term.h"

#include <algorithm>
#include <map>

#include "atom.h"
#include "domain.h"
#include "group.h"
#include "resident/fields.h"
#include "stock/regions.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

struct GroupFunction {
  MeasuredTerm::Kind kind;
  Columns reads;
  Words components{};
};

const std::map<std::string, GroupFunction> &group_functions() {
  using Term = MeasuredTerm;
  constexpr Columns weighed = column::unwrapped | column::mass;
  static const Words axes{"x", "y", "z"};
  static const std::map<std::string, GroupFunction> table{
      {"count", {Term::count, 0}},
      {"mass", {Term::mass, column::mass}},
      {"charge", {Term::charge, column::charge}},
      {"xcm", {Term::xcm, weighed, axes}},
      {"vcm", {Term::vcm, column::v | column::mass, axes}},
      {"fcm", {Term::fcm, column::f, axes}},
      {"bound", {Term::bound, column::x, {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"}}},
      {"gyration", {Term::gyration, weighed}},
      {"ke", {Term::ke, column::v | column::mass}},
      {"angmom", {Term::angmom, weighed | column::v, axes}},
      {"torque", {Term::torque, weighed | column::f, axes}},
      {"inertia", {Term::inertia, weighed, {"xx", "yy", "zz", "xy", "xz", "yz"}}},
      {"omega", {Term::omega, weighed | column::v, axes}}};
  return table;
}

// The number of words if it is not among them.
int place_among(const Words &words, const std::string &word) {
  return static_cast<int>(std::find(words.begin(), words.end(), word) - words.begin());
}

std::optional<MeasuredTerm> of_a_group(LAMMPS *lmp, const GroupFunction &function,
                                       const Words &arguments) {
  MeasuredTerm term{function.kind, function.reads};
  const std::size_t needed = function.components.empty() ? 1 : 2;
  const int group = lmp->group->find(arguments[0]);
  if (group < 0 || arguments.size() < needed || arguments.size() > needed + 1) return {};
  term.group_bit = lmp->group->bitmask[group];
  if (needed == 2) {
    term.component = place_among(function.components, arguments[1]);
    if (term.component == static_cast<int>(function.components.size())) return {};
  }
  if (arguments.size() > needed) {
    term.region = arguments.back();
    const Region *region = lmp->domain->get_region_by_id(term.region);
    if (region == nullptr || !device_knows(region)) return {};
  }
  if (term.kind == MeasuredTerm::charge && lmp->atom->q_flag == 0) return {};
  // The releases differ in the velocities that they give an atom's images.
  const bool turns = term.kind == MeasuredTerm::angmom || term.kind == MeasuredTerm::omega;
  if (turns && lmp->domain->deform_vremap != 0) return {};
  return term;
}

}  // namespace

std::optional<MeasuredTerm> MeasuredTerm::of(LAMMPS *lmp, const Formula &term) {
  if (term.kind == Formula::function && term.indices.empty()) {
    const auto function = group_functions().find(term.word);
    if (function == group_functions().end()) return {};
    return of_a_group(lmp, function->second, term.arguments);
  }
  if (term.kind != Formula::name) return {};
  if (term.indices.empty() && among(term.word, "fmax fnorm"))
    return MeasuredTerm{term.word == "fmax" ? fmax : fnorm, column::f};
  // The host has an atom's other values anyway.
  static const Words moving{"x", "y", "z", "vx", "vy", "vz", "fx", "fy", "fz"};
  const int place = place_among(moving, term.word);
  if (place == 9 || term.indices.size() != 1 || lmp->atom->map_style == Atom::MAP_NONE) return {};
  const Columns reads = place < 3 ? column::x : place < 6 ? column::v : column::f;
  return MeasuredTerm{of_one_atom, reads, place, all_atoms, {}, term.indices[0]};
}

std::optional<Columns> read_by_group_function(const std::string &name) {
  const auto function = group_functions().find(name);
  if (function == group_functions().end()) return {};
  return function->second.reads;
}

}  // namespace gale
