#include "core/replay.h"

#include <cstdint>
#include <cstring>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/graph.h"
#include "core/kokkos.h"

namespace gale::replay {
namespace {

struct alignas(alignment) Line {
  char bytes[alignment];
};

thread_local bool times_next_launch = false;
thread_local std::optional<std::chrono::steady_clock::time_point> first_launch;

void note_time() {
  if (std::exchange(times_next_launch, false)) first_launch = std::chrono::steady_clock::now();
}

void start(const Job &job, const void *work) {
  try {
    job.start(work);
  } catch (const std::exception &error) {
    runtime::launch_failed(job.label, error.what());
  }
  runtime::check(device::launch_status());
  note_time();
}

// What a job shares with those that can take its place in a graph: all but its kernel's contents.
std::string_view frame_of(const Job &job, const void *work) {
  return {static_cast<const char *>(work) + job.kernel_bytes, job.bytes - job.kernel_bytes};
}

// Jobs in a row, with their work.
class Tape {
 public:
  void append(const Job &job, const void *work) {
    entries_.push_back({job, lines_.size()});
    lines_.resize(lines_.size() + 1 + (job.bytes - 1) / sizeof(Line));
    std::memcpy(&lines_[entries_.back().line], work, job.bytes);
  }
  void clear() {
    entries_.clear();
    lines_.clear();
  }

  int jobs() const { return static_cast<int>(entries_.size()); }
  const Job &job(int k) const { return entries_[k].job; }
  const void *work(int k) const { return &lines_[entries_[k].line]; }

  bool has_frames_of(const Tape &other) const {
    bool same = jobs() == other.jobs();
    for (int k = 0; same && k < jobs(); ++k) {
      same = job(k).start == other.job(k).start &&
             frame_of(job(k), work(k)) == frame_of(other.job(k), other.work(k));
    }
    return same;
  }
  // These two are for tapes with the same frames.
  bool differs_in(int k, const Tape &other) const {
    return std::memcmp(work(k), other.work(k), job(k).kernel_bytes) != 0;
  }
  void take(int k, const Tape &other) {
    std::memcpy(&lines_[entries_[k].line], other.work(k), job(k).kernel_bytes);
  }

 private:
  struct Entry {
    Job job;
    std::size_t line;
  };

  std::vector<Entry> entries_;
  std::vector<Line> lines_;
};

// A graph, once to go without it has cost as much as to record it.
class Recording {
 public:
  Recording() = default;
  Recording(const Recording &) = delete;
  Recording &operator=(const Recording &) = delete;

  void count_loss(double microseconds, const Tape &tape) {
    if (graph_ && !tape_.has_frames_of(tape)) graph_.reset();  // two hashes are alike
    if (graph_) return;
    loss_ += microseconds;
    if (loss_ < 100 + 6 * tape.jobs()) return;
    loss_ = 0;
    tape_ = tape;
    graph_ = device::record(tape.jobs(), [this](int k) { tape_.job(k).start(tape_.work(k)); });
  }

  // Amends the graph to do this tape's work, and launches it. It returns how many kernels that
  // took, or nothing if it has launched nothing.
  std::optional<int> play(const Tape &tape) {
    if (!graph_ || !tape_.has_frames_of(tape)) return {};
    int amended = 0;
    for (int k = 0; k < tape.jobs(); ++k) {
      if (!tape_.differs_in(k, tape)) continue;
      if (!graph_->amend(k, tape_.work(k), tape.work(k), tape.job(k).kernel_bytes)) return {};
      tape_.take(k, tape);
      ++amended;
    }
    played_ = true;
    runtime::check(graph_->launch());
    note_time();
    runtime::count(&Usage::replayed_launches, tape.jobs());
    if (amended > 0) runtime::count(&Usage::amended_launches, amended);
    return amended;
  }

  bool has_been_played() { return std::exchange(played_, false); }  // since the last call

