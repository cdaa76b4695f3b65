// The twin of a per-atom compute that looks at the neighbors of each atom.
#pragma once

#include <optional>
#include <string>

#include "compute/atom_twin.h"
#include "formulas/neighborhood.h"
#include "stock/data.h"

namespace gale {

// What keeps the device's list from holding the pairs that stock's own list for a compute would,
// as DeviceStyle::host_only() puts it. Only the `nearest` of them matter, unless that is 0.
std::string obstacle_to_neighbors(LAMMPS_NS::LAMMPS *lmp, double cutoff, int nearest = 0);
// For one that takes only the positions of the `nearest` neighbors. Where the run's list is
// complete to the cutoff for some pairs of types alone, these are the rules of a list that serves
// instead.
std::optional<ListRules> own_list_for_nearest(LAMMPS_NS::LAMMPS *lmp, double cutoff, int nearest);
std::string obstacle_to_nearest(LAMMPS_NS::LAMMPS *lmp, double cutoff, int nearest);
// For a compute that meets each pair once: a fix that moves the atoms at the end of a step, since
// stock's distances then depend on which end of a pair is the ghost. For one that makes
// images `in_present_box`, so is a fix that moves the box alone, which stock's ghosts do not
// follow.
std::string obstacle_in_ghosts(LAMMPS_NS::LAMMPS *lmp, bool in_present_box = false);

template <class Stock>
class NeighborTwin : public AtomComputeTwin<Stock> {
 public:
  using AtomComputeTwin<Stock>::AtomComputeTwin;

  bool looks_at_neighbors() const final { return true; }

  // The kernel runs once for all who ask while the atoms stay as they are.
  std::optional<AtomValue> column(ResidentSystem &system, int k) final {
    const std::size_t atoms = system.engine_atoms();
    double *results = results_.on(system, atoms * this->width());
    const std::pair now{system.revision(), system.changes()};
    if (std::exchange(evaluated_, now) != now) {
      const std::optional<ListRules> own =
          own_list_for_nearest(this->lmp, std::sqrt(reach_sq()), nearest());
      const Box box = box_of(this->lmp);
      evaluate(
          system,
          NeighborAction{
              {}, reach_sq(), results, this->width(), own ? &*own : nullptr, own ? &box : nullptr});
    }
    return AtomValue::stored_in(results + k * atoms);
  }

 protected:
  virtual double reach_sq() const = 0;
  virtual int nearest() const { return 0; }  // if it takes only the positions of so many
  virtual void evaluate(ResidentSystem &system, const NeighborAction &common) = 0;

 private:
  DeviceArray<double> results_{"values of a compute"};
  std::pair<std::int64_t, std::int64_t> evaluated_{};
};

}  // namespace gale
