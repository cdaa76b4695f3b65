#include "stock/variables.h"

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

}  // namespace gale
