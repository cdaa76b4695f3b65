// The kernel that folds an evaluation's sums, and takes a minimizer's decision on them.
#pragma once

#include "dynamics/regulator_kernel.h"
#include "formulas/damping.h"
#include "formulas/line_search.h"

namespace gale {

struct DescendOnDevice : RegulatorKernel {
  enum Phase : std::uint8_t { gather, fold, judge, search, narrow, aim, keep, pass_on, phases };
  // A warp for each product and for each of the virial's components. The rest share the energy.
  static constexpr int warps = threads / warp_size;
  static constexpr int products_count = 5, first_virial = products_count,
                       first_energy = first_virial + 6;

  struct Shared {
    Regulator regulator;
    double of_threads[threads + warps], of_warps[warps];
    Extreme sought;
  };

  Regulation::Move around;
  Partials products;
  int energy_count, virial_count;
  Partials energies[most_sources], virials[most_sources];  // an energy's kinds are in one row
  AtomView atoms;

  GALE_INLINE void operator()(int phase, int /*block*/, int thread, Shared &shared) const {
    const int warp = thread / warp_size;
    double &mine = shared.of_threads[thread + warp];
    const auto row = [&](int of_warp) { return shared.of_threads + of_warp * (warp_size + 1); };
    const bool seeks = phase > judge && shared.sought.kind != Extreme::none;
    switch (phase) {
      case gather:
        load(shared.regulator, thread);
        mine = part_of(warp, thread % warp_size);
        return;
      case fold:
        if (thread < warps) shared.of_warps[thread] = sum_of(row(thread), warp_size, 1);
        return;
      case judge:
        if (thread == 0) decide(shared);
        return;
      case search:
        if (seeks) mine = largest_from(thread, shared.sought);
        return;
      case narrow:
        if (seeks && thread < warps) shared.of_warps[thread] = largest_of(row(thread), warp_size);
        return;
      case aim:
        if (!seeks || thread != 0) return;
        return with_decision(shared, [&](const auto &decision) {
          decision.aim(largest_of(shared.of_warps, warps));
        });
      case keep: return store(shared.regulator, thread);
      default: return tell(thread);
    }
  }

 private:
  GALE_INLINE double part_of(int warp, int lane) const {
    if (warp < first_virial) return join_parts<false>(products, warp, lane, warp_size);
    const bool of_energy = warp >= first_energy;
    double sum = 0;
    GALE_NO_UNROLL
    for (int k = 0; k < (of_energy ? energy_count : virial_count); ++k) {
      sum += of_energy ? join_parts<false>(energies[k], 0, (warp - first_energy) * warp_size + lane,
                                           (warps - first_energy) * warp_size)
                       : join_parts<false>(virials[k], warp - first_virial, lane, warp_size);
    }
    return sum;
  }

  template <class Use>
  GALE_INLINE void with_decision(Shared &shared, const Use &use) const {
    shared.regulator.state.descent.rules.is_damped ? use(DampedDecision(shared.regulator, around))
                                                   : use(SearchDecision(shared.regulator, around));
  }

  GALE_INLINE void decide(Shared &shared) const {
    const double *sums = shared.of_warps;
    for (int k = 0; k < 6; ++k) shared.regulator.found.virial.value[k] = sums[first_virial + k];
    const double energy = sum_of(sums + first_energy, warps - first_energy, 1);
    with_decision(shared,
                  [&](const auto &decision) { shared.sought = decision.judge(energy, sums); });
  }

  GALE_INLINE double largest_from(int first, const Extreme &sought) const {
    double largest = 0;
    for (int i = first; i < atoms.owned; i += threads)
      largest = larger(largest, extreme_of(sought, atoms, i));
    return largest;
  }

  static GALE_INLINE double largest_of(const double *values, int count) {
    double largest = 0;
    for (int k = 0; k < count; ++k) largest = larger(largest, values[k]);
    return largest;
  }
};

}  // namespace gale
