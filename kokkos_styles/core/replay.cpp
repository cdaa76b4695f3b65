#include "core/replay.h"

#include <cstring>
#include <stdexcept>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/device.h"
#include "core/kokkos.h"

namespace gale::replay {
namespace {

struct alignas(alignment) Line {
  char bytes[alignment];
};
static_assert(sizeof(Job) <= sizeof(Line));

void start(const Job &job, const void *work) {
  try {
    job.start(work);
  } catch (const std::exception &error) {
    runtime::launch_failed(job.label, error.what());
  }
  runtime::check(device::launch_status());
}

// Jobs in a row, each followed by its work.
class Tape {
 public:
  // Returns what it has added.
  std::string_view append(const Job &job, const void *work) {
    const std::size_t first = lines_.size();
    lines_.resize(first + lines_for(job));
    std::memcpy(&lines_[first], &job, sizeof job);
    std::memcpy(&lines_[first + 1], work, job.bytes);
    ++jobs_;
    return bytes().substr(first * sizeof(Line));
  }
  void drop_last(const Job &job) {
    lines_.resize(lines_.size() - lines_for(job));
    --jobs_;
  }
  void clear() {
    lines_.clear();
    jobs_ = 0;
  }

  int jobs() const { return jobs_; }
  std::string_view bytes() const {
    return {reinterpret_cast<const char *>(lines_.data()), lines_.size() * sizeof(Line)};
  }

  template <class Start>
  void play(const Start &start) const {
    Job job{};
    for (std::size_t at = 0; at < lines_.size(); at += lines_for(job)) {
      std::memcpy(&job, &lines_[at], sizeof job);
      start(job, &lines_[at + 1]);
    }
  }

 private:
  static std::size_t lines_for(const Job &job) { return 2 + (job.bytes - 1) / sizeof(Line); }

  std::vector<Line> lines_;
  int jobs_ = 0;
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
    const std::size_t hash = std::hash<std::string_view>{}(held_.append(job, work));
    if (std::exchange(seen_[hash % seen_.size()], hash) != hash) {
      held_.drop_last(job);
      return false;
    }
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
    if (playing_.jobs() == 1) return playing_.play(start);  // a graph would start it later
    if (known_.size() == most_sequences) known_.clear();
    Sequence &sequence = known_[hash];
    if (sequence.graph && sequence.tape.bytes() != playing_.bytes()) sequence = {};
    if (!sequence.graph && repays_recording(++sequence.sightings)) {
      sequence.sightings = 0;
      sequence.tape = playing_;
      sequence.graph = device::record([&sequence] {
        sequence.tape.play([](const Job &job, const void *work) { job.start(work); });
      });
    }
    if (!sequence.graph) return playing_.play(start);
    runtime::check(sequence.graph());
    runtime::count(&Usage::replayed_launches, playing_.jobs());
  }

 private:
  static constexpr int most_jobs = 64;
  static constexpr std::size_t most_sequences = 1024;

  struct Sequence {
    int sightings = 0;
    Tape tape;
    device::Graph graph;
  };

  // Once its launches have cost as much as the recording will.
  bool repays_recording(int sightings) const {
    return sightings * playing_.jobs() >= 12 + 4 * playing_.jobs();
  }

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
