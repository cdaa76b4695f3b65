// fix sgcmc/gale
//
// With EAM the stock code already works from local differences. It gets the densities of the
// step's forces, and rows of neighbors that are found for the occasion.

#include "base/catalog.h"

#if defined(GALE_HAS_MC) && defined(GALE_HAS_MANYBODY)

#include <numeric>
#include <vector>

#include "atom.h"
#include "base/cores.h"
#include "base/point_grid.h"
#include "base/scoped.h"
#include "comm.h"
#include "domain.h"
#include "fix/twin.h"
#include "fix_sgcmc.h"
#include "force.h"
#include "neigh_list.h"
#include "neighbor.h"
#include "pair/driver.h"
#include "stock/data.h"
#include "stock/pair_lists.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// The owned atoms and ghosts within the pair style's cutoff of each atom of a group.
class RowsOfGroup {
 public:
  RowsOfGroup(LAMMPS *lmp, int group_bit)
      : atoms(lmp->atom->nlocal), lengths(atoms.size()), firsts(atoms.size()) {
    const Atom &atom = *lmp->atom;
    const double cutoff = lmp->force->pair->cutforce;
    const PointGrid grid(rows(atom.x), atom.nlocal + atom.nghost, with_ghosts(lmp), cutoff);
    constexpr int least_for_a_thread = 1024;
    pieces_.resize(std::clamp(atom.nlocal / least_for_a_thread, 1, cores_of_this_rank(lmp)));
    std::iota(atoms.begin(), atoms.end(), 0);
    in_pieces(static_cast<int>(pieces_.size()), atom.nlocal, [&](int piece, int first, int end) {
      std::vector<int> found;
      for (int i = first; i < end; ++i) {
        if ((atom.mask[i] & group_bit) == 0) continue;
        const std::size_t before = found.size();
        grid.around(rows(atom.x)[i], i, [&](int j, double /*rsq*/) { found.push_back(j); });
        lengths[i] = static_cast<int>(found.size() - before);
      }
      pieces_[piece] = std::move(found);
      int *next = pieces_[piece].data();
      for (int i = first; i < end; ++i) firsts[i] = std::exchange(next, next + lengths[i]);
    });
  }

  std::vector<int> atoms, lengths;
  std::vector<int *> firsts;

 private:
  static Box with_ghosts(LAMMPS *lmp) {
    const Vec3d margin = vector_at(lmp->comm->cutghost);
    Box box{};
    box.lo = vector_at(lmp->domain->sublo) - margin;
    box.hi = vector_at(lmp->domain->subhi) + margin;
    const Vec3d size = box.hi - box.lo;
    box.edges = {size.x, size.y, size.z, 0, 0, 0};
    return box;
  }

  std::vector<std::vector<int>> pieces_;
};

class FixSemiGrandGale : public FixTwin<FixSemiGrandCanonicalMC> {
 public:
  FixSemiGrandGale(LAMMPS *lmp, int narg, char **arg) : FixTwin(lmp, narg, arg) {
    nevery = nevery_mdsteps;  // for the plan
  }

  void init() override {
    const int requests = neighbor->nrequest;
    FixSemiGrandCanonicalMC::init();
    const bool lists_all_pairs =
        neighbor->nex_type + neighbor->nex_group + neighbor->nex_mol == 0 &&
        neighbor->includegroup == 0 && atom->nbonds == 0;
    finds_rows_ = metal() != nullptr && lists_all_pairs;
    if (finds_rows_) offer_to_park(lmp, requests);
  }

  std::string host_only() const override {
    return metal() != nullptr ? "" : "with pair_style " + stock_name(force->pair_style);
  }
  Fields reads_on_host() const override {
    return column::x | column::v | (finds_rows_ ? field::ghosts : field::lists);
  }
  Columns writes_on_host() const override { return column::type | column::v; }

  void post_force(int vflag) override {
    if (update->ntimestep % nevery != 0) return;
    if (PairDriver *driver = metal()) driver->follow_to_host();
    if (!finds_rows_) return FixSemiGrandCanonicalMC::post_force(vflag);
    RowsOfGroup found(lmp, groupbit);
    NeighList list(lmp);
    list.inum = atom->nlocal;
    const Scoped<int *> atoms(list.ilist, found.atoms.data());
    const Scoped<int *> lengths(list.numneigh, found.lengths.data());
    const Scoped<int **> firsts(list.firstneigh, found.firsts.data());
    const Scoped<NeighList *> shown(neighborList, &list);
    FixSemiGrandCanonicalMC::post_force(vflag);
  }

 private:
  // Null unless the pair style is EAM on an engine.
  PairDriver *metal() const {
    PairDriver *driver = pairEAM != nullptr ? PairDriver::of(force->pair) : nullptr;
    return driver != nullptr && driver->on_engine() ? driver : nullptr;
  }

  bool finds_rows_ = false;
};

const Offer offer_sgcmc([](Catalog &catalog) {
  catalog.add<Fix, FixSemiGrandGale>("fix", "sgcmc/gale");
});

}  // namespace
}  // namespace gale

#endif
