// The memory that a /gale style keeps on the device, and the test of whether it is out of date.
//
// An array is a member of its style, and its memory belongs to the resident system. That starts at
// zero, and keeps its place and contents while the size stays the same. A rank that drives no
// engine has none, and moves nothing. All ranks make the same calls.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "resident/system.h"

namespace gale {

// Tells whether what was worked out from the host's atoms still holds.
class Revision {
 public:
  // True at first, and then once after each change of ResidentSystem::revision().
  bool is_new(ResidentSystem &system) {
    const std::int64_t now = system.revision();
    return std::exchange(seen_, now) != now;
  }
  void forget() { seen_ = 0; }

 private:
  std::int64_t seen_ = 0;
};

// A table of any length.
template <class T>
class DeviceArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  // The `name` is a literal, for profiles and for errors about memory.
  constexpr explicit DeviceArray(const char *name) noexcept : name_(name) {}

  T *on(ResidentSystem &system, std::size_t size) const {
    return static_cast<T *>(system.memory(this, name_, size * sizeof(T)));
  }
  T *upload(ResidentSystem &system, const T *values, std::size_t size) const {
    T *device = on(system, size);
    system.upload(device, values, size * sizeof(T));
    return device;
  }
  T *upload(ResidentSystem &system, const std::vector<T> &values) const {
    return upload(system, values.data(), values.size());
  }
  // For values that change only with the revision, and are sent only then.
  const T *holding(ResidentSystem &system, const T *values, std::size_t size) {
    return sent_.is_new(system) ? upload(system, values, size) : on(system, size);
  }
  const T *holding(ResidentSystem &system, const std::vector<T> &values) {
    return holding(system, values.data(), values.size());
  }

 private:
  const char *name_;
  Revision sent_;
};

// The first values of a table.
template <class T>
std::vector<T> download(ResidentSystem &system, const T *device, std::size_t size) {
  std::vector<T> values(size);
  system.download(device, values.data(), size * sizeof(T));
  return values;
}

// One value, or a row of some `width`, for each of an engine's atoms. It is at
// AtomView::host_index(), which no rebuild changes. The arrays on the host are over this rank's
// atoms.
template <class T>
class AtomArray {
 public:
  constexpr explicit AtomArray(const char *name) noexcept : table_(name) {}

  T *on(ResidentSystem &system, std::size_t width = 1) const {
    return table_.on(system, width * system.engine_atoms());
  }

  T *upload(ResidentSystem &system, const T *values, std::size_t width = 1) const {
    const std::size_t size = width * system.engine_atoms();
    if (system.routes().team().ranks() == 1) return table_.upload(system, values, size);
    std::vector<T> staged(size);
    system.routes().to_engine(values, staged.data(), width * sizeof(T));
    return table_.upload(system, staged);
  }
  void download(ResidentSystem &system, T *values, std::size_t width = 1) const {
    const T *device = on(system, width);
    const std::size_t size = width * system.engine_atoms();
    if (system.routes().team().ranks() == 1)
      return system.download(device, values, size * sizeof(T));
    system.routes().to_ranks(gale::download(system, device, size).data(), values,
                             width * sizeof(T));
  }
  // As DeviceArray's. Taking in the host's changes can move its array, so this looks it up later.
  template <class Values>
  const T *holding(ResidentSystem &system, const Values &find_values) {
    return sent_.is_new(system) ? upload(system, find_values()) : on(system);
  }

 private:
  DeviceArray<T> table_;
  Revision sent_;
};

// A fix's own per-atom data, which its kernels change. It stays on the device until bring().
template <class T>
class ChangingRows {
 public:
  constexpr explicit ChangingRows(const char *name) noexcept : rows_(name) {}

  // `find_values` is as for AtomArray::holding().
  template <class Values>
  T *to_read(ResidentSystem &system, const Values &find_values, std::size_t width = 1) {
    const bool stale = sent_.is_new(system) && !device_is_ahead_;
    return stale ? rows_.upload(system, find_values(), width) : rows_.on(system, width);
  }
  template <class Values>
  T *to_write(ResidentSystem &system, const Values &find_values, std::size_t width = 1) {
    T *rows = to_read(system, find_values, width);
    device_is_ahead_ = true;
    return rows;
  }
  void bring(ResidentSystem &system, T *values, std::size_t width = 1) {
    if (std::exchange(device_is_ahead_, false)) rows_.download(system, values, width);
  }
  // The host's values count from now on.
  void leave_to_host() {
    device_is_ahead_ = false;
    sent_.forget();
  }
  bool device_is_ahead() const { return device_is_ahead_; }

 private:
  AtomArray<T> rows_;
  Revision sent_;
  bool device_is_ahead_ = false;
};

}  // namespace gale
