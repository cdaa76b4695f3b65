// Where the charges of four-site water are, and how its atoms share what acts there.
//
// Feenstra, Hess and Berendsen, J. Comput. Chem. 20, 786 (1999).
#pragma once

#include "interface/four_site_water.h"
#include "potentials/potential.h"

namespace gale {

class ChargeSites {
 public:
  // For all atoms, ghosts too. The rest of an owned atom's molecule must be owned or partners.
  void locate(const FourSiteWater &water, Workspace &work, const Box &box);
  Span<const Vec3d> positions() const { return positions_.view(); }

  // Guests get theirs from the engines that have their molecules.
  void locate_guests(Workspace &work) { work.guests.complete_guests(positions_); }

  // Hands the hydrogens their part of each oxygen's numbers.
  template <class Row>
  void share(Workspace &work, Buffer<Row> &rows) const {
    work.guests.complete_partners(rows);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a row may be one number
    share(work.atoms, reinterpret_cast<double *>(rows.data()), sizeof(Row) / sizeof(double));
  }

  struct Hydrogens {
    int first, second;  // -1 for any atom but an oxygen
  };

 private:
  void share(const Particles &atoms, double *rows, int width) const;

  double alpha_ = 0;
  Buffer<int> by_tag_{"atoms by ID"};
  Buffer<Hydrogens> hydrogens_{"oxygens' hydrogens"};
  Buffer<Vec3d> positions_{"charge sites"};
};

}  // namespace gale
