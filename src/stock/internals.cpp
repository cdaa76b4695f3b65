#include "stock/internals.h"

#include <algorithm>
#include <array>

#include "atom.h"
#include "comm.h"
#include "compute_group_group.h"
#include "compute_pressure.h"
#include "dump_atom.h"
#include "dump_custom.h"
#include "dump_xyz.h"
#include "fix_ave_atom.h"
#include "fix_ave_chunk.h"
#include "fix_ave_correlate.h"
#include "fix_ave_grid.h"
#include "fix_ave_histo.h"
#include "fix_ave_time.h"
#include "fix_print.h"
#include "fix_vector.h"
#include "input.h"
#include "modify.h"
#include "output.h"
#include "pair_hybrid_scaled.h"
#include "thermo.h"
#include "variable.h"
#ifdef GALE_HAS_EXTRA_FIX
#include "fix_ave_correlate_long.h"
#endif

using namespace LAMMPS_NS;

namespace gale {
namespace {

using List = std::pair<int, const int *>;

List list_in_a_step(const Modify &m, Hook hook) {
  return std::array<List, hooks>{{{m.n_initial_integrate, m.list_initial_integrate},
                                  {m.n_post_integrate, m.list_post_integrate},
                                  {m.n_pre_exchange, m.list_pre_exchange},
                                  {m.n_pre_neighbor, m.list_pre_neighbor},
                                  {m.n_post_neighbor, m.list_post_neighbor},
                                  {m.n_pre_force, m.list_pre_force},
                                  {m.n_pre_reverse, m.list_pre_reverse},
                                  {m.n_post_force, m.list_post_force},
                                  {m.n_final_integrate, m.list_final_integrate},
                                  {m.n_end_of_step, m.list_end_of_step}}}[hook];
}

List list_in_an_iteration(const Modify &m, Hook hook) {
  switch (hook) {
    case pre_exchange: return {m.n_min_pre_exchange, m.list_min_pre_exchange};
    case pre_neighbor: return {m.n_min_pre_neighbor, m.list_min_pre_neighbor};
    case post_neighbor: return {m.n_min_post_neighbor, m.list_min_post_neighbor};
    case pre_force: return {m.n_min_pre_force, m.list_min_pre_force};
    case pre_reverse: return {m.n_min_pre_reverse, m.list_min_pre_reverse};
    case post_force: return {m.n_min_post_force, m.list_min_post_force};
    default: return {};
  }
}

template <class... Averages>
const bigint *next_valid(Fix &fix) {
  const bigint *found = nullptr;
  const auto look = [&](auto *average) { found = average != nullptr ? &average->nvalid : found; };
  (look(dynamic_cast<Averages *>(&fix)), ...);
  return found;
}

// Only newer releases of LAMMPS have the flag.
template <class A>
auto superellipsoids_in(const A *atom, int /*preferred*/)
    -> decltype(atom->superellipsoid_flag != 0) {
  return atom->superellipsoid_flag != 0;
}
[[maybe_unused]] bool superellipsoids_in(const Atom * /*atom*/, long /*otherwise*/) {
  return false;
}

}  // namespace

std::vector<HookedFix> fixes_at(LAMMPS *lmp, Hook hook, bool minimizing) {
  const Modify &modify = *lmp->modify;
  std::vector<HookedFix> found;
  const auto add = [&](const List &list) {
    for (int k = 0; k < list.first; ++k) {
      if (list.second[k] >= modify.nfix) continue;
      found.push_back(
          {modify.fix[list.second[k]], hook == end_of_step ? modify.end_of_step_every[k] : 1});
    }
  };
  if (hook == post_force && !minimizing)
    add({modify.n_post_force_group, modify.list_post_force_group});
  add(minimizing ? list_in_an_iteration(modify, hook) : list_in_a_step(modify, hook));
  return found;
}

void call_hook(Fix &fix, Hook hook, bool minimizing, int eflag, int vflag) {
  switch (hook) {
    case initial_integrate: return fix.initial_integrate(vflag);
    case post_integrate: return fix.post_integrate();
    case pre_exchange: return minimizing ? fix.min_pre_exchange() : fix.pre_exchange();
    case pre_neighbor: return minimizing ? fix.min_pre_neighbor() : fix.pre_neighbor();
    case post_neighbor: return minimizing ? fix.min_post_neighbor() : fix.post_neighbor();
    case pre_force: return minimizing ? fix.min_pre_force(vflag) : fix.pre_force(vflag);
    case pre_reverse:
      return minimizing ? fix.min_pre_reverse(eflag, vflag) : fix.pre_reverse(eflag, vflag);
    case post_force: return minimizing ? fix.min_post_force(vflag) : fix.post_force(vflag);
    case final_integrate: return fix.final_integrate();
    default: return fix.end_of_step();
  }
}

const bigint *next_sample_of(Fix &fix) {
  if (auto *print = dynamic_cast<FixPrint *>(&fix)) return &print->next_print;
  if (auto *vector = dynamic_cast<FixVector *>(&fix)) return &vector->nextstep;
#ifdef GALE_HAS_EXTRA_FIX
  if (const bigint *step = next_valid<FixAveCorrelateLong>(fix)) return step;
#endif
  return next_valid<FixAveTime, FixAveAtom, FixAveChunk, FixAveHisto, FixAveCorrelate, FixAveGrid>(
      fix);
}

ThermoInputs thermo_inputs(LAMMPS *lmp) {
  const Thermo &thermo = *lmp->output->thermo;
  ThermoInputs inputs{thermo.temperature, thermo.pressure, thermo.keyword};
  for (int k = 0; k < thermo.ncompute; ++k) {
    inputs.words.push_back(std::string("c_") + thermo.id_compute[k]);
  }
  if (lmp->output->var_thermo != nullptr) {
    inputs.words.push_back(std::string("v_") + lmp->output->var_thermo);
  }
  return inputs;
}

std::optional<std::vector<std::string>> dump_inputs(Dump &dump) {
  if (dump.refreshflag != 0) return {};
  std::vector<std::string> words;
  if (dump.skipflag != 0) words.push_back(std::string("v_") + dump.skipvar);
  if (dump.pbcflag != 0) words.insert(words.end(), {"xu", "vx"});

  const std::string style = dump.style;
  if (style == "atom" || style == "xyz" || style == "dcd" || style == "xtc") {
    const auto *plain = dynamic_cast<DumpAtom *>(&dump);
    const bool images = plain != nullptr ? plain->image_flag != 0 : style != "xyz";
    words.emplace_back(images ? "xu" : "x");
    return words;
  }
  const auto *custom = dynamic_cast<DumpCustom *>(&dump);
  const bool known = style == "custom" || style == "cfg" || style == "yaml";
  if (custom == nullptr || !known) return {};
  for (const std::string &column : utils::split_words(custom->columns_default))
    words.push_back(column);
  if (custom->nthresh > 0) {  // which attributes they test is a secret of its source file
    words.insert(words.end(), {"xu", "vx", "fx", "tqx", "mux", "omegax", "angmomx", "proc"});
    const auto add = [&](const std::string &prefix, char *const *ids, int count) {
      for (int k = 0; k < count; ++k) words.push_back(prefix + ids[k]);
    };
    add("c_", custom->id_compute, custom->ncompute);
    add("f_", custom->id_fix, custom->nfix);
    add("v_", custom->id_variable, custom->nvariable);
  }
  if (custom->idregion != nullptr) words.insert(words.end(), {"region", custom->idregion});
  return words;
}

Compute *temperature_of_pressure(Compute &pressure) {
  const auto &own = dynamic_cast<ComputePressure &>(pressure);
  return own.keflag != 0 ? own.temperature : nullptr;
}

// LAMMPS 4 Jul 2026 keeps only its bit.
int second_group_of(const Compute &group_group) {
  return __builtin_ctz(dynamic_cast<const ComputeGroupGroup &>(group_group).jgroupbit);
}

bool comm_limits_ghosts(LAMMPS *lmp) { return lmp->comm->bordergroup != 0; }
bool comm_reduces_ghosts(LAMMPS *lmp) { return lmp->comm->multi_reduce != 0; }
bool has_superellipsoids(LAMMPS *lmp) { return superellipsoids_in(lmp->atom, 0); }

bool scales_by_atom(Pair *pair) {
  const auto *scaled = dynamic_cast<PairHybridScaled *>(pair);
  if (scaled == nullptr) return false;
  Variable &variables = *scaled->input->variable;
  return std::any_of(scaled->scalevars.begin(), scaled->scalevars.end(), [&](const auto &name) {
    const int index = variables.find(name.c_str());
    return index >= 0 && variables.atomstyle(index) != 0;
  });
}

}  // namespace gale
