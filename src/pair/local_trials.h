// The change in the pair energy when an atom takes another type, is added or is removed, from its
// neighbors alone.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/point_grid.h"
#include "interface/potentials.h"
#include "pointers.h"

namespace gale {

// It works in double on a copy of the host's owned atoms. Each rank sums over its own, so there is
// no need of ghosts.
class LocalTrials : protected LAMMPS_NS::Pointers {
 public:
  // What keeps a change from being local, as in "with bonds", or nothing.
  static std::string obstacle(LAMMPS_NS::LAMMPS *lmp);
  // Whether the pair style has to be evaluated for these atoms first, in double.
  static bool starts_from_evaluation(LAMMPS_NS::LAMMPS *lmp);

  explicit LocalTrials(LAMMPS_NS::LAMMPS *lmp);

  // Collective. One rank names an atom and its new type, and the others pass -1. The caller gives
  // LAMMPS's atom that type, if it keeps it.
  double change(int index, int type);
  // Collective. The indices of change() hold only until the caller does the same to LAMMPS's atoms.
  // An addition has to be the last change before keep() or undo().
  double add(const Vec3d &place, int type);
  double remove(const Vec3d &place, int type);
  // For all changes since either was last called.
  void keep();
  void undo();

  // Collective. What one more atom would add at each of these places, alone.
  std::vector<double> insertions(const std::vector<Vec3d> &places, int type, bool meets_own_images);

 private:
  struct Change {
    Vec3d x;
    double before, after;  // the types; 0 for an atom that is not there
    double density;
  };
  struct Effect {
    double energy, own_density;
  };

  // `index` is the atom's own point in the grid, or -1.
  Effect effect_of(const Change &change, const GrowingGrid &grid, int index);
  Effect on_pairs(const Change &change, const GrowingGrid &grid, int index) const;
  Effect on_metal(const Change &change, const GrowingGrid &grid, int index);
  Effect of_own_images(int type);
  void sum_over_ranks(void *numbers, std::size_t bytes) const;
  double embedding(int type, double density) const;
  void set_density(int index, double density);

  GrowingGrid grid_;
  std::optional<EamSpec> metal_;
  std::vector<int> types_;  // 0 for an atom that has gone
  std::vector<double> densities_;
  std::vector<std::pair<int, double>> old_densities_;
  std::vector<std::pair<int, int>> old_types_;
  std::optional<Change> added_;
  int additions_ = 0;  // which go to the ranks in turn
};

}  // namespace gale
