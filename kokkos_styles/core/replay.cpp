#include "core/replay.h"

#include <cstdint>
#include <cstring>
#include <list>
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

void start(const Job &job, const void *work) {
  try {
    job.start(work);
  } catch (const std::exception &error) {
    runtime::launch_failed(job.label, error.what());
  }
  runtime::check(device::launch_status());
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

// The graphs of one sequence of jobs. Arguments that take turns, as double buffers do, get a graph
// each, since to amend a kernel takes about as long as to launch a whole graph.
class Sequence {
 public:
  // Null if the jobs have to be launched one by one.
  device::Graph *graph_for(const Tape &tape) {
    if (!versions_.empty() && !versions_.front().tape.has_frames_of(tape)) *this = {};
    Version *nearest = nullptr;
    int fewest = tape.jobs() + 1;
    for (Version &version : versions_) {
      int differences = 0;
      for (int k = 0; k < tape.jobs(); ++k) differences += version.tape.differs_in(k, tape) ? 1 : 0;
      if (differences == 0) return version.graph.get();
      if (differences >= fewest) continue;
      fewest = differences;
      nearest = &version;
    }
    // A recording is due once the misses have cost as much as it will.
    loss_ += nearest == nullptr ? tape.jobs() * amendments_for_a_launch : fewest;
    if (versions_.size() < most_versions &&
        loss_ >= (12 + 4 * tape.jobs()) * amendments_for_a_launch)
      return record(tape);
    return nearest != nullptr && nearest->become(tape) ? nearest->graph.get() : nullptr;
  }

 private:
  static constexpr std::size_t most_versions = 4;
  static constexpr std::int64_t amendments_for_a_launch = 3;

  struct Version {
    Tape tape;
    std::unique_ptr<device::Graph> graph;

    bool become(const Tape &other) {
      for (int k = 0; k < tape.jobs(); ++k) {
        if (!tape.differs_in(k, other)) continue;
        if (!graph->amend(k, tape.work(k), other.work(k), tape.job(k).kernel_bytes)) return false;
        tape.take(k, other);
        runtime::count(&Usage::amended_launches);
      }
      return true;
    }
  };

  device::Graph *record(const Tape &tape) {
    loss_ = 0;
    Version &made = versions_.emplace_back(Version{tape, nullptr});
    made.graph =
        device::record(tape.jobs(), [&own = made.tape](int k) { own.job(k).start(own.work(k)); });
    if (made.graph) return made.graph.get();
    versions_.pop_back();
    return nullptr;
  }

  std::list<Version> versions_;
  std::int64_t loss_ = 0;  // in amendments
};

// LAMMPS may delete its styles after a thread's variables have gone.
thread_local bool has_ended = false;

class Recorder {
 public:
  Recorder() = default;
  Recorder(const Recorder &) = delete;
  Recorder &operator=(const Recorder &) = delete;
  ~Recorder() { has_ended = true; }

  bool holds_back(const Job &job, const void *work) {
    const std::size_t hash = std::hash<std::string_view>{}(frame_of(job, work)) +
                             std::hash<decltype(job.start)>{}(job.start);
    if (std::exchange(seen_[hash % seen_.size()], hash) != hash) return false;
    held_.append(job, work);
    hash_ = hash_ * 31 + hash;
    if (held_.jobs() == most_jobs) submit();
    return true;
  }

  void submit() {
    if (held_.jobs() == 0) return;
    std::swap(held_, playing_);
    held_.clear();
    const std::size_t hash = std::exchange(hash_, 0);
    const auto turn = runtime::turn_to_launch();
    if (known_.size() == most_sequences) known_.clear();
    // A graph would start a single kernel later.
    device::Graph *graph = playing_.jobs() > 1 ? known_[hash].graph_for(playing_) : nullptr;
    if (graph == nullptr) {
      for (int k = 0; k < playing_.jobs(); ++k) start(playing_.job(k), playing_.work(k));
      return;
    }
    runtime::check(graph->launch());
    runtime::count(&Usage::replayed_launches, playing_.jobs());
  }

 private:
  static constexpr int most_jobs = 64;
  static constexpr std::size_t most_sequences = 256;

  Tape held_, playing_;
  std::size_t hash_ = 0;                                   // of what is held
  std::vector<std::size_t> seen_ = decltype(seen_)(8191);  // the hashes of recent jobs
  std::unordered_map<std::size_t, Sequence> known_;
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

void submit() {
  if (!has_ended) recorder().submit();
}

}  // namespace gale::replay
