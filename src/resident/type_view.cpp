#include "resident/type_view.h"

#include <algorithm>
#include <utility>

#include "atom.h"
#include "base/scoped.h"
#include "comm.h"
#include "force.h"
#include "neigh_list.h"
#include "resident/audit.h"
#include "stock/data.h"
#include "stock/hybrid_view.h"
#include "stock/pair_lists.h"
#include "stock/reneighbor.h"

using namespace LAMMPS_NS;

namespace gale {

namespace {

// Beyond half of the atoms, whole arrays travel faster.
template <class Test>
std::optional<std::vector<int>> few_atoms(const Atom &atom, const Test &is_member) {
  std::vector<int> members;
  for (int i = 0; i < atom.nlocal; ++i) {
    if (is_member(i)) members.push_back(i);
  }
  if (static_cast<int>(members.size()) > atom.nlocal / 2) return {};
  return members;
}

// The lists keep an atom whose type has changed until the next rebuild.
std::optional<std::vector<int>> listed_atoms(const Atom &atom, const PairParts &parts) {
  if (!parts.host_keeps_to_types()) return {};
  std::vector<char> listed(atom.nlocal);
  for (const PairParts::Part &part : parts.on_host) {
    const NeighList &list = *part.pair->list;
    for (int k = 0; k < list.inum; ++k) listed.at(list.ilist[k]) = 1;
  }
  return few_atoms(atom, [&](int i) { return listed[i] != 0; });
}

}  // namespace

std::optional<std::vector<int>> atoms_of_host_types(LAMMPS *lmp, const PairParts &parts) {
  if (!parts.host_keeps_to_types() || lmp->comm->nprocs > 1) return {};
  const Atom &atom = *lmp->atom;
  std::vector<char> wanted(atom.ntypes + 1);
  for (const PairParts::Part &part : parts.on_host) {
    const TypePairs pairs = HybridView::pairs_of(parts.whole, part.pair, atom.ntypes);
    for (int i = 1; i <= atom.ntypes; ++i) {
      for (int j = 1; j <= atom.ntypes; ++j) {
        if (pairs(i, j)) wanted[i] = 1;
      }
    }
  }
  return few_atoms(atom, [&](int i) { return wanted[atom.type[i]] != 0; });
}

void TypeView::choose(Residence &residence, std::optional<std::vector<int>> members) {
  if (members == members_) return;
  members_ = std::move(members);
  if (members_) residence.coherence().transfer().choose(this, *members_);
}

void TypeView::fetch_positions(Residence &residence) {
  const Vec3d *x = residence.coherence().transfer().fetch_chosen(this, column::x).x;
  for (const int member : *members_) rows(lmp_->atom->x)[member] = *x++;
  instance_of(lmp_).traffic.count_bytes(bytes_of(column::x, static_cast<int>(members_->size())));
}

bool TypeView::list_members_alone(Residence &residence, const PairParts &parts) {
  choose(residence, atoms_of_host_types(lmp_, parts));
  if (!members_ || members_->empty()) return false;
  Atom &atom = *lmp_->atom;
  // Such an atom gets no ghost. The sizes differ, so that no tilt of the box can cancel them.
  constexpr Vec3d nowhere{1e30, 1e40, 1e50};
  residence.coherence().note_partial_listing();
  std::fill_n(rows(atom.x), atom.nlocal, nowhere);
  fetch_positions(residence);
  {
    const Scoped<int> no_bonded_lists(atom.molecular, Atom::ATOMIC);
    rebuild_host_ghosts(lmp_, /*with_pair_lists=*/false);
  }
  std::vector<Pair *> styles;
  styles.reserve(parts.on_host.size());
  for (const PairParts::Part &part : parts.on_host) styles.push_back(part.pair);
  build_lists_among(lmp_, *members_, styles);
  return true;
}

bool TypeView::fetch(Residence &residence, bool tallies, const std::string &cause) {
  if (lmp_->comm->nprocs > 1) return false;
  Coherence &coherence = residence.coherence();
  const PairParts &parts = residence.forces().field().pair().parts();
  coherence.send_changes();  // which may cost the host its ghosts
  const bool listed = coherence.host_has_lists() || (!tallies && listing_ == coherence.listings());
  if (!listed && !tallies && residence.rebuilds().just_rebuilt() &&
      list_members_alone(residence, parts)) {
    listing_ = coherence.listings();
  } else if (!listed) {
    coherence.fetch(field::pair_lists, cause);
  }
  if (std::exchange(listing_, coherence.listings()) != coherence.listings()) {
    choose(residence, listed_atoms(*lmp_->atom, parts));
  }
  if (!members_) return false;
  if (settings_of(lmp_).audit) poison_all_but(lmp_, residence, 0);

  fetch_positions(residence);
  for (const int member : *members_) rows(lmp_->atom->f)[member] = {};
  coherence.forget(column::forces);
  clear_host_forces(lmp_, lmp_->atom->nlocal);
  lmp_->comm->forward_comm();
  instance_of(lmp_).traffic.count_visit(cause);
  return true;
}

void TypeView::add_forces(Residence &residence) {
  if (lmp_->force->newton != 0) lmp_->comm->reverse_comm();
  forces_.clear();
  for (const int member : *members_) forces_.push_back(rows(lmp_->atom->f)[member]);
  residence.coherence().transfer().add_chosen_forces(this, forces_);
  instance_of(lmp_).traffic.count_bytes(bytes_of(column::f, static_cast<int>(forces_.size())));
}

}  // namespace gale
