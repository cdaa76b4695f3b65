// Has a stock pair style compute pairs of GALE's choice.
//
// It goes through compute() and not single(), which some styles lack and others get wrong: that of
// born/coul/dsf leaves out sigma, and that of ufm the scale.
#pragma once

#include <functional>
#include <vector>

#include "interface/vec3.h"
#include "neigh_list.h"
#include "pair.h"
#include "pointers.h"

namespace gale {

using StockCompute = std::function<void(int eflag, int vflag)>;

// The style has a list of one row while this lives. Then its list and its totals are put back.
class PairProbe : protected LAMMPS_NS::Pointers {
 public:
  struct Result {
    Vec3d force;
    double dispersion, electrostatics;  // the energies
  };
  struct Couple {
    int first_type, second_type;
    double charge = 0;                   // of each
    double for_lj = 1, for_coulomb = 1;  // their special_bonds factors
  };

  PairProbe(LAMMPS_NS::LAMMPS *lmp, LAMMPS_NS::Pair &pair, const StockCompute &compute);
  PairProbe(const PairProbe &) = delete;
  PairProbe &operator=(const PairProbe &) = delete;
  ~PairProbe() override;

  // Two atoms of its own, the first at `r` along x from the second.
  Result apart(const Couple &couple, double r);
  // One of LAMMPS's atoms, with those partners that it is given.
  Result among(int center, std::vector<int> partners);

 private:
  Result evaluate(int center, int *partners, int count);

  LAMMPS_NS::Pair &pair_;
  const StockCompute &compute_;
  LAMMPS_NS::NeighList row_;
  std::vector<int> counts_;
  std::vector<int *> firsts_;
  std::vector<std::function<void()>> undo_;
};

}  // namespace gale
