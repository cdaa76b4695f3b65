#include "compute/measured_variables.h"

#include <algorithm>

#include "compute/group_functions.h"
#include "fix.h"
#include "input.h"
#include "modify.h"
#include "output.h"
#include "resident/device_style.h"
#include "stock/variables.h"
#include "thermo.h"
#include "variable.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

constexpr const char *terms_id = "GALE_TERMS";

class FixTerms : public Fix, public DeviceFix {
 public:
  FixTerms(LAMMPS *lmp, int narg, char **arg) : Fix(lmp, narg, arg), words_(arg, arg + narg) {
    vector_flag = global_freq = 1;
    size_vector = extvector = 0;
  }

  static FixTerms *find(LAMMPS *lmp) {
    return dynamic_cast<FixTerms *>(lmp->modify->get_fix_by_id(terms_id));
  }
  static FixTerms &of(LAMMPS *lmp) {
    if (FixTerms *present = find(lmp)) return *present;
    auto &styles = *lmp->modify->fix_map;
    styles[terms_id] = [](LAMMPS *instance, int narg, char **arg) -> Fix * {
      return new FixTerms(instance, narg, arg);
    };
    Fix *made = lmp->modify->add_fix(fmt::format("{0} all {0}", terms_id), 0);
    styles.erase(terms_id);
    return dynamic_cast<FixTerms &>(*made);
  }

  const Words &definition() const override { return words_; }
  int setmask() override { return 0; }

  // From 1.
  int index_of(const Formula &term) {
    for (int k = 0; k < size_vector; ++k) {
      if (terms_[k].text == term.text) return k + 1;
    }
    terms_.push_back(term);
    return ++size_vector;
  }

  double compute_vector(int k) override {
    ResidentSystem *system = ResidentSystem::of(instance_);
    const std::optional<MeasuredTerm> term = MeasuredTerm::of(lmp, terms_[k]);
    return system != nullptr && term ? measure_term(lmp, *system, &key_, *term)
                                     : input->variable->compute_equal(terms_[k].text);
  }

  std::map<std::string, std::string> rewritten;  // parts of atom-style variables

 private:
  static constexpr char key_ = 0;  // the device's sums outlast this fix
  Words words_;
  const Instance &instance_ = instance_of(lmp);
  std::vector<Formula> terms_;
};

// From the last term to the first, so that the places of the others hold.
void replace_terms(LAMMPS *lmp, const Formula &formula, std::string &text) {
  if (MeasuredTerm::of(lmp, formula)) {
    text.replace(formula.begin, formula.text.size(),
                 fmt::format("f_{}[{}]", terms_id, FixTerms::of(lmp).index_of(formula)));
  }
  std::for_each(formula.operands.rbegin(), formula.operands.rend(),
                [&](const Formula &operand) { replace_terms(lmp, operand, text); });
}

std::string with_terms_replaced(LAMMPS *lmp, std::string text) {
  if (const std::optional<Formula> formula = parse_formula(text))
    replace_terms(lmp, *formula, text);
  return text;
}

}  // namespace

MeasuredVariables::MeasuredVariables(LAMMPS *lmp) : Pointers(lmp) { follow(); }

MeasuredVariables::~MeasuredVariables() {
  for (const auto &[name, texts] : formulas_) {
    if (texts.present != texts.own && formula_of(lmp, name) == texts.present)
      set_formula(lmp, name, texts.own);
  }
  redirect_thermo(false);
  if (FixTerms::find(lmp) != nullptr) modify->delete_fix(terms_id);
}

void MeasuredVariables::follow() {
  for (const auto &[name, text] : equal_and_atom_formulas(lmp)) {
    Texts &texts = formulas_[name];
    if (text == texts.present) continue;
    // For an atom-style variable this only makes the fix, if its terms are going to need one.
    const std::string replaced = with_terms_replaced(lmp, text);
    texts = {text, is_atom_style(lmp, name) ? text : replaced};
    if (texts.present != text) set_formula(lmp, name, replaced);
  }
  redirect_thermo(true);
}

std::string MeasuredVariables::rewritten(LAMMPS *lmp, const std::string &formula) {
  FixTerms *fix = FixTerms::find(lmp);
  if (fix == nullptr) return formula;
  const auto [known, is_new] = fix->rewritten.try_emplace(formula);
  if (is_new) known->second = with_terms_replaced(lmp, formula);
  return known->second;
}

// Thermo has room for a fix in each of its columns.
void MeasuredVariables::redirect_thermo(bool to_device) {
  Thermo &thermo = *output->thermo;
  for (int k = 0; k < thermo.nfield; ++k) {
    const bool largest = thermo.keyword[k] == "Fmax";
    if (!largest && thermo.keyword[k] != "Fnorm") continue;
    thermo.vfunc[k] = largest ? &Thermo::compute_fmax : &Thermo::compute_fnorm;
    if (!to_device) continue;
    FixTerms &fix = FixTerms::of(lmp);
    thermo.vfunc[k] = &Thermo::compute_fix;
    thermo.field2index[k] = thermo.nfix;
    thermo.fixes[thermo.nfix] = &fix;
    thermo.argindex1[k] = fix.index_of(*parse_formula(largest ? "fmax" : "fnorm"));
    thermo.argindex2[k] = 0;
  }
}

}  // namespace gale
