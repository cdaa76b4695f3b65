// When the device's neighbor list is rebuilt, and how.

#include <algorithm>
#include <cmath>
#include <utility>

#include "atom.h"
#include "compat/pair_lists.h"
#include "domain.h"
#include "host/data.h"
#include "host/reneighbor.h"
#include "modify.h"
#include "neighbor.h"
#include "output.h"
#include "resident/system.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {

std::unique_ptr<ResidentSystem> ResidentSystem::as_listed(LAMMPS *lmp, SearchVectors *search) {
  std::optional<Listing> listing = last_listing(lmp, box_of(lmp));
  if (on_any_rank(lmp->world, !listing) || !listing) return nullptr;
  if (!on_any_rank(lmp->world, listing->outdated))
    return std::make_unique<ResidentSystem>(lmp, search);
  const auto swap_with_present = [&] {
    std::swap_ranges(listing->x.begin(), listing->x.end(), rows(lmp->atom->x));
    if (lmp->domain->box_change != 0) set_box(lmp, std::exchange(listing->box, box_of(lmp)));
  };
  std::unique_ptr<ResidentSystem> system;
  swap_with_present();
  try {
    system = std::make_unique<ResidentSystem>(lmp, search);
  } catch (...) {
    swap_with_present();
    throw;
  }
  swap_with_present();
  system->touch(column::x);
  return system;
}

std::unique_ptr<ResidentSystem> ResidentSystem::set_up(LAMMPS *lmp, SearchVectors *search) {
  auto system = lmp->neighbor->dist_check != 0 ? as_listed(lmp, search) : nullptr;
  return system ? std::move(system) : std::make_unique<ResidentSystem>(lmp, search);
}

void ResidentSystem::list() {
  if (topology_stale_) {
    rules_ = forces_->pair().parts().list_rules();
    dynamics_->forces().set_specials(mirror_.own_arrays(), specials_of(lmp), rules_.all_pairs);
    forces_->send(*dynamics_, /*with_topology=*/true);
  }
  listed_box_ = box_of(lmp);
  dynamics_->forces().rebuild(listed_box_, rules_);
  forget(field::ghosts | field::pair_lists | (team_.ranks() > 1 ? field::ranks : 0));
  ++listings_;
  just_rebuilt_ = must_rebuild_ = topology_stale_ = host_has_listed_ghosts_ = false;
  eflag_ = vflag_ = 0;  // the tallies are gone
}

void ResidentSystem::weigh_guests() {
  if (team_.engines() == 1) return;
  const std::int64_t more = dynamics_->forces().guests() - mingling_.first_guests;
  mingling_.excess += static_cast<double>(std::max<std::int64_t>(more, 0)) *
                      static_cast<double>(std::exchange(mingling_.evaluations, 0));
  ++mingling_.rebuilds;
}

// A load costs about as much as this many steps, and a guest about as much as an atom of one's own.
// So it is due when the excess guests have cost as much as it will.
bool ResidentSystem::migration_due() const {
  constexpr double steps_of_a_load = 1000;
  if (team_.engines() == 1) return false;
  const int every = instance_.settings.migrate;
  return every > 0 ? mingling_.rebuilds + 1 >= every
                   : mingling_.excess > steps_of_a_load * static_cast<double>(atom->natoms);
}

// Half of what the box's own motion has left of the skin, by Neighbor::check_distance's measure.
double ResidentSystem::allowed_displacement() const {
  const Box box = box_of(lmp);
  if (domain->box_change == 0 || !(box.periodic != Vec3<bool>{})) return neighbor->skin / 2;
  // Corners may tie, and then the last bit decides what stock counts. So this rounds as it does.
  const auto place = [](const Box &in, const Vec3d &s) {
    const Triangular &m = in.edges;
    return Vec3d{m.xx * s.x + m.xy * s.y + m.xz * s.z, m.yy * s.y + m.yz * s.z, m.zz * s.z} + in.lo;
  };
  const auto shift_of = [&](int corner) {
    const Vec3d s = Vec3<int>{corner & 1, corner >> 1 & 1, corner >> 2}.as<double>();
    const Vec3d d = place(box, s) - place(listed_box_, s);
    return std::sqrt(d.x * d.x + d.y * d.y + d.z * d.z);
  };
  double first = shift_of(0);
  double second = box.triclinic ? 0 : shift_of(7);
  for (int corner = 1; box.triclinic && corner < 8; ++corner) {
    const double shift = shift_of(corner);
    (shift > first ? first : second) = shift > first ? shift : std::max(shift, second);
  }
  return std::max(neighbor->skin - first - second, 0.0) / 2;
}

bool ResidentSystem::rebuild_due(const std::function<void()> &meanwhile) {
  const bigint now = update->ntimestep;
  if (output->restart_flag != 0 && now == output->next_restart) return true;
  for (int k = 0; k < modify->nfix; ++k) {
    const Fix &fix = *modify->fix[k];
    if (fix.force_reneighbor != 0 && fix.next_reneighbor == now) return true;
  }
  send_changes();
  if (must_rebuild_) return true;
  const int ago = ++neighbor->ago;
  if (ago < neighbor->delay || ago % neighbor->every != 0 || neighbor->build_once != 0)
    return false;
  if (neighbor->dist_check == 0) return true;
  if (!dynamics_->integrator().moved_beyond(box_of(lmp), allowed_displacement(), meanwhile))
    return false;
  if (ago == std::max(neighbor->every, neighbor->delay)) ++neighbor->ndanger;
  return true;
}

bool ResidentSystem::has_strayed(double distance) {
  return !rules_.all_pairs && device().integrator().moved_beyond(box_of(lmp), distance, [] {});
}

bool ResidentSystem::rebuild_on_device() {
  const bool shrinks =
      domain->nonperiodic == 2 && (team_.ranks() > 1 ? atom->natoms : atom->nlocal) > 0;
  if (shrinks && domain->triclinic != 0) return false;
  Streaming streaming;
  if (domain->deform_vremap != 0) streaming = {box_rate(lmp), domain->deform_groupbit};
  const Survey survey = device().integrator().wrap(box_of(lmp), streaming);
  note_device_wrote(field::unwrapped | (streaming.group_bit != 0 ? column::v : 0));
  report_alarms();
  check_fixes();
  if (!survey.regular) return false;
  if (shrinks) fit_box_to(lmp, survey.lo, survey.hi);
  // The device needs no bins, but this is where LAMMPS stops a box that has blown up.
  if (domain->box_change != 0 && neighbor->style != Neighbor::NSQ) neighbor->setup_bins();
  list();
  weigh_guests();
  just_rebuilt_ = true;
  neighbor->ago = 0;
  ++neighbor->ncalls;
  neighbor->lastcall = update->ntimestep;
  return true;
}

}  // namespace gale
