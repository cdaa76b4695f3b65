// Finds each action's kernel, and keeps its caller's sums and arrays.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "actions/runner.h"
#include "dynamics/operation_queue.h"

namespace gale {

class DeviceActions : public Actions {
 public:
  DeviceActions(Workspace &work, OperationQueue &queue) : work_(work), queue_(queue) {}

  void apply(Key key, const char *label, const void *action, const Selection &selection,
             const Box &box) override;
  std::vector<double> sums(Key key) override;
  void *memory(const void *owner, const char *name, std::size_t bytes) override;
  void upload(void *device, const void *host, std::size_t bytes) override;
  void download(const void *device, void *host, std::size_t bytes) override;

 private:
  struct Slot {
    std::map<std::string, std::unique_ptr<Runner>, std::less<>> runners;  // by label
    Runner *last = nullptr;
  };

  Workspace &work_;
  OperationQueue &queue_;
  std::map<Key, Slot> slots_;
  std::map<const void *, Buffer<char>> arrays_;  // by owner
};

}  // namespace gale
