#include "dynamics/regulators.h"

#include <algorithm>
#include <stdexcept>

#include "dynamics/descent_kernel.h"
#include "formulas/regulators.h"

namespace gale {
namespace {

constexpr int most_regulations = 9;
// The parts of a sum that one block folds sooner than another kernel would.
constexpr int most_of_trace = 8192, most_of_tensor = 1024;

// One block folds the sums, and one of its threads then regulates.
struct RegulateOnDevice : RegulatorKernel {
  static constexpr int phases = 6;
  static constexpr int trace_row = 12, rows = 13;  // after the kinetic tensor and the virial

  struct Shared {
    Regulator regulator;
    double of_trace[threads];
    double of_rows[rows][warp_size + 1];
  };

  Partials kinetic;
  int kinetic_results;  // 0 for no new sums
  double energy_unit;
  int virial_count;
  bool adds_virial;  // to that of an earlier launch
  Partials virials[most_sources];
  int count;
  Regulation queue[most_regulations];

  GALE_INLINE void operator()(int phase, int /*block*/, int thread, Shared &shared) const {
    switch (phase) {
      case 0: load(shared.regulator, thread); return gather(thread, shared);
      case 1:
        if (thread < warp_size)
          shared.of_rows[trace_row][thread] =
              sum_of(shared.of_trace + thread, threads / warp_size, warp_size);
        return;
      case 2:
        if (thread < rows)
          keep(thread, sum_of(shared.of_rows[thread], warp_size, 1), shared.regulator.found);
        return;
      case 3:
        GALE_NO_UNROLL
        for (int k = 0; thread == 0 && k < count; ++k) Regulate(shared.regulator)(queue[k]);
        return;
      case 4: return store(shared.regulator, thread);
      default: return tell(thread);
    }
  }

 private:
  GALE_INLINE void gather(int thread, Shared &shared) const {
    shared.of_trace[thread] =
        kinetic_results > 0 ? join_parts<false>(kinetic, 0, thread, threads) : 0;
    const int row = thread / warp_size;
    const int lane = thread % warp_size;
    if (row >= trace_row) return;
    const int sources = row >= 6 ? virial_count : kinetic_results > 1 ? 1 : 0;
    double sum = 0;
    GALE_NO_UNROLL
    for (int k = 0; k < sources; ++k) {
      const Partials parts = row >= 6 ? virials[k] : kinetic;
      sum += join_parts<false>(parts, row >= 6 ? row - 6 : row + 1, lane, warp_size);
    }
    shared.of_rows[row][lane] = sum;
  }

