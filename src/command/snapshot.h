// The atoms and the box, kept so that they can be put back exactly.
#pragma once

#include <algorithm>
#include <vector>

#include "atom.h"
#include "atom_vec.h"
#include "domain.h"
#include "fix.h"
#include "modify.h"
#include "pointers.h"
#include "stock/data.h"
#include "stock/defined.h"
#include "stock/held_atoms.h"
#include "stock/reneighbor.h"

namespace gale {

class Snapshot : protected LAMMPS_NS::Pointers {
 public:
  // An exchange record holds all of an atom's data and its fixes', except force and torque.
  explicit Snapshot(LAMMPS_NS::LAMMPS *lmp) : Pointers(lmp), box_(box_of(lmp)) {
    std::size_t longest = atom->avec->maxexchange + 1024;
    for (const LAMMPS_NS::Fix *fix : fixes_of(*modify)) longest += fix->maxexchange;
    std::vector<double> record(longest);
    for (int i = 0; i < atom->nlocal; ++i) {
      const int length = atom->avec->pack_exchange(i, record.data());
      records_.insert(records_.end(), record.begin(), record.begin() + length);
    }
    for (LAMMPS_NS::Fix *fix : fixes_of(*modify)) reorder_.push_back(keep_order_of_bodies(*fix));
    forces_.assign(rows(atom->f), rows(atom->f) + atom->nlocal);
    if (atom->torque_flag != 0)
      torques_.assign(rows(atom->torque), rows(atom->torque) + atom->nlocal);
  }

  // Leaves the atoms without ghosts.
  void restore() {
    drop_ghosts(lmp);
    // Copying an atom onto itself, as a deletion, also frees its ellipsoid or other bonus data.
    for (int &count = atom->nlocal; count > 0; --count) atom->avec->copy(count - 1, count - 1, 1);
    for (std::size_t at = 0; at < records_.size();)
      at += atom->avec->unpack_exchange(&records_[at]);
    for (const auto &reorder : reorder_) reorder();
    std::copy(forces_.begin(), forces_.end(), rows(atom->f));
    std::copy(torques_.begin(), torques_.end(), rows(atom->torque));
    if (atom->map_style != LAMMPS_NS::Atom::MAP_NONE) atom->map_set();
    set_box(lmp, box_);
  }

 private:
  Box box_;
  std::vector<double> records_;
  std::vector<std::function<void()>> reorder_;
  std::vector<Vec3d> forces_, torques_;
};

}  // namespace gale
