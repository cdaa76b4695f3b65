// The kernels that find what Monte Carlo trials cost. A potential gives them its terms:
//
//   struct Example : TrialTerms {
//     double energy(int type, int other_type, double rsq) const;
//   };
//
// and, if it `embeds`, density(at_type, from_type, rsq) and embedding(type, density).
#pragma once

#include "core/blocks.h"
#include "neighbors/point_grid.h"

namespace gale {

struct TrialTerms {
  static constexpr bool embeds = false;

  static GALE_INLINE bool refuses(int /*type*/, int /*other_type*/, double /*rsq*/) {
    return false;
  }
  static GALE_INLINE double density(int /*at*/, int /*from*/, double /*rsq*/) { return 0; }
  static GALE_INLINE double embedding(int /*type*/, double /*density*/) { return 0; }
};

struct TrialWork {
  enum Task : std::uint8_t { find_densities, find_costs, follow_edits };

  Task task;
  PointCells grid;
  Span<const double> cutoff_sq;
  int types;
  Span<double> densities;      // by point, if the potential embeds
  Span<double> new_densities;  // by ID, if they are wanted
  Span<const Trial> trials;
  Span<TrialCost> costs;
  int count;  // of the trials

  GALE_INLINE void renew(int point, double density) const {
    densities[point] = density;
    if (new_densities) new_densities[grid.points[point].id - 1] = density;
  }
  GALE_INLINE bool acts(int type, int other_type, double rsq) const {
    return type != 0 && other_type != 0 && rsq < cutoff_sq[pair_index(types, type, other_type)];
  }
};

constexpr int threads_of_trial = on_gpu ? 128 : 1;

namespace detail {

template <class Terms>
struct PointDensities {
  using Partial = Sums<double, 1>;
  static constexpr int lane_bits = on_gpu ? 3 : 0;

  Terms terms;
  TrialWork work;

  GALE_INLINE Partial gather(int i, int lane) const {
    const Point me = work.grid.points[i];
    Partial sum;
    work.grid.around(me.x, lane, 1 << lane_bits, [&](int j) {
      const Point other = work.grid.points[j];
      work.grid.images.each(me.x - other.x, [&](double rsq) {
        if ((j != i || rsq > 0) && work.acts(me.type, other.type, rsq))
          sum[0] += terms.density(me.type, other.type, rsq);
      });
    });
    return sum;
  }
  GALE_INLINE void finish(int i, Partial &sum, Sums<double, 0> & /*share*/) const {
    work.densities[i] = sum[0];
  }
};

// One block a trial. Each atom around it is met once, with all edits and all of their images.
template <class Terms>
struct TrialSweep {
  static constexpr int threads = threads_of_trial, phases = 4, groups = on_gpu ? 8 : 1;

  // The new densities at the edited atoms come last.
  enum Sum : std::uint8_t { energy, refusals, own_densities, count = own_densities + 2 };
  using Partial = Sums<double, count>;
  struct Shared {
    Trial trial;
    double sums[threads][count];
    int places[2];  // of the edited atoms, if they are there
  };

  Terms terms;
  TrialWork work;

  GALE_INLINE void operator()(int phase, int block, int thread, Shared &shared) const {
    if (phase == 0) {
      if (thread == 0) shared.trial = work.trials[block];
      if (thread == 0) shared.places[0] = shared.places[1] = -1;
    } else if (phase == 1) {
      const Partial sum = gather(shared, thread);
      for (int k = 0; k < count; ++k) shared.sums[thread][k] = sum[k];
    } else if (phase == 2) {
      for (int item = thread; item < groups * count; item += threads) {
        for (int from = item / count + groups; from < threads; from += groups)
          shared.sums[item / count][item % count] += shared.sums[from][item % count];
      }
    } else if (thread == 0) {
      Partial sum;
      for (int group = 0; group < groups; ++group) {
        for (int k = 0; k < count; ++k) sum[k] += shared.sums[group][k];
      }
      finish(block, shared, sum);
    }
  }

