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

  Fields reads_on_host() const override { return column::x | column::v; }
  Columns writes_on_host() const override { return column::type | column::charge | column::v; }

 private:
  void attempt() override {
    LocalTrials &trials = load_trials();
    semi_grand_flag != 0 ? update_semi_grand_atoms_list() : update_swap_atoms_list();
    const bool possible = semi_grand_flag != 0 ? nswap > 0 : niswap > 0 && njswap > 0;
    for (int k = 0; possible && k < ncycles; ++k) {
      if (semi_grand_flag != 0 ? try_a_type(trials) : try_a_swap(trials)) ++nswap_successes;
    }
    nswap_attempts += ncycles;
  }

  struct Proposal {
    std::array<int, 2> picked;
    Trial trial;
  };

  // In a semi-grand attempt, the atom's owner alone draws its type and decides.
  Proposal propose(const LocalTrials &trials) {
    if (semi_grand_flag == 0) {
      const std::array picked{pick_i_swap_atom(), pick_j_swap_atom()};
      return {
          picked,
          {{trials.retyping(picked[0], type_list[1]), trials.retyping(picked[1], type_list[0])}}};
    }
    const int picked = pick_semi_grand_atom();
    Edit edit = trials.retyping(picked, picked >= 0 ? atom->type[picked] : 0);
    while (picked >= 0 && edit.after == edit.before)
      edit.after = type_list[static_cast<int>(nswaptypes * random_unequal->uniform())];
    return {{picked, -1}, {{edit, {}}}};
  }

  // 1 on a rank that has no say.
  double draw_chance(const Proposal &proposal) {
    if (semi_grand_flag == 0) return random_equal->uniform();
    return proposal.picked[0] >= 0 ? random_unequal->uniform() : 1;
  }

  // The attempts to come are those that follow if all fail.
  double cost_of(Proposal &proposal, LocalTrials &trials) {
    return trials.cost(proposal.trial, [&](int attempts, std::vector<Trial> &coming) {
      const Rehearsal equal(random_equal);
      const Rehearsal unequal(random_unequal);
      for (Proposal next = proposal; attempts > 0; --attempts) {
        draw_chance(next);
        next = propose(trials);
        coming.push_back(next.trial);
      }
    });
  }

  bool try_a_swap(LocalTrials &trials) {
    Proposal proposal = propose(trials);
    const std::array picked = proposal.picked;
    const double change = cost_of(proposal, trials);
    if (!(draw_chance(proposal) < std::exp(-beta * change))) return false;
    trials.keep(proposal.trial);
    for (int k = 0; k < 2; ++k) {
      if (picked[k] < 0) continue;
      retype(picked[k], type_list[1 - k]);
      if (atom->q_flag != 0) atom->q[picked[k]] = qtype[1 - k];
    }
    trade_places(picked);
    return true;
  }

  bool try_a_type(LocalTrials &trials) {
    Proposal proposal = propose(trials);
    const double change = cost_of(proposal, trials);
    const Edit &edit = proposal.trial.edits[0];
    const bool accepted =
        proposal.picked[0] >= 0 &&
        draw_chance(proposal) < std::exp(beta * (mu[edit.after] - mu[edit.before] - change));
    if (!on_any_rank(world, accepted)) return false;
    trials.keep(proposal.trial);
    if (accepted) retype(proposal.picked[0], edit.after);
    return true;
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
