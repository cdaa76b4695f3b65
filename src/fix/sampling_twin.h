// The twin of a fix that samples per-atom values. The device takes each sample. The stock code then
// runs with no atoms, and keeps the schedule, the averages and the file.
#pragma once

#include <array>
#include <functional>

#include "arg_info.h"
#include "compute/atom_inputs.h"
#include "fix/twin.h"
#include "update.h"

namespace gale {

// Stock clears a sample, fills it and averages it in one function. Its one call in between is to
// the per-atom computes among its values, so this stands in for them.
class Delivery : public LAMMPS_NS::Compute {
 public:
  Delivery(LAMMPS_NS::LAMMPS *lmp, Words words, std::function<void()> deliver)
      : Compute(lmp, 3, std::array{words[0].data(), words[1].data(), words[2].data()}.data()),
        deliver_(std::move(deliver)) {}

  void init() override {}
  void compute_peratom() override { deliver_(); }

 private:
  std::function<void()> deliver_;
};

template <class Stock>
class SamplingTwin : public FixTwin<Stock> {
 public:
  SamplingTwin(LAMMPS_NS::LAMMPS *lmp, int narg, char **arg)
      : FixTwin<Stock>(lmp, narg, arg), inputs_(lmp) {}

  std::string host_only() const override { return inputs_.host_only(); }
  Words inputs() const override { return inputs_.variables(); }
  void check(ResidentSystem &system) override { inputs_.check(system); }

 protected:
  // There are none where the stock code has to take the sample, and it then has what it needs.
  std::optional<std::vector<AtomValue>> values_on_device() {
    ResidentSystem *system = this->device();
    if (system == nullptr || !this->host_only().empty()) return {};
    this->modify->clearstep_compute();
    const std::string title = fmt::format("fix {} {}", this->id, stock_name(this->definition()[2]));
    return inputs_.values(*system, this->igroup, title);
  }

  // Runs the stock end_of_step(). It calls `deliver` where it would have evaluated the values.
  void keep_books(const std::function<void()> &deliver) {
    using LAMMPS_NS::ArgInfo;
    std::vector<std::pair<LAMMPS_NS::Compute *, int>> marks;
    for (auto *compute : computes_of(*this->modify))
      marks.emplace_back(compute, compute->invoked_flag);
    Delivery delivery(this->lmp, {this->id, "all", "GALE_SAMPLE"}, [&] {
      deliver();
      // Stock has just cleared the marks by which it asks for the next sample's tallies.
      for (const auto &[compute, mark] : marks) compute->invoked_flag |= mark;
    });
    auto stand_ins = this->values;
    stand_ins.emplace_back().which = ArgInfo::COMPUTE;
    for (auto &value : stand_ins) {
      if (value.which == ArgInfo::VARIABLE || value.which == ArgInfo::FIX)
        value.which = ArgInfo::COMPUTE;
      if (value.which == ArgInfo::COMPUTE) value.val.c = &delivery;
    }
    const Scoped<decltype(stand_ins)> replaced(this->values, stand_ins);
    without_atoms(this->lmp, [&] { Stock::end_of_step(); });
  }

  AtomInputs inputs_;
};

}  // namespace gale
