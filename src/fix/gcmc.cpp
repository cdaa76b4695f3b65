// fix gcmc/gale
//
// An attempt with an atom costs its neighbors, where stock goes through all atoms or evaluates the
// whole system. The numbers are drawn in stock's order. Molecules are left to the stock code.

#include "base/catalog.h"

#ifdef GALE_HAS_MC

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>

#include "atom.h"
#include "atom_vec.h"
#include "comm.h"
#include "error.h"
#include "fix/trial_twin.h"
#include "fix_gcmc.h"
#include "neighbor.h"
#include "pair.h"
#include "stock/data.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixGrandCanonicalGale : public TrialTwin<FixGCMC> {
 public:
  using TrialTwin::TrialTwin;

  void init() override {
    TrialTwin::init();
    takes_moves_back_ =
        full_flag && nmcmoves > 0 && !has_molecules() &&
        correct_stock(lmp, title_of(*this) + " leaves no trace of a move that it rejects");
  }

  std::string host_only() const override {
    if (has_molecules()) return "with molecules";
    if (std::string obstacle = TrialTwin::host_only(); !obstacle.empty()) return obstacle;
    if (overlap_flag != 0) return "with overlap_cutoff";
    if (force->pair->tail_flag != 0) return "with pair_modify tail";
    return full_flag ? obstacle_in_energy() : "";
  }

  Fields reads_on_host() const override { return column::x; }
  bool needs_host_rebuild() const override { return next_reneighbor == update->ntimestep; }

 private:
  enum class Kind : std::uint8_t { move, deletion, insertion };
  static constexpr double clash = 1e50;  // stock draws no number from this energy on

  // An atom as all ranks know it. Its owner has an index.
  struct Picked {
    int index;
    tagint tag;
    imageint image;
    int type;
    Vec3d x;
  };

  bool has_molecules() const { return exchmode != 0 || pmoltrans > 0 || pmolrotate > 0; }

  void attempt() override {
    if (!full_flag && !single_pairs_are_whole()) return attempt_as_stock();
    {
      const Scoped<bool> no_evaluation(full_flag, false);
      survey_as_stock();
    }
    LocalTrials &trials = load_trials();
    cycle([&] { try_a_move(trials); }, [&] { try_a_deletion(trials); },
          [&] { try_an_insertion(trials); });
  }

  void attempt_as_stock() override {
    if (!takes_moves_back_) return TrialTwin::attempt_as_stock();
    survey_as_stock();
    cycle([&] { try_a_move_by_evaluation(); }, [&] { attempt_atomic_deletion_full(); },
          [&] { attempt_atomic_insertion_full(); });
  }

  // Stock takes the box, the volume and the list of the gas before its first attempt.
  void survey_as_stock() {
    const Scoped<int> none(ncycles, 0);
    TrialTwin::attempt_as_stock();
  }

  template <class Move, class Delete, class Insert>
  void cycle(const Move &move, const Delete &remove, const Insert &insert) {
    const Scoped<int> active(mc_active, 1);
    for (int k = 0; k < ncycles; ++k) {
      const Kind kind = draw_kind();
      kind == Kind::move ? move() : kind == Kind::deletion ? remove() : insert();
    }
  }

  Kind draw_kind() {
    const bool moves = static_cast<int>(random_equal->uniform() * ncycles) < nmcmoves;
    const bool deletes = random_equal->uniform() < 0.5;
    return moves ? Kind::move : deletes ? Kind::deletion : Kind::insertion;
  }

  // The attempts to come are those that follow if all fail, and none is a clash.
  double cost_of(Trial &trial, bool owns, LocalTrials &trials) {
    return trials.cost(trial, [&](int attempts, std::vector<Trial> &coming) {
      const Rehearsal equal(random_equal);
      const Rehearsal unequal(random_unequal);
      draw_chance(owns);
      for (; attempts > 0; --attempts) coming.push_back(rehearse(trials));
    });
  }

  Trial rehearse(const LocalTrials &trials) {
    const Kind kind = draw_kind();
    if (kind == Kind::insertion) {
      const std::optional<Vec3d> place = draw_new_place();
      if (!place) return {};
      if (full_flag && is_here(*place)) draw_velocity();
      draw_chance(is_here(*place));
      return insertion_at(*place);
    }
    if (ngas == 0 || (kind == Kind::deletion && ngas <= min_ngas)) return {};
    const int index = pick_random_gas_atom();
    Trial trial{{trials.retyping(index, 0), {}}};
    const Edit &from = trial.edits[0];
    const std::optional<Vec3d> to = kind == Kind::move && from ? draw_step(from.x) : std::nullopt;
    if (to) trial.edits[1] = {*to, from.id, 0, from.before, 0};
    draw_chance(index >= 0);
    return trial;
  }

  Trial insertion_at(const Vec3d &place) const { return {{{place, 0, 0, ngcmc_type, 0}, {}}}; }

  std::optional<Vec3d> draw_new_place() {
    std::optional<Vec3d> place = ngas < max_ngas ? draw_place() : std::nullopt;
    if (place && triclinic == 0) domain->remap(&place->x);
    return place;
  }

  // Without full_energy, stock gives each atom of the gas the fix's type, and looks no farther than
  // the ghosts, among which it may meet the atom's old place.
  bool single_pairs_are_whole() const {
    const double step = nmcmoves > 0 ? displace : 0;
    bool whole =
        step <= neighbor->skin && box_of(lmp).least_height() > force->pair->cutforce + step;
    for (int i = 0; whole && i < atom->nlocal; ++i)
      whole = (atom->mask[i] & groupbit) == 0 || atom->type[i] == ngcmc_type;
    return !on_any_rank(world, !whole);
  }

  // From the one rank that has it.
  template <class T>
  void tell_all(T &value, bool has_it) const {
    if (!has_it) std::memset(&value, 0, sizeof value);
    MPI_Allreduce(MPI_IN_PLACE, &value, sizeof value, MPI_BYTE, MPI_BOR, world);
  }

  Picked pick() {
    const int i = pick_random_gas_atom();
    Picked picked{};
    if (i >= 0) picked = {i, atom->tag[i], atom->image[i], atom->type[i], rows(atom->x)[i]};
    tell_all(picked, i >= 0);
    picked.index = i;
    return picked;
  }

  // With full_energy all ranks draw, and otherwise the atom's owner.
  double draw_chance(bool owns) {
    return full_flag ? random_equal->uniform() : owns ? random_unequal->uniform() : HUGE_VAL;
  }
  bool accepts(double odds, bool owns) {
    const bool accepted = draw_chance(owns) < odds;
    return full_flag ? accepted : on_any_rank(world, accepted);
  }
  bool accepts_cost(double energy, double odds_for_nothing, bool owns) {
    return energy < clash && accepts(odds_for_nothing * std::exp(-beta * energy), owns);
  }

  // Nothing if the region is missed too often.
  std::optional<Vec3d> draw_step(const Vec3d &from) {
    const auto draw = [&] { return 2 * random_unequal->uniform() - 1; };
    for (int misses = 0; misses <= max_region_attempts; ++misses) {
      Vec3d step{1, 1, 1};
      while (dot(step, step) > 1) step = {draw(), draw(), draw()};
      const Vec3d to = from + step * displace;
      if (region == nullptr || region->match(to.x, to.y, to.z) != 0) return to;
    }
    return {};
  }

  Vec3d draw_destination(const Picked &picked) {
    const std::optional<Vec3d> drawn = picked.index >= 0 ? draw_step(picked.x) : Vec3d{};
    if (!drawn) error->one(FLERR, "Fix gcmc translation put atom outside region");
    Vec3d to = drawn.value_or(Vec3d{});
    if (picked.index >= 0 && domain->inside_nonperiodic(&to.x) == 0)
      error->one(FLERR, "Fix gcmc put atom outside box");
    tell_all(to, picked.index >= 0);
    return to;
  }

  bool is_here(Vec3d x) const {
    if (triclinic != 0) domain->x2lamda(&x.x, &x.x);
    const Vec3d above = x - vector_at(sublo);
    const Vec3d below = vector_at(subhi) - x;
    return std::min({above.x, above.y, above.z}) >= 0 && std::min({below.x, below.y, below.z}) > 0;
  }

  // For after an atom has been put somewhere else.
  void hand_over(const Vec3d &place, bool owns) {
    if (!on_any_rank(world, owns && !is_here(place))) return;
    exchange_atoms(lmp);
    update_gas_atoms_list();
  }

  void try_a_move(LocalTrials &trials) {
    ++ntranslation_attempts;
    if (ngas == 0) return;
    const Picked picked = pick();
    const bool owns = picked.index >= 0;
    const Vec3d to = draw_destination(picked);
    Trial trial{{trials.retyping(picked.index, 0), {to, picked.tag, 0, picked.type, 0}}};
    if (!accepts_cost(cost_of(trial, owns, trials), 1, owns)) return;
    trials.keep(trial);
    ++ntranslation_successes;
    if (owns) rows(atom->x)[picked.index] = to;
    hand_over(to, owns);
  }

  // Stock puts back only the position, and leaves the atom with the rank that the move gave it.
  void try_a_move_by_evaluation() {
    ++ntranslation_attempts;
    if (ngas == 0) return;
    const Picked picked = pick();
    const Vec3d to = draw_destination(picked);
    if (picked.index >= 0) rows(atom->x)[picked.index] = to;
    const double energy = energy_full();
    if (energy < clash && accepts_cost(energy - energy_stored, 1, true)) {
      energy_stored = energy;
      ++ntranslation_successes;
    } else {
      const auto i = std::find(atom->tag, atom->tag + atom->nlocal, picked.tag) - atom->tag;
      const bool owns = i < atom->nlocal;
      if (owns) rows(atom->x)[i] = picked.x;
      if (owns) atom->image[i] = picked.image;
      hand_over(picked.x, owns);
    }
    update_gas_atoms_list();
  }

  void try_a_deletion(LocalTrials &trials) {
    ++ndeletion_attempts;
    if (ngas == 0 || ngas <= min_ngas) return;
    const Picked picked = pick();
    const bool owns = picked.index >= 0;
    Trial trial{{trials.retyping(picked.index, 0), {}}};
    const double odds = ngas * std::exp(-beta * cost_of(trial, owns, trials)) / (zz * volume);
    if (!accepts(odds, owns)) return;
    trials.keep(trial);
    ++ndeletion_successes;
    if (owns) atom->avec->copy(--atom->nlocal, picked.index, 1);
    count_atoms(-1);
  }

  void try_an_insertion(LocalTrials &trials) {
    ++ninsertion_attempts;
    std::optional<Vec3d> place = draw_new_place();
    if (!place) return;
    if (triclinic == 0 && domain->inside(&place->x) == 0)
      error->one(FLERR, "Fix gcmc put atom outside box");
    const bool owns = is_here(*place);
    Vec3d v = owns && full_flag ? draw_velocity() : Vec3d{};
    const double odds_for_nothing = zz * volume / (ngas + 1);
    Trial trial = insertion_at(*place);
    if (!on_any_rank(world, owns) ||
        !accepts_cost(cost_of(trial, owns, trials), odds_for_nothing, owns))
      return;
    ++ninsertion_successes;
    if (owns && !full_flag) v = draw_velocity();
    if (owns) create_atom(*place, v);
    count_atoms(1);
    if (owns) trial.edits[0].id = atom->tag[atom->nlocal - 1];
    tell_all(trial, owns);
    trials.keep(trial);
  }

  // Since its stable release of 2025, LAMMPS uses up the pair that the third belongs to.
  Vec3d draw_velocity() {
    const auto draw = [&] { return random_unequal->gaussian() * sigma; };
    const Vec3d v{draw(), draw(), draw()};
    if (lmp->num_ver > 20250722) draw();
    return v;
  }

  void create_atom(Vec3d place, const Vec3d &v) {
    const int i = atom->nlocal;
    atom->avec->create_atom(ngcmc_type, &place.x);
    atom->mask[i] = groupbitall;
    for (int k = 0; k < ngrouptypes; ++k) {
      if (grouptypes[k] == ngcmc_type) atom->mask[i] |= grouptypebits[k];
    }
    rows(atom->v)[i] = v;
    if (charge_flag && full_flag) atom->q[i] = charge;
    modify->create_attribute(i);
  }

  void count_atoms(int more) {
    atom->natoms += more;
    atom->nghost = 0;
    if (more > 0) atom->tag_extend();
    if (atom->map_style != Atom::MAP_NONE) atom->map_init();
    update_gas_atoms_list();
  }

  bool takes_moves_back_ = false;
};

const Offer offer_gcmc([](Catalog &catalog) {
  catalog.add<Fix, FixGrandCanonicalGale>("fix", "gcmc/gale");
});

}  // namespace
}  // namespace gale

#endif