  GALE_INLINE void keep(int row, double sum, Findings &found) const {
    if (row >= 6 && row != trace_row) {
      double &component = found.virial.value[row - 6];
      if (virial_count > 0) component = sum + (adds_virial ? component : 0);
    } else if (kinetic_results > 0) {
      found.kinetic.value[row == trace_row ? 0 : 1 + row] = sum * energy_unit;
    }
  }
};

}  // namespace

void DeviceRegulators::set(const void *owner, const RegulatorState &state) {
  flush();
  Slot &slot = slots_[owner];
  if (slot.own.size() == 0) slot.own.zeroed(1);
  slot.found = &slot.own.data()->found;
  slot.for_host.resize(1);
  runtime::upload(&slot.own.data()->state, &state, sizeof state);
  if (std::exchange(slot.told, false)) slot.signal.hear();
}

void DeviceRegulators::push(const Regulation &regulation, const ShareStore *sums, int results) {
  if (regulation.owner != owner_ || sums != nullptr || pending_.size() == most_regulations) flush();
  owner_ = regulation.owner;
  pending_.push_back(regulation);
  const bool descends = regulation.kind == Regulation::descend;
  if (regulation.kind == Regulation::move_box || (descends && regulation.move.drives[0]))
    box_owner_ = owner_;
  if (descends) return descend();
  if (sums == nullptr) return;
  const Regulation::Measure &measure = regulation.measuring;
  // How many results there are must not change the order of the first one's sum.
  kinetic_ = sums->partials(0, results, measure.with_virial ? most_of_tensor : most_of_trace);
  kinetic_results_ = results;
  energy_unit_ = measure.energy_unit;
  if (!measure.with_virial || !measure.ends_step) return;
  for (const auto &[store, first] : work_.virials) {
    virials_.push_back(store->partials(first, 6, most_of_tensor));
  }
}

void DeviceRegulators::descend() {
  const Regulation regulation = pending_.back();
  pending_.clear();
  Slot &slot = slots_.at(owner_);
  if (std::exchange(slot.told, true)) slot.signal.hear();
  DescendOnDevice kernel{};
  kernel.own = slot.own.span();
  kernel.for_host = slot.for_host.span();
  kernel.signal = slot.signal.expect();
  kernel.around = regulation.move;
  constexpr int most_parts = 2048;
  kernel.products = work_.sums_of_action->partials(0, DescendOnDevice::products_count, most_parts);
  if (std::max(work_.energies.size(), work_.virials.size()) > RegulatorKernel::most_sources)
    throw std::logic_error("a descent has too many force terms");
  for (const auto &[store, first, count] : work_.energies) {
    Partials &parts = kernel.energies[kernel.energy_count++];
    parts = store->partials(first, count, most_parts);
    parts.count *= count;
  }
  for (const auto &[store, first] : work_.virials) {
    if (regulation.move.drives[0])
      kernel.virials[kernel.virial_count++] = store->partials(first, 6, most_parts);
  }
  kernel.atoms.f = work_.atoms.f.data();
  kernel.atoms.v = work_.atoms.v.data();
  kernel.atoms.mass = work_.atoms.mass.data();
  kernel.atoms.direction = work_.atoms.direction.data();
  kernel.atoms.owned = work_.atoms.owned;
  launch_blocks("gale::descend", 1, kernel);
  runtime::count(&Usage::decisions);
}

// The host is going to ask for a new box, and for the temperature that goes with a virial of its
// own.
void DeviceRegulators::flush(Span<const int> halt) {
  const bool for_pressure = !pending_.empty() && pending_.back().outcome == Regulation::closing &&
                            work_.request.tally && !work_.request.for_regulator;
  launch_pending(for_pressure || (box_owner_ != nullptr && box_owner_ == owner_), halt);
}

void DeviceRegulators::launch_pending(bool tells, Span<const int> halt) {
  if (pending_.empty() && (!tells || slots_.at(owner_).told)) return;
  Slot &slot = slots_.at(owner_);
  if (std::exchange(slot.told, tells)) slot.signal.hear();
  RegulateOnDevice kernel{};
  kernel.own = slot.own.span();
  kernel.halt = halt;
  for (std::size_t done = 0;; kernel.adds_virial = true) {
    kernel.virial_count = static_cast<int>(
        std::min<std::size_t>(virials_.size() - done, RegulatorKernel::most_sources));
    for (int k = 0; k < kernel.virial_count; ++k, ++done) kernel.virials[k] = virials_[done];
    if (done == virials_.size()) break;
    launch_blocks("gale::regulate", 1, kernel);
  }
  if (tells) {
    kernel.for_host = slot.for_host.span();
    kernel.signal = slot.signal.expect();
  }
  kernel.kinetic = std::exchange(kinetic_, {});
  kernel.kinetic_results = std::exchange(kinetic_results_, 0);
  kernel.energy_unit = energy_unit_;
  kernel.count = static_cast<int>(pending_.size());
  std::copy(pending_.begin(), pending_.end(), kernel.queue);
  pending_.clear();
  virials_.clear();
  launch_blocks("gale::regulate", 1, kernel);
}

Regulator DeviceRegulators::read(const void *owner) {
  if (owner != owner_) flush();
  const void *const last = std::exchange(owner_, owner);
  launch_pending(/*tells=*/true);
  owner_ = last;
  if (box_owner_ == owner) box_owner_ = nullptr;
  const Slot &slot = slots_.at(owner);
  slot.signal.hear();
  return *slot.for_host.data();
}

}  // namespace gale
