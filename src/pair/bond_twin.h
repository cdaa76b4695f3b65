// The twin of a style whose atoms push their neighbors (potentials/bond_sweep.h).
#pragma once

#include <algorithm>
#include <vector>

#include "atom.h"
#include "force.h"
#include "pair/pair_gale.h"

namespace gale {

template <class Stock>
class BondTwin : public PairGale<Stock> {
 public:
  // The widest row that goes back to an owner is an energy and a virial, each in two parts.
  explicit BondTwin(LAMMPS_NS::LAMMPS *lmp) : PairGale<Stock>(lmp) {
    this->comm_reverse = std::max(this->comm_reverse, 14);
  }

  PairTraits traits() const override {
    PairTraits traits;
    traits.atoms_for_gpu = 64;
    traits.many_body = traits.reads_ids = true;
    return traits;
  }

 protected:
  Elements elements_of(int count) const {
    // An electron volt, or 1 in reduced units.
    const double unit = this->force->boltz == 1 ? 1 : 11604 * this->force->boltz;
    Elements elements{count, std::vector<int>(this->atom->ntypes + 1), unit, false};
    for (int type = 1; type <= this->atom->ntypes; ++type)
      elements.of_type[type] = std::max(this->map[type], 0);
    return elements;
  }
};

// For the styles whose files have an entry for each three elements.
template <class Stock>
class TripletTwin : public BondTwin<Stock> {
 public:
  using BondTwin<Stock>::BondTwin;

 protected:
  using Entry = typename Stock::Param;

  const Entry &entry(int i, int j, int k) const { return this->params[this->elem3param[i][j][k]]; }

  // A table of `make(entry)`, by the elements of an atom and a bond.
  template <class Make>
  auto by_pairs(const Make &make) const {
    std::vector<decltype(make(entry(0, 0, 0)))> table;
    for (int i = 0; i < this->nelements; ++i) {
      for (int j = 0; j < this->nelements; ++j) table.push_back(make(entry(i, j, j)));
    }
    return table;
  }

  // Likewise with a second bond.
  template <class Make>
  auto by_angles(const Make &make) const {
    std::vector<decltype(make(entry(0, 0, 0)))> table;
    for (int i = 0; i < this->nelements; ++i) {
      for (int j = 0; j < this->nelements; ++j) {
        for (int k = 0; k < this->nelements; ++k) table.push_back(make(entry(i, j, k)));
      }
    }
    return table;
  }

  template <class Test>
  bool any_entry(const Test &test) const {
    return std::any_of(this->params, this->params + this->nparams, test);
  }

  // Whether the two ends of any bond have other values of `key(entry)`.
  template <class Key>
  bool ends_differ(const Key &key) const {
    return any_entry([&](const Entry &e) {
      return e.jelement == e.kelement && key(e) != key(entry(e.jelement, e.ielement, e.ielement));
    });
  }
};

}  // namespace gale
