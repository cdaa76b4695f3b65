#include "resident/regulators.h"

#include <algorithm>
#include <cstring>

#include "resident/residence.h"

namespace gale {

void Regulators::expect(const Regulation &regulation) {
  auto *fix = static_cast<Regulated *>(regulation.owner);
  if (regulation.kind == Regulation::move_box || regulation.kind == Regulation::descend)
    box_mover_ = fix;
  if (std::count(unheard_.begin(), unheard_.end(), fix) > 0) return;
  unheard_.push_back(fix);
  const RegulatorState now = fix->state();
  const auto [known, added] = heard_.try_emplace(fix, now);
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): any bit counts
  if (added || std::memcmp(&now, &known->second, sizeof now) != 0) {
    residence_.dynamics().integrator().set_regulator(fix, now);
  }
}

void Regulators::forget(Regulated &fix) {
  hear(fix);
  heard_.erase(&fix);
}

void Regulators::hear(Regulated &fix) {
  const auto at = std::find(unheard_.begin(), unheard_.end(), &fix);
  if (at == unheard_.end()) return;
  unheard_.erase(at);
  if (box_mover_ == &fix) box_mover_ = nullptr;
  fix.adopt(residence_.dynamics().integrator().regulator(&fix));
  heard_[&fix] = fix.state();
}

void Regulators::hear_all() {
  while (!unheard_.empty()) hear(*unheard_.front());
}

void Regulators::await_box() {
  if (box_mover_ != nullptr) hear(*box_mover_);
}

}  // namespace gale
