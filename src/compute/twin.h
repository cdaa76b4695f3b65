// Turns a stock compute into its /gale twin, which fills the same public members.
#pragma once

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

  void init() override {
    show_stock_names(this->lmp, /*for_a_run=*/false);
    Stock::init();
  }

 protected:
  // Null where the stock code has to do the work.
  ResidentSystem *device() const {
    ResidentSystem *system = ResidentSystem::of(instance_);
    return system != nullptr && host_only().empty() ? system : nullptr;
  }

  Instance &instance_;

 private:
  Words words_;
};

}  // namespace gale
