// Counts what a resident run moves between host and device, and for whom.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "interface/peers.h"

namespace gale {

// With commas between the thousands.
inline std::string grouped(std::int64_t number) {
  std::string digits = std::to_string(number);
  for (auto at = static_cast<std::ptrdiff_t>(digits.size()) - 3; at > 0; at -= 3) {
    digits.insert(at, ",");
  }
  return digits;
}

class Traffic {
 public:
  // Of this rank's engine with the others, from the first step on.
  struct Halo {
    double bytes = 0;  // sent
    Profile profile;
  } halo;
  std::int64_t bytes = 0;  // between this rank and the device

  void count_step() {
    if (steps_++ == 0) halo = {};
  }
  void count_bytes(std::int64_t more) { bytes += more; }

  // Per-atom data has come to the host on the present step.
  void count_visit(const std::string &cause) {
    auto known = std::find_if(causes_.begin(), causes_.end(),
                              [&](const auto &other) { return other.first == cause; });
    if (known == causes_.end()) known = causes_.insert(known, {cause, {}});
    for (Visits *visits : {&all_, &known->second}) {
      if (visits->last != steps_) *visits = {visits->count + 1, steps_};
    }
  }

  std::int64_t steps() const { return steps_; }

  std::string summary() const {
    std::string shares;
    for (const auto &[cause, visits] : causes_) {
      shares += (shares.empty() ? " (" : ", ") + cause + " " + std::to_string(visits.count);
    }
    return std::to_string(steps_) + " steps, " + std::to_string(all_.count) + " host visits" +
           (shares.empty() ? "" : shares + ")") + ", " +
           std::to_string((bytes + 500000) / 1000000) + " MB moved";
  }

 private:
  struct Visits {
    std::int64_t count = 0, last = -1;
  };

  std::int64_t steps_ = 0;
  Visits all_;
  std::vector<std::pair<std::string, Visits>> causes_;
};

}  // namespace gale