 private:
  // Adds a pair as it is before or after the trial. Returns the density that the edit gives.
  GALE_INLINE double add_pair(int edit, bool after, int type, int other_type, double rsq,
                              double weight, Partial &sum) const {
    if (!work.acts(type, other_type, rsq)) return 0;
    sum[energy] += (after ? weight : -weight) * terms.energy(type, other_type, rsq);
    if (terms.refuses(type, other_type, rsq)) sum[refusals] += 1;
    const double taken = after ? terms.density(type, other_type, rsq) : 0;
    sum[own_densities] += edit == 0 ? taken : 0;
    sum[own_densities + 1] += edit == 1 ? taken : 0;
    return terms.density(other_type, type, rsq);
  }

  GALE_INLINE Partial gather(Shared &shared, int thread) const {
    const Edit *edits = shared.trial.edits;
    const NearImages &images = work.grid.images;
    Partial sum;
    for (int around = 0; around < 2; ++around) {
      if (!edits[around]) continue;
      work.grid.around(edits[around].x, thread, threads, [&](int j) {
        const Point other = work.grid.points[j];
        if (other.type == 0 || !images.any(edits[around].x - other.x)) return;
        if (other.id == edits[around].id) shared.places[around] = j;
        if (other.id == edits[0].id || other.id == edits[1].id) return;
        if (around == 1 && edits[0] && images.any(edits[0].x - other.x)) return;
        double change = 0;
        for (int e = around; e < 2 && edits[e]; ++e) {
          images.each(edits[e].x - other.x, [&](double rsq) {
            change += add_pair(e, true, edits[e].after, other.type, rsq, 1, sum) -
                      add_pair(e, false, edits[e].before, other.type, rsq, 1, sum);
          });
        }
        if (!Terms::embeds) return;
        const double before = work.densities[j];
        sum[energy] +=
            terms.embedding(other.type, before + change) - terms.embedding(other.type, before);
        if (work.task == TrialWork::follow_edits) work.renew(j, before + change);
      });
    }
    // Each pair of edited atoms and their images is met from both sides.
    for (int k = threads - 1 - thread; k < 8; k += threads) {
      const Edit &me = edits[k / 4];
      const Edit &other = edits[k / 2 % 2];
      const bool after = k % 2 == 1;
      if (&me == &other && me.ignores_own_images != 0) continue;
      images.each(me.x - other.x, [&](double rsq) {
        if (&me == &other && rsq == 0) return;
        add_pair(k / 4, after, after ? me.after : me.before, after ? other.after : other.before,
                 rsq, 0.5, sum);
      });
    }
    return sum;
  }

  GALE_INLINE void finish(int block, const Shared &shared, Partial &sum) const {
    GALE_UNROLL
    for (int e = 0; Terms::embeds && e < 2; ++e) {
      const Edit &edit = shared.trial.edits[e];
      const double after = sum[own_densities + e];
      const int place = shared.places[e];
      if (edit.after != 0) sum[energy] += terms.embedding(edit.after, after);
      if (place < 0) continue;
      if (edit.before != 0) sum[energy] -= terms.embedding(edit.before, work.densities[place]);
      if (edit.after != 0 && work.task == TrialWork::follow_edits) work.renew(place, after);
    }
    if (work.task == TrialWork::find_costs)
      work.costs[block] = {sum[energy], sum[refusals] > 0 ? 1 : 0};
  }
};

}  // namespace detail

template <class Terms>
void sweep_trials(const TrialWork &work, const Terms &terms) {
  if constexpr (Terms::embeds) {
    if (work.task == TrialWork::find_densities) {
      using Kernel = detail::PointDensities<Terms>;
      return launch_teams("gale::trial_densities", work.grid.count, Kernel::lane_bits,
                          Kernel{terms, work});
    }
  } else if (work.task != TrialWork::find_costs) {
    return;
  }
  launch_blocks("gale::trials", work.count, detail::TrialSweep<Terms>{terms, work});
}

}  // namespace gale
