#include "plan/set_up_needs.h"

#include <algorithm>

#include "compute.h"
#include "fix.h"
#include "modify.h"
#include "output.h"
#include "plan/needs.h"
#include "resident/device_style.h"
#include "stock/defined.h"
#include "stock/names.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// The stock code of a /gale compute may read these, of which the plan says nothing.
constexpr Fields of_evaluation = column::forces | column::tallies;

// Beyond what the fix's hooks read and write in a step. Any other fix gets everything.
std::optional<Visitor> known_set_up(const std::string &style) {
  // None at all, or one that asks for a temperature and a pressure.
  if (among(style,
            "nve nve/limit nve/sphere nve/asphere nvt nvt/sphere nvt/asphere npt npt/sphere "
            "npt/asphere nph nph/sphere nph/asphere temp/berendsen temp/csvr temp/rescale "
            "press/berendsen box/relax deform move momentum recenter wall/reflect halt heat ehex "
            "drude drude/transform/direct drude/transform/inverse langevin/drude atom/swap sgcmc "
            "brownian brownian/sphere brownian/asphere gjf widom property/atom STORE/ATOM "
            "STORE/GLOBAL MINIMIZE GALE_JOIN"))
    return Visitor{};
  // They take a sample.
  if (among(style,
            "ave/time ave/correlate ave/correlate/long ave/atom ave/chunk ave/grid ave/histo "
            "ave/histo/weight print vector store/state dt/reset"))
    return Visitor{{}, of_evaluation};
  // They add their forces.
  if (among(style,
            "langevin setforce addforce aveforce gravity efield viscous spring spring/self indent "
            "wall/lj93 wall/lj126 wall/lj1043 wall/harmonic wall/morse wall/ees wall/region cmap"))
    return Visitor{{}, column::forces, column::forces};
  if (among(style, "align propel/self"))
    return Visitor{{}, column::motion & ~column::search, column::forces};
  if (among(style, "shake rattle enforce2d") || style.rfind("rigid", 0) == 0)
    return Visitor{{}, column::forces, column::motion & ~column::search};
  return {};
}

// Another plugin may have a class of its own under a stock name.
bool is_genuine(LAMMPS *lmp, const Fix &fix) {
  return dynamic_cast<const DeviceFix *>(&fix) != nullptr || listed(lmp, fix) ||
         !utils::strmatch(fix.style, "^[a-z]");
}

const Task *task_of(const StepPlan &plan, const Fix *fix) {
  for (const std::vector<Task> &tasks : plan.tasks) {
    for (const Task &task : tasks) {
      if (task.fix == fix) return &task;
    }
  }
  return nullptr;
}

}  // namespace

Visitor needs_of_set_up(LAMMPS *lmp, const StepPlan &plan) {
  Visitor all;
  for (Fix *fix : fixes_of(*lmp->modify)) {
    const std::optional<Visitor> own = known_set_up(stock_name(fix->style));
    // With gjf, that of fix langevin sets the velocities too.
    const bool steps_back = stock_name(fix->style) == "langevin" &&
                            (lmp->modify->get_fix_mask(fix) & FixConst::INITIAL_INTEGRATE) != 0;
    if (!own || steps_back || !is_genuine(lmp, *fix))
      return {{}, field::everything, field::everything};
    const Task *task = task_of(plan, fix);
    if (task == nullptr && !own->reads.empty() && !plan.minimizing) all.reads |= field::everything;
    const bool samples = task != nullptr && task->when == When::at_next_sample;
    if (samples && !task->acts_on(lmp->update->ntimestep)) continue;
    all.reads |= own->reads;
    all.writes |= own->writes;
    if (task == nullptr) continue;
    all.reads |= task->reads;
    all.writes |= task->writes;
    if (!own->reads.empty() && task->reads.has_any(field::results)) all.reads |= of_evaluation;
  }
  // Some evaluate themselves, as msd/chunk does.
  for (Compute *compute : computes_of(*lmp->modify)) {
    // A fix's set-up may sample it, and the stock code then has the pair style compute.
    if (stock_name(compute->style) == "fep") return {{}, field::everything, field::everything};
    const Fields reads = Needs(lmp).add_compute(compute).fields();
    if (utils::strmatch(compute->style, "/chunk") || reads.has_any(field::stock_code))
      all.reads |= reads | of_evaluation;
  }
  // What goes back to the device has to have come from there.
  all.reads |= all.writes.among(column::motion);
  return all;
}

Fields needs_of_first_output(LAMMPS *lmp, const StepPlan &plan) {
  const Output &output = *lmp->output;
  if (output.var_restart_single != nullptr || output.var_restart_double != nullptr)
    return field::everything;
  // Before its first step, a /gale fix may find its output on the host's atoms.
  Fields reads =
      plan.thermo.reads | field::results | (column::motion & ~(column::forces | column::search));
  if (plan.minimizing) reads |= column::forces;  // for the statistics
  for (const Visitor &dump : plan.dumps) reads |= dump.reads;
  return reads;
}

}  // namespace gale
