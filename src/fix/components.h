// A fix's vector, whose components are numbers or equal-style variables.
#pragma once

#include "input.h"
#include "modify.h"
#include "update.h"
#include "variable.h"

namespace gale {

// For a twin that cannot leave this to its stock hook, which does nothing sensible with no atoms.
template <class Fix>
void follow_components(Fix &fix) {
  if (fix.xstr == nullptr && fix.ystr == nullptr && fix.zstr == nullptr) return;
  LAMMPS_NS::Variable &variables = *fix.input->variable;
  fix.modify->clearstep_compute();
  if (fix.xstr != nullptr) fix.xvalue = variables.compute_equal(fix.xvar);
  if (fix.ystr != nullptr) fix.yvalue = variables.compute_equal(fix.yvar);
  if (fix.zstr != nullptr) fix.zvalue = variables.compute_equal(fix.zvar);
  fix.modify->addstep_compute(fix.update->ntimestep + 1);
}

}  // namespace gale
