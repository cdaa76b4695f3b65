#include "resident/residence.h"

#include <algorithm>
#include <utility>

#include "atom.h"
#include "domain.h"
#include "force.h"
#include "neighbor.h"
#include "stock/data.h"
#include "stock/pair_lists.h"
#include "stock/reneighbor.h"
#include "team/team_dynamics.h"

using namespace LAMMPS_NS;

namespace gale {

Residence::Residence(LAMMPS *lmp, SearchVectors *search, Fields lacking)
    : Residence(lmp, search, lacking, PairParts(lmp)) {}

Residence::Residence(LAMMPS *lmp, SearchVectors *search, Fields lacking, const PairParts &parts)
    : mirror_(lmp, search),
      team_(lmp, parts.engines_of_ranks(lmp), parts.module()),
      routes_(lmp, team_),
      dynamics_(make_team_dynamics(routes_, parts.module())),
      coherence_(lmp, *this),
      forces_(lmp, *this),
      rebuilds_(lmp, *this),
      system_(lmp, *this, caller_) {
  coherence_.load(lacking);
}

std::unique_ptr<Residence> Residence::as_listed(LAMMPS *lmp, SearchVectors *search) {
  std::optional<Listing> listing = last_listing(lmp, box_of(lmp));
  if (on_any_rank(lmp->world, !listing) || !listing) return nullptr;
  if (!on_any_rank(lmp->world, listing->outdated)) return std::make_unique<Residence>(lmp, search);
  const auto swap_with_present = [&] {
    std::swap_ranges(listing->x.begin(), listing->x.end(), rows(lmp->atom->x));
    if (lmp->domain->box_change != 0) set_box(lmp, std::exchange(listing->box, box_of(lmp)));
  };
  std::unique_ptr<Residence> residence;
  swap_with_present();
  try {
    residence = std::make_unique<Residence>(lmp, search);
  } catch (...) {
    swap_with_present();
    throw;
  }
  swap_with_present();
  residence->coherence().touch(column::x);
  return residence;
}

std::unique_ptr<Residence> Residence::set_up(LAMMPS *lmp, SearchVectors *search) {
  auto residence = lmp->neighbor->dist_check != 0 ? as_listed(lmp, search) : nullptr;
  return residence ? std::move(residence) : std::make_unique<Residence>(lmp, search);
}

}  // namespace gale
