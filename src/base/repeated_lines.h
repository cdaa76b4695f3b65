// Keeps a loop of short runs from filling the log with the same lines.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>

namespace gale {

class RepeatedLines {
 public:
  // What the log gets of a run's lines. Loops mix the kinds of runs, so each has its own history.
  std::string of_run(const std::string &lines, bool minimizes, std::int64_t steps) {
    constexpr int most_in_a_row = 3, fewest_steps_of_a_long_run = 1000;
    kind_ = minimizes ? 0 : steps == 0 ? 1 : 2;
    History &last = histories_[kind_];
    const bool is_short = minimizes || steps < fewest_steps_of_a_long_run;
    if (std::exchange(last.lines, lines) != lines || !is_short) last.in_a_row = 0;
    last.left_out = last.in_a_row == most_in_a_row;
    if (last.left_out) return {};
    if (is_short && ++last.in_a_row == most_in_a_row)
      return lines + "  further short runs leave out these lines while they stay the same\n";
    return lines;
  }

  // The same for the summary of that run.
  std::string of_summary(const std::string &lines) {
    History &last = histories_[kind_];
    return std::exchange(last.summary, lines) == lines && last.left_out ? "" : lines;
  }

 private:
  struct History {
    std::string lines, summary;
    int in_a_row = 0;
    bool left_out = false;
  };

  std::array<History, 3> histories_;
  int kind_ = 0;
};

}  // namespace gale