 private:
  Tape tape_;
  std::unique_ptr<device::Graph> graph_;
  double loss_ = 0;
  bool played_ = false;
};

// LAMMPS may delete its styles after a thread's variables have gone.
thread_local bool has_ended = false;

// Each sequence of frames has one graph that is amended. Arguments that keep coming back, as those
// of double buffers do, get a graph of their own besides.
class Recorder {
 public:
  Recorder() = default;
  Recorder(const Recorder &) = delete;
  Recorder &operator=(const Recorder &) = delete;
  ~Recorder() { has_ended = true; }

  bool holds_back(const Job &job, const void *work) {
    const std::hash<std::string_view> hash;
    const std::size_t frame =
        hash(frame_of(job, work)) + std::hash<decltype(job.start)>{}(job.start);
    if (is_new(frame)) return false;
    held_.append(job, work);
    frames_ = frames_ * 31 + frame;
    contents_ = contents_ * 31 + hash({static_cast<const char *>(work), job.kernel_bytes});
    if (held_.jobs() == most_jobs) submit();
    return true;
  }

  void submit() {
    if (held_.jobs() == 0) return;
    std::swap(held_, playing_);
    held_.clear();
    const std::size_t frames = std::exchange(frames_, 0);
    const std::size_t whole = frames ^ std::exchange(contents_, 0);
    const auto turn = runtime::turn_to_launch();
    if (playing_.jobs() == 1) return play_singly();  // a graph would start it later
    forget_old_ones();
    const auto known = exact_.find(whole);
    if (known != exact_.end() && known->second.play(playing_)) return;

    Recording &general = general_[frames];
    const std::optional<int> amended = general.play(playing_);
    if (!amended) play_singly();
    const double loss = amended ? *amended * amendment : playing_.jobs() * single_launch;
    general.count_loss(loss, playing_);
    if (!is_new(whole)) exact_[whole].count_loss(loss, playing_);
  }

 private:
  static constexpr int most_jobs = 64;
  static constexpr int sequences_to_judge = 2000;
  static constexpr double amendment = 1.5, single_launch = 4;  // in microseconds

  bool is_new(std::size_t hash) { return std::exchange(seen_[hash % seen_.size()], hash) != hash; }
  // Arguments are unlikely to come back once a buffer has moved.
  void forget_old_ones() {
    const std::int64_t now = runtime::usage().allocations;
    if (std::exchange(allocations_, now) != now) exact_.clear();
    if (++sequences_ % sequences_to_judge != 0) return;
    for (auto *all : {&general_, &exact_}) {
      for (auto one = all->begin(); one != all->end();) {
        one = one->second.has_been_played() ? std::next(one) : all->erase(one);
      }
    }
  }

  void play_singly() const {
    for (int k = 0; k < playing_.jobs(); ++k) start(playing_.job(k), playing_.work(k));
  }

  Tape held_, playing_;
  std::size_t frames_ = 0, contents_ = 0;                  // the hashes of what is held
  std::vector<std::size_t> seen_ = decltype(seen_)(8191);  // recent hashes
  std::unordered_map<std::size_t, Recording> general_, exact_;
  std::int64_t allocations_ = 0, sequences_ = 0;
};

Recorder &recorder() {
  static thread_local Recorder own;
  return own;
}

// Tools are to hear of each kernel, and a Kokkos that checks bounds waits after each.
bool may_hold_back() {
#if defined(GALE_CUDA) && defined(KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK)
  return false;
#else
  return !has_ended && !Kokkos::Profiling::profileLibraryLoaded();
#endif
}

}  // namespace

void add(const Job &job, const void *work) {
  const bool watched = runtime::note_launch(job.label);
  if (!watched && job.bytes > 0 && may_hold_back() && recorder().holds_back(job, work)) return;
  submit();
  {
    const auto turn = runtime::turn_to_launch();
    start(job, work);
  }
  if (watched) runtime::watch_launch(job.label);
}

std::optional<std::chrono::steady_clock::time_point> take_first_launch() {
  times_next_launch = true;
  return std::exchange(first_launch, {});
}

void submit() {
  if (!has_ended) recorder().submit();
}

}  // namespace gale::replay
