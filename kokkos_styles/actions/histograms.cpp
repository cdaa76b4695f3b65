#include "formulas/actions/histograms.h"

#include <algorithm>
#include <climits>
#include <stdexcept>

#include "actions/runner.h"

namespace gale {
namespace {

// Integers that many threads add to, modulo 2^64. A small table is kept in several copies, so that
// the threads do not queue at a few addresses.
class Counters {
 public:
  struct View {
    Span<Count> words;
    int size, copies;

    GALE_INLINE void add(int thread, int index, std::int64_t amount) const {
      Kokkos::atomic_add(&words[std::int64_t{thread % copies} * size + index],
                         static_cast<Count>(amount));
    }
  };

  struct Fold {
    View table;
    Span<Count> totals;

    GALE_INLINE void operator()(int index) const {
      Count sum = 0;
      for (int k = 0; k < table.copies; ++k) {
        sum += table.words[std::int64_t{k} * table.size + index];
      }
      totals[index] = sum;
    }
  };

  View start(std::int64_t size) {
    if (size > INT_MAX) throw std::runtime_error("a compute or an average has too many bins");
    constexpr std::int64_t room = 1 << 18;
    const std::int64_t copies =
        std::clamp<std::int64_t>(room / larger<std::int64_t>(size, 1), 1, 64);
    words_.zeroed(size * copies);
    totals_.resize(size);
    return view_ = {words_.span(), static_cast<int>(size), static_cast<int>(copies)};
  }

  // Waits for the device.
  std::vector<double> read() const {
    launch("gale::fold_counters", view_.size, Fold{view_, totals_.span()});
    runtime::wait();
    std::vector<double> totals(view_.size);
    std::transform(totals_.data(), totals_.data() + view_.size, totals.begin(),
                   [](Count word) { return static_cast<double>(static_cast<std::int64_t>(word)); });
    return totals;
  }

 private:
  View view_{};
  Buffer<Count> words_{"bins"};
  Pinned<Count> totals_{"totals of bins"};
};

// One thread for each lane of a row. Distances come from the atoms, in double in either precision.
// As stock's ghosts do, images lie where the box of the last forces put them.
struct CountPairs {
  PairDistances rule;
  int group_bit;
  ListedNeighbors list;
  Span<const SiteSource> images;
  Span<const int> centers, type, mask;
  Positions position;
  Counters::View counts;

  GALE_INLINE bool is_member(int atom) const {
    return group_bit == all_atoms || (mask[atom] & group_bit) != 0;
  }

  struct Meet {
    const CountPairs &kernel;
    int thread, own, own_type;
    Vec3d x;

    GALE_INLINE void operator()(std::uint32_t site, int level, const SiteSource &other) const {
      const PairDistances &rule = kernel.rule;
      if (static_cast<int>(site) == own || (rule.skipped_levels >> level & 1) != 0) return;
      if (!kernel.is_member(other.atom)) return;
      const Vec3d d = x - kernel.position(other);
      const double bin = std::sqrt(d.x * d.x + d.y * d.y + d.z * d.z) * rule.per_length;
      if (!(bin < rule.bins)) return;
      const int other_type = kernel.type[other.atom];
      const int *range = rule.type_ranges;
      for (int k = 0; k < rule.histograms; ++k, range += 4) {
        if (own_type >= range[0] && own_type <= range[1] && other_type >= range[2] &&
            other_type <= range[3]) {
          kernel.counts.add(thread, k * rule.bins + static_cast<int>(bin), 1);
        }
      }
    }
  };

  GALE_INLINE void operator()(int thread) const {
    const int row = thread >> list.layout.lane_bits;
    const int own = centers[row];
    const int atom = images[own].atom;
    if (!is_member(atom)) return;
    list.visit<false>(row, thread - (row << list.layout.lane_bits), own, images,
                      Meet{*this, thread, own, type[atom], position.x[atom]});
  }
};

class PairRunner : public Runner {
 public:
  Columns writes() const override { return 0; }

