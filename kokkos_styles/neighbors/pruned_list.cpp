#include "neighbors/pruned_list.h"

#include <cmath>

#include "neighbors/sift.h"

namespace gale {
namespace {

constexpr double margin_in_skins = 0.2;
constexpr double most_kept = 2.0 / 3;  // of the listed volume
// In smaller lists, two more launches cost what the pruning saves.
constexpr std::size_t fewest_chunks = on_gpu ? 1000000 : 0;
constexpr double sweeps_for_a_pruning = 2;  // its cost
constexpr int turns_to_judge = 32, turns_of_rest = 50 * turns_to_judge;

template <class Real>
struct HasMoved {
  Span<const Site<Real>> sites, pruned_at;
  Real limit_sq;
  Span<const Count> first_unlisted;
  Span<int> stale;
  int turn;

  GALE_INLINE void operator()(int site) const {
    const Vec3<Real> d = sites[site].minus(pruned_at[site], 1);
    if (!(dot(d, d) <= limit_sq) && site < CellStarts{first_unlisted}[0]) raise_flag(stale[turn]);
  }
};

template <class Real>
struct WithinReach {
  Real reach_sq;

  static GALE_INLINE bool takes_part(int /*type*/) { return true; }

  // NaN stays, and spoils the forces as it would have.
  GALE_INLINE int operator()(int /*type*/, int /*other_type*/, int level, Real rsq) const {
    return rsq > reach_sq ? left_out : level;
  }
};

template <class Real>
struct Prune {
  Sift<Real, WithinReach<Real>> sift;
  Span<Site<Real>> pruned_at;
  int strands, sites;
  Span<int> stale;  // for this turn and the next, in turns
  int turn;
  bool anew;
  Span<int> prunings;
  Span<const int> halt;

  GALE_INLINE void operator()(int strand) const {
    if (strand == 0) stale[1 - turn] = 0;
    if ((!anew && stale[turn] == 0) || is_raised(halt)) return;
    if (strand == 0) ++prunings[0];
    for (int site = strand; site < sites; site += strands) pruned_at[site] = sift.sites[site];
    sift(strand);
  }
};

}  // namespace

ListedNeighbors PrunedList::of(const RowStore &whole, const SiteTable &sites, Precision precision,
                               double reach, int sweeps, Span<const int> halt,
                               const std::function<void()> &complete_sites) {
  const double margin = margin_in_skins * (whole.reach() - reach);
  // A second list must not be what a system runs out of memory for.
  const bool fits = whole.room() * sizeof(Chunk) < device::memory_bytes() / 8;
  const double kept = reach > 0 && margin > 0 ? std::pow((reach + margin) / whole.reach(), 3) : 1;
  const bool pays = kept < most_kept && whole.room() > fewest_chunks;
  if (!fits || !pays || !takes_turn(sweeps * (1 - kept))) {
    pruned_from_ = {};
    return whole.view();
  }
  complete_sites();
  const std::tuple source{whole.serial(), precision, reach};
  const bool anew = std::exchange(pruned_from_, source) != source;
  precision == Precision::mixed ? prune<float>(whole, sites, reach, margin, anew, halt)
                                : prune<double>(whole, sites, reach, margin, anew, halt);
  runtime::count(&Usage::pruned_evaluations);
  return rows_.view();
}

// Atoms that are too quick for the margin get a rest from pruning. `saving` is in sweeps a turn.
bool PrunedList::takes_turn(double saving) {
  if (runtime::sabotage().never_prunes) return false;
  if (rest_ > 0) return --rest_ == 0;
  if (turn_ == 0) {
    stale_.zeroed(2);
    prunings_.resize(1);
    *prunings_.data() = 0;
  } else if (turn_ % turns_to_judge == 0) {
    runtime::wait();
    const double cost = sweeps_for_a_pruning * std::exchange(*prunings_.data(), 0);
    if (cost > saving * turns_to_judge) rest_ = turns_of_rest;
  }
  return rest_ == 0;
}

template <class Real>
void PrunedList::prune(const RowStore &whole, const SiteTable &sites, double reach, double margin,
                       bool anew, Span<const int> halt) {
  const double unit = std::is_same_v<Real, float> ? sites.quantum() : 1;
  const auto squared = [&](double length) { return static_cast<Real>(std::pow(length / unit, 2)); };
  auto &pruned_at = std::get<Buffer<Site<Real>>>(pruned_at_);
  pruned_at.resize(sites.count());
  const int turn = static_cast<int>(++turn_ % 2);
  if (!anew) {
    // The thousandth is for rounding.
    launch("gale::watch_sites", sites.count(),
           HasMoved<Real>{sites.sites<Real>(), pruned_at.view(), squared(0.499 * margin),
                          sites.first_unlisted(), stale_.span(), turn});
  }
  launch("gale::prune_list", whole.strands(),
         Prune<Real>{{whole.view(),
                      sites.sites<Real>(),
                      sites.centers().view(),
                      {squared(reach + margin)},
                      rows_.make_room_like(whole)},
                     pruned_at.span(),
                     whole.strands(),
                     sites.count(),
                     stale_.span(),
                     turn,
                     anew,
                     prunings_.span(),
                     halt});
}

}  // namespace gale
