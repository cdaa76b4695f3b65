#include "kspace/placement.h"

#include "base/backends.h"
#include "force.h"
#include "pair/driver.h"
#include "resident/device_style.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

constexpr int atoms_for_gpu = 256;

// The first that runs on an engine, or else any of GALE's.
DevicePair *leading_pair(const Force &force) {
  DevicePair *found = nullptr;
  for (PairDriver *driver : PairDriver::all_of(force.pair)) {
    if (found == nullptr || !found->on_engine()) found = driver;
  }
  return found;
}

}  // namespace

Device KSpacePlacement::choose_alone() const {
  const std::optional<Device> asked = settings_of(lmp_).device;
  if (lmp_->comm->nprocs > 1) return Device::stock;
  if (asked && asked != Device::cuda) return *asked;
  if (!asked && lmp_->atom->natoms < atoms_for_gpu) return Device::stock;
  const std::string complaint = open_gpus(lmp_);
  if (asked && !complaint.empty()) {
    lmp_->error->all(FLERR, "GALE cannot use 'device cuda': {}", complaint);
  }
  return complaint.empty() ? Device::cuda : Device::stock;
}

Backend *KSpacePlacement::module() {
  if (const DevicePair *pair = leading_pair(*lmp_->force)) {
    return pair->on_engine() ? &pair->module() : nullptr;
  }
  if (!alone_) alone_ = choose_alone();
  if (alone_ == Device::stock) return nullptr;
  Backend &chosen = backend(*alone_);
  if (alone_ == Device::host) chosen.open(0);
  return &chosen;
}

}  // namespace gale