  void run(const void *action, const Selection &selection, const AtomView &view,
           Workspace &work) override {
    const auto &rule = *static_cast<const PairDistances *>(action);
    work.guests.send_positions(/*exactly=*/true);
    work.guests.await();
    const Particles &atoms = work.atoms;
    const ListedNeighbors list = work.list.store().view();
    launch(PairDistances::label, atoms.owned << list.layout.lane_bits,
           CountPairs{rule, selection.group_bit, list, work.sites.images().view(),
                      work.sites.centers().view(), atoms.type.view(), atoms.mask.view(),
                      Positions{atoms.x.view(), work.moved ? view.edges : work.evaluated_in},
                      counts_.start(std::int64_t{rule.histograms} * rule.bins)});
  }

  std::vector<double> sums() override { return counts_.read(); }

 private:
  Counters counts_;
};

struct FindMagnitudes {
  BinnedSums rule;
  Selection selection;
  AtomView atoms;

  GALE_INLINE void operator()(int i, Sums<double, AtomValues::most> &share) const {
    if (!is_selected(selection, atoms, i) || rule.bins.find(atoms, i) < 0) return;
    for (int k = 0; k < AtomValues::most; ++k) {
      if (k < rule.values.count) {
        share[k] = smaller(std::abs(rule.values.value[k](atoms, i)), HUGE_VAL);  // also for NaN
      }
    }
  }
};

// A value is split into two integers, of coarse and of fine units, so that one clashing atom leaves
// the other bins their digits.
struct FixedPoint {
  double per_unit[AtomValues::most];  // a power of two; zero if some value is not finite
  double fine_per_coarse;
};

struct FillBins {
  BinnedSums rule;
  Selection selection;
  AtomView atoms;
  FixedPoint format;
  Counters::View table;

  GALE_INLINE void operator()(int i) const {
    const int bin = is_selected(selection, atoms, i) ? rule.bins.find(atoms, i) : -1;
    if (bin < 0) return;
    const int first = bin * (1 + 2 * rule.values.count);
    table.add(i, first, 1);
    for (int k = 0; k < rule.values.count; ++k) {
      if (format.per_unit[k] == 0) continue;
      const double units = rule.values.value[k](atoms, i) * format.per_unit[k];
      const double coarse = std::rint(units);
      const double fine = std::rint((units - coarse) * format.fine_per_coarse);
      table.add(i, first + 1 + 2 * k, static_cast<std::int64_t>(coarse));
      if (fine != 0) table.add(i, first + 2 + 2 * k, static_cast<std::int64_t>(fine));
    }
  }
};

class BinRunner : public Runner {
 public:
  Columns writes() const override { return 0; }

  void run(const void *action, const Selection &selection, const AtomView &atoms,
           Workspace &work) override {
    const auto &rule = *static_cast<const BinnedSums *>(action);
    const int count = work.atoms.owned;
    values_ = rule.values.count;
    reduce("gale::find_magnitudes", count, magnitudes_, FindMagnitudes{rule, selection, atoms});
    const auto largest = magnitudes_.read();

    // All atoms together cannot overflow a word.
    const int bits = 61 - std::ilogb(count + 1.0);
    format_.fine_per_coarse = std::ldexp(1, bits);
    for (int k = 0; k < values_; ++k) {
      format_.per_unit[k] = largest[k] == HUGE_VAL
                                ? 0
                                : std::ldexp(1, bits - 1 - std::ilogb(larger(largest[k], 1e-250)));
    }
    launch(BinnedSums::label, count,
           FillBins{rule, selection, atoms, format_,
                    table_.start(std::int64_t{rule.bins.count()} * (1 + 2 * values_))});
  }

  std::vector<double> sums() override {
    const std::vector<double> words = table_.read();
    std::vector<double> sums;
    for (auto word = words.begin(); word != words.end();) {
      sums.push_back(*word++);
      for (int k = 0; k < values_; ++k, word += 2) {
        const double units = word[0] + word[1] / format_.fine_per_coarse;
        sums.push_back(format_.per_unit[k] != 0 ? units / format_.per_unit[k] : std::nan(""));
      }
    }
    return sums;
  }

 private:
  int values_ = 0;
  FixedPoint format_{};
  Reduction<AtomValues::most, true> magnitudes_;
  Counters table_;
};

}  // namespace

GALE_RUNNER(PairDistances, PairRunner);
GALE_RUNNER(BinnedSums, BinRunner);

}  // namespace gale
