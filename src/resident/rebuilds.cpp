#include "resident/rebuilds.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "atom.h"
#include "base/scoped.h"
#include "domain.h"
#include "formulas/skin.h"
#include "modify.h"
#include "neighbor.h"
#include "output.h"
#include "resident/residence.h"
#include "stock/data.h"
#include "stock/reneighbor.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {

void Rebuilds::list() {
  Dynamics &dynamics = residence_.dynamics();
  if (topology_stale_) {
    ForceField &field = residence_.forces().field();
    rules_ = field.pair().parts().list_rules();
    dynamics.forces().set_specials(residence_.mirror().own_arrays(), specials_of(lmp), rules_);
    field.send(dynamics, /*with_topology=*/true);
  }
  dynamics.forces().rebuild(box_of(lmp), rules_);
  quick_ones_ = 0;
  note_listing(box_of(lmp));
}

void Rebuilds::note_listing(const Box &box) {
  listed_box_ = box;
  tests_ = 0;
  just_rebuilt_ = demanded_ = topology_stale_ = false;
  residence_.coherence().note_device_listing();
  residence_.forces().note_lost_tallies();
}

void Rebuilds::follow_load() {
  topology_stale_ = true;
  residence_.dynamics().integrator().survey();
  list();
  mingling_ = {residence_.team().engines() > 1 ? residence_.dynamics().forces().guests() : 0};
}

void Rebuilds::before_forces(bool trial) {
  if (demanded_) {
    residence_.dynamics().integrator().survey();
    list();
  }
  if (trial) return;
  just_rebuilt_ = false;
  ++mingling_.evaluations;
}

void Rebuilds::weigh_guests() {
  constexpr int rebuilds_to_a_count = 8;  // which takes a word from every engine
  if (residence_.team().engines() == 1 || ++mingling_.rebuilds % rebuilds_to_a_count != 0) return;
  const std::int64_t more = residence_.dynamics().forces().guests() - mingling_.first_guests;
  mingling_.excess += static_cast<double>(std::max<std::int64_t>(more, 0)) *
                      static_cast<double>(std::exchange(mingling_.evaluations, 0));
}

// A load costs about as much as this many steps, and a guest about as much as an atom of one's own.
// So it is due when the excess guests have cost as much as it will.
bool Rebuilds::migration_due() const {
  constexpr double steps_of_a_load = 1000;
  if (residence_.team().engines() == 1) return false;
  const int every = settings_of(lmp).migrate;
  return every > 0 ? mingling_.rebuilds + 1 >= every
                   : mingling_.excess > steps_of_a_load * static_cast<double>(atom->natoms);
}

double Rebuilds::allowed_displacement() const {
  if (domain->box_change == 0) return neighbor->skin / 2;
  return gale::allowed_displacement(box_of(lmp), listed_box_, neighbor->skin);
}

bool Rebuilds::may_rebuild_at(int ago) const {
  return ago >= neighbor->delay && ago % neighbor->every == 0 && neighbor->build_once == 0;
}

std::optional<double> Rebuilds::next_test() const {
  if (!may_rebuild_at(neighbor->ago + 1) || neighbor->dist_check == 0) return {};
  return allowed_displacement();
}

bool Rebuilds::is_due(const std::function<void()> &meanwhile) {
  const bigint now = update->ntimestep;
  if (output->restart_flag != 0 && now == output->next_restart) return true;
  for (int k = 0; k < modify->nfix; ++k) {
    const Fix &fix = *modify->fix[k];
    if (fix.force_reneighbor != 0 && fix.next_reneighbor == now) return true;
  }
  residence_.coherence().send_changes();
  if (demanded_) return true;
  const int ago = ++neighbor->ago;
  const bool tests = may_rebuild_at(ago);
  if (tests && neighbor->dist_check == 0) return true;
  Integrator &integrator = residence_.dynamics().integrator();
  if (tests) integrator.test_displacements(box_of(lmp), allowed_displacement());
  // Several engines find the forces to the end before they hear each other's verdicts. That is in
  // vain if one fails, as is likely after about as many tests as the last list stood.
  const bool likely = tests && std::abs(++tests_ - tests_of_last_list_) <= 1;
  if (!likely || residence_.team().engines() == 1) meanwhile();
  if (!tests || !integrator.test_has_failed()) return false;
  tests_of_last_list_ = tests_;
  if (ago == std::max(neighbor->every, neighbor->delay)) ++neighbor->ndanger;
  return true;
}

bool Rebuilds::has_strayed(double distance) {
  if (rules_.all_pairs) return false;
  Integrator &integrator = residence_.coherence().device().integrator();
  integrator.test_displacements(box_of(lmp), distance);
  return integrator.test_has_failed();
}

// Now and then a survey fits the grid to the atoms again, and lets the kernels' errors be raised.
bool Rebuilds::rebuild_quickly(const Streaming &streaming, const std::function<void()> &meanwhile) {
  constexpr int most_in_a_row = 15;
  Dynamics &dynamics = residence_.coherence().device();  // which learns of new bonds
  if (topology_stale_ || demanded_ || residence_.team().engines() > 1 ||
      quick_ones_ == most_in_a_row)
    return false;
  const Box box = box_of(lmp);
  if (!dynamics.forces().try_quick_rebuild(box, streaming, rules_)) return false;
  {
    const Scoped<Box> listed(listed_box_, box);
    const Scoped<int> ago(neighbor->ago, 0);
    // Pairs that take double are sifted from a list that has to stand.
    if (!instance_of(lmp).arithmetic.exact_within) meanwhile();
  }
  if (dynamics.integrator().test_has_failed()) return false;
  ++quick_ones_;
  note_wrap(streaming);
  note_listing(box);
  check_box();
  return true;
}

bool Rebuilds::rebuild_after_survey(const Streaming &streaming, bool shrinks) {
  const Survey survey = residence_.coherence().device().integrator().wrap(box_of(lmp), streaming);
  note_wrap(streaming);
  residence_.forces().report_alarms();
  residence_.system().check_fixes();
  if (!survey.regular) return false;
  if (shrinks) fit_box_to(lmp, survey.lo, survey.hi);
  check_box();
  list();
  return true;
}

// The atoms are listed where the wrap has left them.
void Rebuilds::note_wrap(const Streaming &streaming) {
  residence_.coherence().forget(column::unwrapped | field::fix_data |
                                (streaming.group_bit != 0 ? column::v : 0));
}

// The device needs no bins, but this is where LAMMPS stops a box that has blown up.
void Rebuilds::check_box() {
  if (domain->box_change != 0 && neighbor->style != Neighbor::NSQ) neighbor->setup_bins();
}

bool Rebuilds::rebuild_on_device(const std::function<void()> &meanwhile) {
  const bool shrinks =
      domain->nonperiodic == 2 && (residence_.team().ranks() > 1 ? atom->natoms : atom->nlocal) > 0;
  if (shrinks && domain->triclinic != 0) return false;
  const Streaming streaming = streaming_of(lmp);
  const bool quick = !shrinks && rebuild_quickly(streaming, meanwhile);
  if (!quick && !rebuild_after_survey(streaming, shrinks)) return false;
  weigh_guests();
  just_rebuilt_ = true;
  neighbor->ago = 0;
  ++neighbor->ncalls;
  neighbor->lastcall = update->ntimestep;
  return true;
}

}  // namespace gale
