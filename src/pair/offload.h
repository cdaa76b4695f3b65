// The evaluation of one pair style on atoms that LAMMPS owns.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "interface/backend.h"
#include "pair/gale_pair.h"
#include "pair/gathered_atoms.h"

namespace gale {

// Takes rows of numbers between owned atoms and their ghosts, by the style's own communication.
struct GhostMessenger {
  LAMMPS_NS::LAMMPS *lmp;
  LAMMPS_NS::Pair *pair;
  double *travelling = nullptr;
  int width = 1;

  void send(double *rows, int row_width = 1);
  void collect(double *rows, int row_width);
  double *row(int atom) const { return travelling + std::ptrdiff_t{atom} * width; }
};

class Offload {
 public:
  Offload(LAMMPS_NS::LAMMPS *lmp, Backend &module, GhostMessenger &messenger);

  bool runs_on(const Backend &module) const { return &module == &module_; }
  void set_potential(const PairSpec &spec) { engine_->set_potential(spec.types, spec.potential); }
  void forget_list() { listed_.reset(); }

  // Builds the list first, if LAMMPS has reneighbored.
  void start(const PairTraits &traits, const std::function<ListRules()> &rules,
             const Request &request);
  // Waits for the device.
  const Results &finish();
  std::vector<double> quantity(PairQuantity which) { return engine_->quantity(which); }

 private:
  Atoms host_atoms(const PairTraits &traits);
  void build_list(const PairTraits &traits, Atoms atoms, const ListRules &rules);

  LAMMPS_NS::LAMMPS *lmp_;
  Backend &module_;
  GhostMessenger &messenger_;
  std::unique_ptr<Engine> engine_;
  // The state of LAMMPS's own neighboring when the list was built: calls, step, atoms and ghosts.
  std::optional<std::tuple<LAMMPS_NS::bigint, LAMMPS_NS::bigint, int, int>> listed_;
  std::optional<Results> results_;
  std::vector<Quaternion> orientations_;
  GatheredAtoms gathered_;
};

}  // namespace gale
