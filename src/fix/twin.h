// Turns a stock fix into its /gale twin. A hook of the twin begins
//
//   ResidentSystem *system = device();
//   if (system == nullptr) return Stock::post_force(vflag);
#pragma once

#include <algorithm>
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include "base/catalog.h"
#include "compute.h"
#include "input.h"
#include "modify.h"
#include "resident/arrays.h"
#include "resident/device_style.h"
#include "resident/operations.h"
#include "stock/defined.h"
#include "stock/names.h"
#include "stock/regions.h"
#include "stock/variables.h"
#include "variable.h"

namespace gale {

// A base of its own, so that it has the words before the stock constructor can write to them.
struct Arguments {
  Words words;
};

template <class Stock>
class FixTwin : private Arguments, public Stock, public DeviceFix {
 public:
  FixTwin(LAMMPS_NS::LAMMPS *lmp, int narg, char **arg)
      : Arguments{Words(arg, arg + narg)}, Stock(lmp, narg, arg), instance_(instance_of(lmp)) {
    keeps_suffix_ = stock_name(words[2]) != words[2];
    // Stock leaves it unset until the fix's set-up, and a barostat's may come first.
    std::fill_n(static_cast<LAMMPS_NS::Fix *>(this)->virial, 6, 0.0);
  }

  const Words &definition() const override { return words; }

  // The variables among the arguments.
  Words inputs() const override {
    Words variables;
    std::copy_if(words.begin() + 3, words.end(), std::back_inserter(variables),
                 [](const std::string &word) { return word.rfind("v_", 0) == 0; });
    return variables;
  }

  // A twin that adds to this should ask it too.
  std::string host_only() const override {
    if (std::string obstacle = obstacle_in_variables(); !obstacle.empty()) return obstacle;
    const auto computes = computes_of(*this->modify);
    const bool asked = std::any_of(computes.begin(), computes.end(), [&](const auto *compute) {
      return (compute->pressatomflag != 0 && this->thermo_virial != 0 &&
              this->virial_peratom_flag != 0) ||
             (compute->peatomflag != 0 && this->thermo_energy != 0 &&
              this->energy_peratom_flag != 0);
    });
    return asked && !tallies_on_device() ? "with per-atom tallies" : "";
  }

  void settle() override {
    if (std::exchange(unsettled_, false) && instance_.resident != nullptr) {
      collect_totals(instance_.resident->sums(this));
    }
  }

  double compute_scalar() override {
    settle();
    return Stock::compute_scalar();
  }
  double compute_vector(int k) override {
    settle();
    return Stock::compute_vector(k);
  }

  // Restart data is found by a fix's style, and some of LAMMPS's code knows fixes by theirs.
  // Modify::add_fix looks for the data between these two calls.
  void post_constructor() override {
    Stock::post_constructor();
    if (keeps_suffix_) full_style_ = style_name();
    rename(stock_name(style_name()));
  }
  int setmask() override {
    if (!full_style_.empty()) rename(full_style_);
    return Stock::setmask();
  }
  void post_run() override {
    Stock::post_run();
    if (!full_style_.empty()) rename(full_style_);
  }
  void write_restart(FILE *file) override {
    overwrite_with_stock_name(this->lmp, file,
                              LAMMPS_NS::utils::strip_style_suffix(style_name(), this->lmp));
    Stock::write_restart(file);
  }

 protected:
  // Null where the stock code has to do the work.
  ResidentSystem *device() const {
    ResidentSystem *system = ResidentSystem::of(instance_);
    const LAMMPS_NS::Fix *fix = this;
    return system != nullptr && system->caller().visitor != fix ? system : nullptr;
  }

  virtual std::string obstacle_in_variables() const {
    for (const std::string &word : FixTwin::inputs()) {
      if (is_atom_style(this->lmp, word.substr(2))) return "with an atom-style variable";
    }
    return {};
  }

  // For a twin that takes a region, which may be null.
  std::string host_only_in(const LAMMPS_NS::Region *region) const {
    return device_knows(region) ? FixTwin::host_only() : why_not_on_device(region);
  }
  Words inputs_with(const LAMMPS_NS::Region *region) const {
    return joined(FixTwin::inputs(), reference_to(region));
  }

  // Runs a stock hook on an empty group, so that it evaluates its variables and clears its sums.
  // Its loop over the atoms is skipped too, unless a variable may have to count them.
  template <class Code>
  void without_members(const ResidentSystem &system, const Code &code) {
    if (!system.caller().plain_inputs) settle();  // a variable may read this fix's own output
    const Scoped<int> nobody(this->groupbit, 0);
    system.caller().plain_inputs ? without_atoms(this->lmp, code) : code();
  }

  // The device keeps the action's sums until someone asks for an output, and collect() gets this
  // rank's share then.
  template <class A>
  void act(ResidentSystem &system, const Selection &selection, const A &action) {
    system.apply(this, selection, action);
    unsettled_ = A::sums > 0;
  }
  virtual void collect(const std::vector<double> & /*sums*/) {}
  // In place of that, where stock keeps an output whole on every rank.
  virtual void collect_totals(const std::vector<double> &sums) {
    collect(instance_.resident->share(sums));
  }

  // LAMMPS lets a fix be defined again only under the style that it has.
  bool keeps_suffix_;
  Instance &instance_;

 private:
  // Some stock fixes hide it behind a member of their own.
  char *&style_name() { return static_cast<LAMMPS_NS::Fix *>(this)->style; }

  void rename(const std::string &name) {
    delete[] style_name();
    style_name() = LAMMPS_NS::utils::strdup(name);
  }

  std::string full_style_;
  bool unsettled_ = false;
};

}  // namespace gale
