// The module's entry point.

#include "core/device.h"
#include "core/fft.h"
#include "core/runtime.h"
#include "core/threads.h"
#include "dynamics/system.h"
#include "interface/backend.h"
#include "offload/engine.h"

namespace gale {
namespace {

class Module : public Backend {
 public:
  std::string versions() const override { return runtime::versions(); }
  std::vector<std::string> devices() override { return runtime::devices(); }
  void open(int device) override { runtime::open(device); }
  int opened_device() const override { return runtime::opened_device(); }
  std::string device_identity(int number) const override { return device::identity(number); }
  std::unique_ptr<Engine> make_engine() override { return gale::make_engine(); }
  std::unique_ptr<Dynamics> make_dynamics(Peers &peers) override {
    return gale::make_dynamics(peers);
  }
  std::unique_ptr<KSpaceEngine> make_kspace_engine() override { return gale::make_kspace_engine(); }
  std::unique_ptr<TrialEngine> make_trial_engine() override { return gale::make_trial_engine(); }
  std::string fft_obstacle() override { return gale::fft_obstacle(); }
  void set_debug(bool on) override { runtime::set_debug(on); }
  void set_threads(int count) override { threads::offered = count; }
  std::shared_ptr<void> keep_spare_memory() override { return runtime::keep_spares(); }
  Usage usage() const override { return runtime::usage(); }
  void sabotage(const Sabotage &what) override { runtime::set_sabotage(what); }
};

}  // namespace
}  // namespace gale

extern "C" __attribute__((visibility("default"))) gale::Backend *gale_backend() {
  static auto *const only = new gale::Module;
  return only;
}
