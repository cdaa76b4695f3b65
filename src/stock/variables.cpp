#include "stock/variables.h"

#include <utility>

#include "base/instance.h"
#include "domain.h"
#include "error.h"
#include "info.h"
#include "input.h"
#include "variable.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

template <class V>
auto first_argument(V &all, int index, int /*preferred*/)
    -> decltype(all.variables[index].data[0]) {
  return all.variables[index].data[0];
}
template <class V>
char *&first_argument(V &all, int index, long /*otherwise*/) {
  return all.data[index][0];
}

template <class V>
auto names_in(const V &all, int /*preferred*/) -> decltype(all.get_nvar(), Words{}) {
  Words names;
  for (const auto &variable : all.variables) names.push_back(variable.name);
  return names;
}
template <class V>
Words names_in(const V &all, long /*otherwise*/) {
  return {all.names, all.names + all.nvar};
}

}  // namespace

std::string style_of_variable(LAMMPS *lmp, const std::string &name) {
  const int index = lmp->input->variable->find(name.c_str());
  if (index < 0) return {};
  const std::string info = Info(lmp).get_variable_info(index);
  const std::size_t begin = info.find("style = ") + 8;
  return info.substr(begin, info.find(',', begin) - begin);
}

bool is_atom_style(LAMMPS *lmp, const std::string &name) {
  const int index = lmp->input->variable->find(name.c_str());
  return index >= 0 && lmp->input->variable->atomstyle(index) != 0;
}

std::optional<std::string> formula_of(LAMMPS *lmp, const std::string &name) {
  const std::string style = style_of_variable(lmp, name);
  if (style.empty() || style == "python") return {};
  if (style != "format" && style != "equal" && style != "atom" && style != "vector") return "";
  Variable &all = *lmp->input->variable;
  const std::string text = first_argument(all, all.find(name.c_str()), 0);
  if (style == "format") return "v_" + text;
  return style == "vector" && text[0] == '[' ? "" : text;
}

void set_formula(LAMMPS *lmp, const std::string &name, const std::string &formula) {
  Variable &all = *lmp->input->variable;
  delete[] std::exchange(first_argument(all, all.find(name.c_str()), 0), utils::strdup(formula));
}

std::map<std::string, std::string> equal_and_atom_formulas(LAMMPS *lmp) {
  Variable &all = *lmp->input->variable;
  const Words names = names_in(all, 0);
  std::map<std::string, std::string> formulas;
  for (int index = 0; index < static_cast<int>(names.size()); ++index) {
    if (all.equalstyle(index) == 0 && all.atomstyle(index) == 0) continue;
    const std::string style = style_of_variable(lmp, names[index]);
    if (style == "equal" || style == "atom") formulas[names[index]] = first_argument(all, index, 0);
  }
  return formulas;
}

Region *region_in_formula(LAMMPS *lmp, const std::string &id) {
  if (id.empty()) return nullptr;
  Region *region = lmp->domain->get_region_by_id(id);
  if (region == nullptr) lmp->error->all(FLERR, "Region {} in variable formula does not exist", id);
  region->init();
  return region;
}

}  // namespace gale
