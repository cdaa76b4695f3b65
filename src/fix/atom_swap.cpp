// fix atom/swap/gale
//
// The stock class picks the atoms and draws the numbers. An attempt costs two atoms' neighbors,
// where stock evaluates the whole system.

#include "base/catalog.h"

#ifdef GALE_HAS_MC

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "atom.h"
#include "dump.h"
#include "fix/trial_twin.h"
#include "fix_atom_swap.h"
#include "output.h"
#include "random_park.h"
#include "stock/data.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixAtomSwapGale : public TrialTwin<FixAtomSwap> {
 public:
  using TrialTwin::TrialTwin;

  std::string host_only() const override {
    if (std::string obstacle = TrialTwin::host_only(); !obstacle.empty()) return obstacle;
    if (atom->rmass_flag != 0) return "with masses for each atom";
    if (std::string obstacle = obstacle_in_energy(); !obstacle.empty()) return obstacle;
    // Newer releases mark the swapped atoms there.
    const bool draws =
        std::any_of(output->dump, output->dump + output->ndump,
                    [](const Dump *dump) { return among(dump->style, "image movie"); });
    return draws ? "with dump image" : "";
  }

  Fields reads_on_host() const override { return column::v; }
  Columns writes_on_host() const override { return column::type | column::charge | column::v; }

 private:
  void attempt(LocalTrials &trials) override {
    semi_grand_flag != 0 ? update_semi_grand_atoms_list() : update_swap_atoms_list();
    const bool possible = semi_grand_flag != 0 ? nswap > 0 : niswap > 0 && njswap > 0;
    for (int k = 0; possible && k < ncycles; ++k) {
      const bool accepted = semi_grand_flag != 0 ? try_a_type(trials) : try_a_swap(trials);
      accepted ? trials.keep() : trials.undo();
      nswap_successes += accepted ? 1 : 0;
    }
    nswap_attempts += ncycles;
  }

  bool try_a_swap(LocalTrials &trials) {
    const std::array picked{pick_i_swap_atom(), pick_j_swap_atom()};
    double change = 0;
    for (int k = 0; k < 2; ++k) change += trials.change(picked[k], type_list[1 - k]);
    if (!(random_equal->uniform() < std::exp(-beta * change))) return false;
    for (int k = 0; k < 2; ++k) {
      if (picked[k] < 0) continue;
      retype(picked[k], type_list[1 - k]);
      if (atom->q_flag != 0) atom->q[picked[k]] = qtype[1 - k];
    }
    trade_places(picked);
    return true;
  }

  // The atom's owner alone draws its type and decides.
  bool try_a_type(LocalTrials &trials) {
    const int picked = pick_semi_grand_atom();
    const int before = picked >= 0 ? atom->type[picked] : 0;
    int after = before;
    while (picked >= 0 && after == before)
      after = type_list[static_cast<int>(nswaptypes * random_unequal->uniform())];
    const double change = trials.change(picked, after);
    const bool accepted = picked >= 0 && random_unequal->uniform() <
                                             std::exp(beta * (mu[after] - mu[before] - change));
    if (accepted) retype(picked, after);
    return on_any_rank(world, accepted);
  }

  void retype(int index, int type) {
    const int before = std::exchange(atom->type[index], type);
    Vec3d &v = rows(atom->v)[index];
    if (ke_flag != 0) v = v * sqrt_mass_ratio[before][type];
  }

  // Leaves stock's two lists of candidates as a new search of all atoms would.
  void trade_places(const std::array<int, 2> &picked) {
    const std::array lists{local_swap_iatom_list, local_swap_jatom_list};
    std::array counts{niswap_local, njswap_local};
    for (int k = 0; k < 2; ++k) {
      if (picked[k] < 0) continue;
      int *const left = lists[k] + counts[k]--;
      int *const gap = std::lower_bound(lists[k], left, picked[k]);
      std::copy(gap + 1, left, gap);
      int *const end = lists[1 - k] + counts[1 - k]++;
      int *const place = std::lower_bound(lists[1 - k], end, picked[k]);
      std::copy_backward(place, end, end + 1);
      *place = picked[k];
    }
    std::array<int, 2> up_to_here{};
    MPI_Scan(counts.data(), up_to_here.data(), 2, MPI_INT, MPI_SUM, world);
    niswap_local = counts[0];
    njswap_local = counts[1];
    niswap_before = up_to_here[0] - counts[0];
    njswap_before = up_to_here[1] - counts[1];
  }
};

const Offer offer_atom_swap([](Catalog &catalog) {
  catalog.add<Fix, FixAtomSwapGale>("fix", "atom/swap/gale");
});

}  // namespace
}  // namespace gale

#endif
