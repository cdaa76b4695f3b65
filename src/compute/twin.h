// Turns a stock compute into its /gale twin, which fills the same public members.
#pragma once

#include <optional>
#include <string>

#include "base/catalog.h"
#include "compute.h"
#include "resident/arrays.h"
#include "resident/device_style.h"
#include "stock/names.h"

namespace gale {

template <class Stock>
class ComputeTwin : public Stock, public DeviceStyle {
 public:
  ComputeTwin(LAMMPS_NS::LAMMPS *lmp, int narg, char **arg)
      : Stock(lmp, narg, arg), instance_(instance_of(lmp)), words_(arg, arg + narg) {}

  const Words &definition() const override { return words_; }

  // During a resident run it repeats what the plan was told.
  std::string host_only() const override {
    if (instance_.resident == nullptr || !obstacle_) obstacle_ = obstacle();
    return *obstacle_;
  }

  void init() override {
    show_stock_names(this->lmp, /*for_a_run=*/false);
    Stock::init();
  }

 protected:
  // In place of host_only(), where that takes a look at the pair style or at all fixes.
  virtual std::string obstacle() const { return {}; }

  // Null where the stock code has to do the work.
  ResidentSystem *device() const {
    ResidentSystem *system = ResidentSystem::of(instance_);
    return system != nullptr && host_only().empty() ? system : nullptr;
  }

  Instance &instance_;

 private:
  Words words_;
  mutable std::optional<std::string> obstacle_;
};

}  // namespace gale
