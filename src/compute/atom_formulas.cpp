#include "compute/atom_formulas.h"

#include <algorithm>

#include "atom.h"
#include "compute/measured_variables.h"
#include "error.h"
#include "group.h"
#include "input.h"
#include "plan/needs.h"
#include "stock/variables.h"
#include "update.h"
#include "variable.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// In LAMMPS's words.
const char *complaint_about(Op op) {
  switch (op) {
    case Op::divide: return "Divide by 0";
    case Op::modulo: return "Modulo 0";
    case Op::power: return "Power by 0";
    case Op::sqrt: return "Sqrt of negative value";
    case Op::asin: return "Arcsin of invalid value";
    case Op::acos: return "Arccos of invalid value";
    default: return "Log of zero/negative value";
  }
}

}  // namespace

void AtomFormulas::add(const std::string &name) {
  if (std::count(names_.begin(), names_.end(), name) == 0) names_.push_back(name);
}

const std::string &AtomFormulas::host_only() const {
  if (instance_.resident == nullptr || !host_only_)
    host_only_ = compile_formulas(lmp, names_).obstacle;
  return *host_only_;
}

const double *AtomFormulas::result(const std::string &name) const {
  return results_.at(std::find(names_.begin(), names_.end(), name) - names_.begin());
}

double *AtomFormulas::room_for_results(ResidentSystem &system) {
  const std::size_t atoms = system.engine_atoms();
  double *room = room_.on(system, names_.size() * atoms);
  for (std::size_t k = 0; k < names_.size(); ++k) {
    if (compiled_.definitions.count(names_[k]) > 0) results_[k] = room + k * atoms;
  }
  return room;
}

void AtomFormulas::evaluate(ResidentSystem &system, int igroup, const std::string &cause) {
  results_.assign(names_.size(), nullptr);
  if (names_.empty()) return;
  if (revision_.is_new(system) || !compiled_.is_current(lmp))
    compiled_ = compile_formulas(lmp, names_);
  std::optional<std::vector<RunProgram>> actions = prepare(system);
  if (!actions) return evaluate_on_host(system, igroup, cause);
  for (RunProgram &action : *actions) {
    action.results = room_for_results(system);
    system.apply(this, group->bitmask[igroup], action);
  }
}

// Nothing, if the device lacks something at this step, or if LAMMPS has to judge a constant.
std::optional<std::vector<RunProgram>> AtomFormulas::prepare(ResidentSystem &system) {
  if (!compiled_.obstacle.empty()) return {};
  std::map<std::string, double> terms;
  const std::function<double(const std::string &)> term = [&](const std::string &text) {
    const auto [known, is_new] = terms.try_emplace(text);
    if (is_new)
      known->second = input->variable->compute_equal(MeasuredVariables::rewritten(lmp, text));
    return known->second;
  };
  std::map<std::string, const double *> marked;

  std::vector<RunProgram> actions;
  for (const Program &program : compiled_.programs) {
    RunProgram &action = actions.emplace_back();
    action.length = static_cast<int>(program.steps.size());
    std::copy(program.steps.begin(), program.steps.end(), action.steps);
    for (std::size_t k = 0; k < program.constants.size(); ++k) {
      const std::optional<double> constant = program.constants[k].fold(term);
      if (!constant) return {};
      action.constants[k] = *constant;
    }
    for (std::size_t k = 0; k < program.values.size(); ++k) {
      const Expression &source = program.values[k];
      std::optional<AtomValue> value = source.attribute;
      if (!source.output.empty()) value = source.source(lmp).value(system);
      if (!value) return {};
      if (!source.region.empty()) {
        const auto [inside, is_new] = marked.try_emplace(source.region);
        if (is_new) inside->second = mark_region(system, source.region);
        value = AtomValue::stored_in(inside->second, value->group_bit);
      }
      action.values[k] = *value;
    }
    // The wire's stamp changes with the step, which keeps a kernel from being replayed.
    const auto is_refused = [&](const auto &use) {
      return refuses(use.first, action.constants[use.second]);
    };
    const auto &uses = program.on_constants;
    if (!program.may_refuse && std::none_of(uses.begin(), uses.end(), is_refused)) continue;
    action.refusal = refusal_.arm(system, update->ntimestep);
    action.refused = refused_.on(system, 1);
  }
  return actions;
}

const double *AtomFormulas::mark_region(ResidentSystem &system, const std::string &id) {
  const RegionShape shape = system.shape_of(region_in_formula(lmp, id));
  double *inside = regions_.try_emplace(id, "atoms in a region").first->second.on(system);
  system.apply(this, all_atoms, MarkRegion{{}, shape, inside});
  return inside;
}

void AtomFormulas::evaluate_on_host(ResidentSystem &system, int igroup, const std::string &cause) {
  for (std::size_t k = 0; k < names_.size(); ++k) {
    if (!is_atom_style(lmp, names_[k])) continue;
    system.fetch(Needs(lmp).add_variable(names_[k]).fields() | field::ranks, cause);
    std::vector<double> values(atom->nlocal + 1);
    input->variable->compute_atom(input->variable->find(names_[k].c_str()), igroup, values.data(),
                                  1, 0);
    const double *sent = from_host_.upload(system, values.data());
    double *result = room_for_results(system) + k * system.engine_atoms();
    system.apply(this, all_atoms, ToDeviceOrder{{}, sent, result});
    results_[k] = result;
  }
}

void AtomFormulas::check(ResidentSystem &system) {
  const std::optional<bigint> step = refusal_.take(system);
  if (!step) return;
  const Op op = download(system, refused_.on(system, 1), 1)[0];
  refused_.upload(system, {Op::constant});
  error->one(FLERR, "{} in variable formula (step {})", complaint_about(op), *step);
}

}  // namespace gale
