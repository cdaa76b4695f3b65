// Monte Carlo trials on atoms that the caller owns.

#include <algorithm>
#include <deque>

#include "offload/engine.h"
#include "potentials/potential.h"
#include "potentials/trial_sweep.h"

namespace gale {
namespace {

// One block a trial.
struct MakeEdits {
  static constexpr int threads = threads_of_trial, phases = 1;
  struct Shared {};

  PointCells grid;
  Span<const Trial> trials;
  Span<const int> first_added;  // by trial

  GALE_INLINE void operator()(int /*phase*/, int block, int thread, Shared & /*shared*/) const {
    const Trial trial = trials[block];
    int added = first_added[block];
    for (const Edit &edit : trial.edits) {
      if (edit.before != 0) {
        grid.around(edit.x, thread, threads, [&](int j) {
          Point &point = grid.points[j];
          if (point.id == edit.id && point.type == edit.before) point.type = edit.after;
        });
      } else if (edit && thread == 0) {
        grid.points[added++] = {edit.x, edit.id, edit.after};
      }
    }
  }
};

struct TakeDensities {
  Span<Point> points;
  Span<double> by_id, by_point;

  GALE_INLINE void operator()(int i) const {
    by_point[i] = by_id[points[i].id - 1];
    by_id[points[i].id - 1] = NAN;
  }
};

// Kernels read trials where the host has written them. Empty ones pad them to few sizes, so that
// the launches recur.
int stage(const std::vector<Trial> &trials, Pinned<Trial> &to) {
  std::size_t size = on_gpu ? 16 : trials.size();
  while (size < trials.size()) size *= 2;
  to.resize(size);
  std::fill(std::copy(trials.begin(), trials.end(), to.data()), to.data() + size, Trial{});
  return static_cast<int>(size);
}

class DeviceTrials : public TrialEngine {
 public:
  void set_parts(const std::vector<TrialPart> &parts) override {
    parts_.resize(parts.size());
    double reach_sq = 0;
    for (std::size_t k = 0; k < parts.size(); ++k) {
      const TrialPart &given = parts[k];
      Part &part = parts_[k];
      if (!part.potential)
        part.potential = make_any_potential(given.spec.potential, Precision::all_double);
      part.potential->set(types_ = given.spec.types, given.spec.potential);
      part.cutoff_sq.upload(given.cutoff_sq);
      reach_sq =
          larger(reach_sq, *std::max_element(given.cutoff_sq.begin(), given.cutoff_sq.end()));
    }
    reach_ = std::sqrt(reach_sq);
  }

  void load(const std::vector<Point> &atoms, const Box &box,
            const std::vector<double> &densities) override {
    grid_.load(atoms, box, reach_);
    by_id_.upload(densities);
    if (densities.empty()) return find_densities();
    Buffer<double> &own = parts_.at(0).densities;
    own.resize(grid_.room());
    launch("gale::take_densities", grid_.cells().count,
           TakeDensities{grid_.cells().points, by_id_.span(), own.span()});
  }

  std::vector<double> new_densities() override { return by_id_.to_vector(); }

  std::vector<TrialCost> costs(const std::vector<Trial> &trials) override {
    runtime::count(&Usage::trial_batches);
    runtime::count(&Usage::trials, static_cast<std::int64_t>(trials.size()));
    const int count = stage(trials, asked_);
    for (Part &part : parts_) part.costs.resize(count);
    run(TrialWork::find_costs, asked_);
    await();
    std::vector<TrialCost> sums(trials.size());
    for (const Part &part : parts_) {
      for (std::size_t k = 0; k < sums.size(); ++k) {
        sums[k].energy += part.costs.data()[k].energy;
        sums[k].inside_table |= part.costs.data()[k].inside_table;
      }
    }
    return sums;
  }

  void commit(const std::vector<Trial> &trials) override {
    if (trials.empty()) return;
    if (reads_commits_) await();
    const int count = stage(trials, committed_);
    first_added_.resize(count);
    int added = 0;
    for (int k = 0; k < count; ++k) {
      first_added_.data()[k] = grid_.cells().count + added;
      for (const Edit &edit : committed_.data()[k].edits) added += edit && edit.before == 0 ? 1 : 0;
    }
    if (grid_.make_room(added)) find_densities();
    launch_blocks("gale::make_edits", count,
                  MakeEdits{grid_.cells(), committed_.view(), first_added_.view()});
    grid_.note_added(added);
    run(TrialWork::follow_edits, committed_);
    reads_commits_ = true;
  }

 private:
  struct Part {
    std::unique_ptr<Potential> potential;
    Buffer<double> cutoff_sq{"cutoffs of trials"}, densities{"points' densities"};
    Pinned<TrialCost> costs{"costs of trials"};
  };

  void await() {
    runtime::wait();
    reads_commits_ = false;
  }

  void find_densities() {
    for (Part &part : parts_)
      part.densities.resize(part.potential->is_pairwise() ? 0 : grid_.room());
    run(TrialWork::find_densities, asked_);
  }

  void run(TrialWork::Task task, const Pinned<Trial> &trials) {
    for (const Part &part : parts_) {
      part.potential->try_edits({task, grid_.cells(), part.cutoff_sq.view(), types_,
                                 part.densities.span(), by_id_.span(), trials.view(),
                                 part.costs.span(), static_cast<int>(trials.size())});
    }
  }

  int types_ = 0;
  double reach_ = 0;
  Buffer<double> by_id_{"atoms' densities"};
  std::deque<Part> parts_;
  PointGrid grid_;
  Pinned<Trial> asked_{"trials"}, committed_{"trials"};
  Pinned<int> first_added_{"places of new points"};
  bool reads_commits_ = false;  // the device may still do so
};

}  // namespace

std::unique_ptr<TrialEngine> make_trial_engine() { return std::make_unique<DeviceTrials>(); }

}  // namespace gale
