// A twin whose device code takes atom-style variables.
#pragma once

#include <list>

#include "compute/atom_formulas.h"
#include "fix/twin.h"
#include "formulas/per_atom.h"
#include "update.h"

namespace gale {

template <class Stock>
class FormulaTwin : public FixTwin<Stock> {
 public:
  FormulaTwin(LAMMPS_NS::LAMMPS *lmp, int narg, char **arg)
      : FixTwin<Stock>(lmp, narg, arg),
        formulas_(lmp),
        title_(fmt::format("fix {} {}", this->id, stock_name(this->definition()[2]))) {
    for (const std::string &word : FixTwin<Stock>::inputs()) formulas_.add(word.substr(2));
  }

  void check(ResidentSystem &system) override { formulas_.check(system); }

 protected:
  std::string obstacle_in_variables() const override { return formulas_.host_only(); }

  // Runs a stock hook as without_members() does, and then evaluates the atom-style variables. The
  // hook takes those for constants. `styles` are its members that tell the two apart.
  template <class Code>
  void follow_variables(ResidentSystem &system, std::initializer_list<int *> styles,
                        const Code &hook) {
    constexpr int constant = 1, by_atom = 3;  // as most stock fixes number them
    std::list<Scoped<int>> hidden;
    for (int *style : styles) {
      if (*style == by_atom) hidden.emplace_back(*style, constant);
    }
    this->without_members(system, hook);
    has_formulas_ = !hidden.empty();
    if (has_formulas_) follow_formulas(system);
  }

  // For a fix that evaluates them at every step.
  void follow_formulas(ResidentSystem &system) {
    this->modify->clearstep_compute();
    evaluate_formulas(system);
    this->modify->addstep_compute(this->update->ntimestep + 1);
  }

  void evaluate_formulas(ResidentSystem &system) {
    formulas_.evaluate(system, this->igroup, title_);
    has_formulas_ = true;
  }
  bool has_formulas() const { return has_formulas_; }

  // The values of this variable, or `otherwise` if there is none or it is not atom-style.
  PerAtom per_atom(const char *variable, double otherwise = 0) const {
    const double *each =
        has_formulas_ && variable != nullptr ? formulas_.result(variable) : nullptr;
    return {each != nullptr ? 0 : otherwise, each};
  }

 private:
  AtomFormulas formulas_;
  std::string title_;
  bool has_formulas_ = false;
};

}  // namespace gale
