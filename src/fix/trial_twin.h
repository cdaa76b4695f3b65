// The twin of a Monte Carlo fix whose attempts cost an atom's neighbors (pair/local_trials.h),
// where stock goes through the whole system.
#pragma once

#include <optional>
#include <string>

#include "base/exactly.h"
#include "comm.h"
#include "compute_pe.h"
#include "domain.h"
#include "fix/twin.h"
#include "force.h"
#include "pair/local_trials.h"
#include "plan/needs.h"
#include "random_park.h"
#include "region.h"
#include "stock/data.h"
#include "stock/reneighbor.h"
#include "update.h"

namespace gale {

// Whether stock's evaluations could get an energy from the fix, or leave a trace in it.
inline bool takes_part_in_energy(LAMMPS_NS::Modify &modify, LAMMPS_NS::Fix &fix) {
  using namespace LAMMPS_NS;
  using namespace FixConst;
  if (fix.thermo_energy != 0 && fix.energy_global_flag != 0) return true;
  const int hooks = modify.get_fix_mask(&fix) & (PRE_NEIGHBOR | PRE_FORCE | POST_FORCE);
  const std::string style = stock_name(fix.style);
  if (style == "GROUP") return true;
  if (hooks == 0 || utils::strmatch(style, "^GALE_")) return false;
  // The host's noise is stock's, and each evaluation draws some.
  if (style == "langevin") return !is_device_twin(fix);
  return !utils::strmatch(style, "^wall/") &&
         !among(style,
                "setforce addforce aveforce lineforce planeforce enforce2d gravity efield "
                "viscous indent spring spring/self");
}

// What makes the energy of stock's whole evaluations other than the pair style's.
inline std::string obstacle_in_energy(LAMMPS_NS::LAMMPS *lmp, LAMMPS_NS::Compute *total) {
  const auto *energy = total != nullptr ? exactly<LAMMPS_NS::ComputePE>(*total) : nullptr;
  if (energy == nullptr || energy->pairflag == 0) return "with another compute thermo_pe";
  for (LAMMPS_NS::Fix *fix : fixes_of(*lmp->modify)) {
    if (takes_part_in_energy(*lmp->modify, *fix)) return "with " + title_of(*fix);
  }
  return {};
}

template <class Stock>
class TrialTwin : public FixTwin<Stock> {
 public:
  using FixTwin<Stock>::FixTwin;

  void init() override {
    Stock::init();
    trials_.reset();
    obstacle_in_forces_ = LocalTrials::obstacle(this->lmp);
    refits_box_ =
        this->domain->nonperiodic == 2 &&
        correct_stock(this->lmp, title_of(*this) + " loses no atom through a shrink-wrapped face");
  }

  std::string host_only() const override { return obstacle_in_forces_; }
  Words inputs() const override { return reference_to(this->region); }

  void pre_exchange() final {
    if (this->next_reneighbor != this->update->ntimestep) return;
    if (this->instance_.resident == nullptr || !this->host_only().empty()) {
      if (refits_box_) exchange_atoms(this->lmp);
      return attempt_as_stock();
    }
    if (!bring_atoms()) return;  // the host rebuilds, and calls this again
    attempt();
    this->next_reneighbor = this->update->ntimestep + this->nevery;
  }

 protected:
  virtual void attempt() = 0;
  virtual void attempt_as_stock() { Stock::pre_exchange(); }

  LocalTrials &load_trials() {
    if (!trials_) trials_.emplace(this->lmp);
    trials_->load();
    return *trials_;
  }

  std::string obstacle_in_energy() const { return gale::obstacle_in_energy(this->lmp, this->c_pe); }

  // For a fix that inserts. As in stock, it gives up on a region that is missed too often.
  std::optional<Vec3d> draw_place() {
    const auto draw = [&] { return this->random_equal->uniform(); };
    if (this->region == nullptr) {
      const Box box = box_of(this->lmp);
      return box.lo + box.edges * Vec3d{draw(), draw(), draw()};
    }
    const Vec3d lo{this->region_xlo, this->region_ylo, this->region_zlo};
    const Vec3d extent = Vec3d{this->region_xhi, this->region_yhi, this->region_zhi} - lo;
    for (int misses = 0;; ++misses) {
      const Vec3d place = lo + componentwise(extent, Vec3d{draw(), draw(), draw()});
      if (misses >= this->max_region_attempts) return {};
      if (this->region->match(place.x, place.y, place.z) != 0) return place;
    }
  }

 private:
  // Where an atom lies in the box matters only to its rank, and to a region.
  bool bring_atoms() {
    ResidentSystem *system = this->device();
    if (system == nullptr) {
      reneighbor_host(this->lmp);
      return true;
    }
    const bool wraps = this->comm->nprocs > 1 || this->region != nullptr || refits_box_;
    if (wraps && !system->relist()) return false;
    system->fetch(this->reads_on_host() | column::x, {});
    return true;
  }

  std::optional<LocalTrials> trials_;
  std::string obstacle_in_forces_;
  bool refits_box_ = false;
};

}  // namespace gale
