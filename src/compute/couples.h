// Cores with their shells or Drude particles, for the styles that treat the two as one.
#pragma once

#include <vector>

#include "atom.h"
#include "base/instance.h"
#include "comm.h"
#include "error.h"
#include "formulas/actions/couples.h"
#include "resident/arrays.h"
#include "team/deal.h"
#include "update.h"

namespace gale {

// A style's table of couples on the device.
class Couples {
 public:
  static constexpr LAMMPS_NS::tagint none = -1;

  // `partner_of(i)` gives the second ID of the couple that begins with the host's atom i: its own
  // if it stands alone, or `none`. It is asked again when the atoms have changed. Collective.
  template <class PartnerOf>
  CoupleAction on(LAMMPS_NS::LAMMPS *lmp, ResidentSystem &system, const PartnerOf &partner_of) {
    if (listed_.is_new(system)) {
      std::vector<Couple> own;
      for (int i = 0; i < lmp->atom->nlocal; ++i) {
        const LAMMPS_NS::tagint partner = partner_of(i);
        if (partner != none) own.push_back({{lmp->atom->tag[i], partner}});
      }
      couples_ = deal(system.routes(), std::move(own), [&](const Couple &couple) {
        lmp->error->one(FLERR, "The partner of core, shell or Drude atom {} is missing at step {}",
                        couple.atoms[0], lmp->update->ntimestep);
      });
    }
    return {{}, table_.holding(system, couples_), static_cast<int>(couples_.size())};
  }

 private:
  std::vector<Couple> couples_;
  Revision listed_;
  DeviceArray<Couple> table_{"cores and their partners"};
};

// A compute that reads the velocity of a partner on another rank. At the end of a step stock takes
// the ghost's, which is half a step old, so that its result depends on the ranks.
template <class Twin>
class WithGhostVelocities : public Twin {
 public:
  WithGhostVelocities(LAMMPS_NS::LAMMPS *lmp, int narg, char **arg) : Twin(lmp, narg, arg) {
    this->comm_forward = 3;
  }

  int pack_forward_comm(int count, int *atoms, double *buffer, int /*wraps*/,
                        int * /*images*/) override {
    for (int k = 0; k < count; ++k, buffer += 3) std::copy_n(this->atom->v[atoms[k]], 3, buffer);
    return 3 * count;
  }
  void unpack_forward_comm(int count, int first, double *buffer) override {
    for (int k = 0; k < count; ++k, buffer += 3) std::copy_n(buffer, 3, this->atom->v[first + k]);
  }

 protected:
  // For the stock code. Between runs there may be no ghosts.
  void renew_ghost_velocities() {
    if (this->comm->nprocs > 1 && this->update->whichflag == 1 && corrects_stock(this->lmp))
      this->comm->forward_comm(this);
  }
};

}  // namespace gale
