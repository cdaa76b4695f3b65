// fix cmap with any number of maps. Stock has room for six, and Amber's ff19SB has sixteen.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "atom.h"
#include "base/scoped.h"
#include "comm.h"
#include "error.h"
#include "fix_cmap.h"
#include "formulas/actions/cmap.h"
#include "memory.h"
#include "text_file_reader.h"

namespace gale {

class FixCmapOfManyMaps : public LAMMPS_NS::FixCMAP {
 public:
  FixCmapOfManyMaps(LAMMPS_NS::LAMMPS *lmp, int narg, char **arg) : FixCMAP(lmp, narg, arg) {
    std::vector<double> values;
    if (comm->me == 0) values = whole_maps_in(arg[3]);
    count_ = std::max(static_cast<int>(values.size()) / map_size, at_once);
    MPI_Bcast(&count_, 1, MPI_INT, 0, world);
    if (count_ == at_once) return;
    if (comm->me == 0) LAMMPS_NS::utils::logmesg(lmp, "  GALE has read all {} maps\n", count_);
    for (double ****grids : {&cmapgrid, &d1cmapgrid, &d2cmapgrid, &d12cmapgrid})
      memory->grow(*grids, count_, CrossTerms::cells, CrossTerms::cells, "cmap:grid");
    std::copy(values.begin(), values.end(), cmapgrid[0][0]);
    MPI_Bcast(cmapgrid[0][0], count_ * map_size, MPI_DOUBLE, 0, world);
  }

  void init() override {
    FixCMAP::init();
    for (int k = at_once; k < count_; ++k)
      set_map_derivatives(cmapgrid[k], d1cmapgrid[k], d2cmapgrid[k], d12cmapgrid[k]);
  }

  // The stock code takes six maps at a time, and starts its tallies from zero each time.
  void post_force(int vflag) override {
    if (count_ == at_once) return FixCMAP::post_force(vflag);
    std::vector<int> types(ncrosstermlist);
    for (int n = 0; n < ncrosstermlist; ++n) {
      types[n] = type_of(n);
      if (types[n] < 0 || types[n] > count_)
        error->one(FLERR, "CMAP type {} is not among the {} maps of fix {}", types[n], count_, id);
    }
    std::vector<double> totals;
    for (int first = 0; first < count_; first += at_once) {
      for (int n = 0; n < ncrosstermlist; ++n)
        type_of(n) = types[n] > first && types[n] <= first + at_once ? types[n] - first : 0;
      const Scoped<double ***> values(cmapgrid, cmapgrid + first);
      const Scoped<double ***> by_phi(d1cmapgrid, d1cmapgrid + first);
      const Scoped<double ***> by_psi(d2cmapgrid, d2cmapgrid + first);
      const Scoped<double ***> by_both(d12cmapgrid, d12cmapgrid + first);
      FixCMAP::post_force(vflag);
      add_to_tallies(totals);
    }
    for (int n = 0; n < ncrosstermlist; ++n) type_of(n) = types[n];
  }

 protected:
  int maps() const { return count_; }

 private:
  static constexpr int at_once = 6, map_size = CrossTerms::cells * CrossTerms::cells;

  // Stock has read the file by now, and has objected to what is wrong with its first six maps.
  static std::vector<double> whole_maps_in(const std::string &name) {
    LAMMPS_NS::TextFileReader reader(LAMMPS_NS::utils::get_potential_file_path(name), "cmap grid");
    std::vector<double> values;
    std::array<double, map_size> map{};
    while (true) {
      try {
        reader.next_dvector(map.data(), map_size);
      } catch (const std::exception &) {
        return values;
      }
      values.insert(values.end(), map.begin(), map.end());
    }
  }

  int &type_of(int term) { return crosstermlist[term][CrossTerms::width]; }

  // Both the tallies and `earlier` end up with the sums.
  void add_to_tallies(std::vector<double> &earlier) {
    std::size_t next = 0;
    const auto add = [&](double *tallies, std::size_t count) {
      earlier.resize(std::max(earlier.size(), next + count));
      for (std::size_t k = 0; k < count; ++k) tallies[k] = earlier[next++] += tallies[k];
    };
    add(&ecmap, 1);
    if (evflag == 0) return;
    if (vflag_global != 0) add(virial, 6);
    if (eflag_atom != 0) add(eatom, atom->nlocal);
    if (vflag_atom != 0 && atom->nlocal > 0) add(vatom[0], std::size_t{6} * atom->nlocal);
  }

  int count_ = at_once;
};

}  // namespace gale
