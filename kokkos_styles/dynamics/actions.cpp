#include "dynamics/actions.h"

namespace gale {
namespace {

// Filled while the module loads, and only read afterwards.
std::map<std::string, RunnerFactory *> &factories() {
  static auto *const all = new std::map<std::string, RunnerFactory *>;
  return *all;
}

}  // namespace

bool register_runner(const char *label, RunnerFactory *make) {
  if (!factories().emplace(label, make).second) throw std::logic_error("two actions share a label");
  return true;
}

void DeviceActions::apply(Key key, const char *label, const void *action,
                          const Selection &selection, const Box &box) {
  const Link::Turn turn(work_.peers);
  Slot &slot = slots_[key];
  auto known = slot.runners.find(label);
  if (known == slot.runners.end()) {
    known = slot.runners.emplace(label, factories().at(label)()).first;
  }
  slot.last = known->second.get();

  const Operation *pending = queue_.last();
  if (pending != nullptr && work_.peers.alone() && slot.last->absorb(*pending)) queue_.drop_last();
  queue_.flush(false);
  work_.guests.renew_partners(slot.last->of_partners(action));
  AtomView view;
  view.factors = queue_.factors();
  view.sums = work_.fed_sums.data();
  for_each_column(
      all_columns, [](Columns, auto *&pointer, const auto &buffer) { pointer = buffer.data(); },
      view, work_.atoms);
  view.origin = work_.atoms.origin.data();
  view.owned = work_.atoms.owned;
  view.guests = work_.atoms.total - work_.atoms.owned;
  view.edges = box.edges;
  std::copy_n(work_.bonded_tallies.begin(), tally_classes, view.bonded_tallies);
  slot.last->run(action, selection, view, work_);
  queue_.note_changes(slot.last->writes());
}

std::vector<double> DeviceActions::sums(Key key) {
  const auto slot = slots_.find(key);
  if (slot == slots_.end()) return {};
  const Link::Turn turn(work_.peers);
  Runner &runner = *slot->second.last;
  std::vector<double> sums = runner.sums();
  work_.peers.join(sums, runner.maxima());
  return sums;
}

void *DeviceActions::memory(const void *owner, const char *name, std::size_t bytes) {
  Buffer<char> &buffer = arrays_.try_emplace(owner, name).first->second;
  if (buffer.size() != bytes) {
    queue_.flush(false);
    buffer.zeroed(bytes);
  }
  return buffer.data();
}

void DeviceActions::upload(void *device, const void *host, std::size_t bytes) {
  queue_.flush(false);
  runtime::copy(device, host, bytes);
  runtime::wait();
}

void DeviceActions::download(const void *device, void *host, std::size_t bytes) {
  queue_.flush(false);
  runtime::copy(host, device, bytes);
  runtime::wait();
}

}  // namespace gale
