#include "formulas/actions/histograms.h"

#include <algorithm>
#include <climits>
#include <optional>
#include <stdexcept>

#include "actions/neighborhood.h"
#include "formulas/actions/chunks.h"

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

// One thread for each lane of a row.
struct CountPairs {
  PairDistances rule;
  int group_bit;
  Neighborhoods all;
  Span<const int> type, mask;
  Counters::View counts;

  GALE_INLINE bool is_member(int atom) const {
    return group_bit == all_atoms || (mask[atom] & group_bit) != 0;
  }

  GALE_INLINE void operator()(int thread) const {
    const int row = thread >> all.list.layout.lane_bits;
    const int atom = all.atom_of(row);
    if (!is_member(atom)) return;
    const int own_type = type[atom];
    const int lane = thread - (row << all.list.layout.lane_bits);
    all.along_strand(row, lane, [&](const Nearby &other, int level) {
      if ((rule.skipped_levels >> level & 1) != 0 || !is_member(other.atom)) return;
      const double bin = std::sqrt(other.r_sq) * rule.per_length;
      if (!(bin < rule.bins)) return;
      const int other_type = type[other.atom];
      const int *range = rule.type_ranges;
      for (int k = 0; k < rule.histograms; ++k, range += 4) {
        if (own_type >= range[0] && own_type <= range[1] && other_type >= range[2] &&
            other_type <= range[3]) {
          counts.add(thread, k * rule.bins + static_cast<int>(bin), 1);
        }
      }
    });
  }
};

class PairRunner : public Runner {
 public:
  Columns writes() const override { return 0; }

  void run(const void *action, const Selection &selection, const AtomView &view,
           Workspace &run) override {
    const auto &rule = *static_cast<const PairDistances *>(action);
    const Neighborhoods all = lists_.choose(view, run, rule.own_list, rule.box);
    launch(PairDistances::label, view.owned << all.list.layout.lane_bits,
           CountPairs{rule, selection.group_bit, all, lists_.atoms().type.view(),
                      lists_.atoms().mask.view(),
                      counts_.start(std::int64_t{rule.histograms} * rule.bins)});
  }

  std::vector<double> sums() override { return counts_.read(); }

 private:
  Counters counts_;
  EitherList lists_;
};

// Negative for none.
GALE_INLINE int bin_of(const Bins &bins, const Selection &selection, const AtomView &atoms, int i) {
  return is_selected(selection, atoms, i) ? bins.bin_of[atoms.host_index(i)] : -1;
}

template <class A>
struct FindMagnitudes {
  A rule;
  Selection selection;
  AtomView atoms;

  GALE_INLINE void operator()(int i, Sums<double, AtomValues::most> &share) const {
    const int bin = bin_of(rule.bins, selection, atoms, i);
    for (int k = 0; k < AtomValues::most && bin >= 0; ++k) {
      if (k < rule.terms())
        share[k] = smaller(std::abs(rule.term(atoms, i, bin, k)), HUGE_VAL);  // also for NaN
    }
  }
};

// A value is split into two integers, of coarse and of fine units, so that one clashing atom leaves
// the other bins their digits.
struct FixedPoint {
  double per_unit[AtomValues::most];  // a power of two; zero if some value is not finite
  double fine_per_coarse;
};

template <class A>
struct FillBins {
  A rule;
  Selection selection;
  AtomView atoms;
  FixedPoint format;
  Counters::View table;

  GALE_INLINE void operator()(int i) const {
    const int bin = bin_of(rule.bins, selection, atoms, i);
    if (bin < 0) return;
    const int first = bin * (1 + 2 * rule.terms());
    table.add(i, first, 1);
    for (int k = 0; k < rule.terms(); ++k) {
      if (format.per_unit[k] == 0) continue;
      const double units = rule.term(atoms, i, bin, k) * format.per_unit[k];
      const double coarse = std::rint(units);
      const double fine = std::rint((units - coarse) * format.fine_per_coarse);
      table.add(i, first + 1 + 2 * k, static_cast<std::int64_t>(coarse));
      if (fine != 0) table.add(i, first + 2 + 2 * k, static_cast<std::int64_t>(fine));
    }
  }
};

template <class A>
class BinRunner : public Runner {
 public:
  Columns writes() const override { return 0; }

  void run(const void *action, const Selection &selection, const AtomView &atoms,
           Workspace &work) override {
    const auto &rule = *static_cast<const A *>(action);
    const int count = work.atoms.owned;
    values_ = rule.terms();
    std::array<double, AtomValues::most> largest{};
    if (values_ > 0) {
      reduce("gale::find_magnitudes", count, magnitudes_,
             FindMagnitudes<A>{rule, selection, atoms});
      largest = magnitudes_.read();
    }

    // All atoms together cannot overflow a word.
    const int bits = 61 - std::ilogb(count + 1.0);
    format_.fine_per_coarse = std::ldexp(1, bits);
    for (int k = 0; k < values_; ++k) {
      format_.per_unit[k] = largest[k] == HUGE_VAL
                                ? 0
                                : std::ldexp(1, bits - 1 - std::ilogb(larger(largest[k], 1e-250)));
    }
    launch(A::label, count,
           FillBins<A>{rule, selection, atoms, format_,
                       table_.start(std::int64_t{rule.bins.count} * (1 + 2 * values_))});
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

// Numbers in the order of their keys, none of which is 0.
constexpr Count sign_bit = Count{1} << 63;

struct RaiseMaxima {
  BinnedMaxima rule;
  Selection selection;
  AtomView atoms;
  Span<Count> keys;

  GALE_INLINE void operator()(int i) const {
    const int bin = bin_of(rule.bins, selection, atoms, i);
    if (bin < 0) return;
    const double value = rule.sign * rule.value(atoms, i);
    if (!(value > -HUGE_VAL)) return;
    const auto bits = same_bits<Count>(value);
    static_cast<void>(
        Kokkos::atomic_fetch_max(&keys[bin], (bits & sign_bit) != 0 ? ~bits : bits | sign_bit));
  }
};

class MaximaRunner : public Runner {
 public:
  Columns writes() const override { return 0; }
  bool maxima() const override { return true; }

  void run(const void *action, const Selection &selection, const AtomView &atoms,
           Workspace &work) override {
    const auto &rule = *static_cast<const BinnedMaxima *>(action);
    bins_ = rule.bins.count;
    keys_.zeroed(bins_);
    launch(BinnedMaxima::label, work.atoms.owned,
           RaiseMaxima{rule, selection, atoms, keys_.span()});
  }

  std::vector<double> sums() override {
    std::vector<Count> keys(bins_);
    keys_.download(keys.data());
    std::vector<double> values(bins_);
    std::transform(keys.begin(), keys.end(), values.begin(), [](Count key) {
      return key == 0 ? -HUGE_VAL
                      : same_bits<double>((key & sign_bit) != 0 ? key ^ sign_bit : ~key);
    });
    return values;
  }

 private:
  int bins_ = 0;
  Buffer<Count> keys_{"maxima of bins"};
};

}  // namespace

GALE_RUNNER(BinnedMaxima, MaximaRunner);
GALE_RUNNER(PairDistances, PairRunner);
GALE_RUNNER(BinnedSums, BinRunner<BinnedSums>);
GALE_RUNNER(ChunkMoments, BinRunner<ChunkMoments>);
GALE_ACTION(BinPositions);
GALE_ACTION(BinValues);

}  // namespace gale
