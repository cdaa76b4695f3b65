// A CUDA back end that computes with the host's, and says what a rank asks of its GPUs.
// python/test_gpus.py sets the variables.

#include <fcntl.h>
#include <mpi.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "base/modules.h"
#include "interface/backend.h"

namespace gale {
namespace {

int number_in(const char *variable) {
  const char *value = std::getenv(variable);
  return value != nullptr ? std::stoi(value) : 0;
}

int own_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

void say(const std::string &what) {
  std::fprintf(stderr, "\npretence: rank %d %s\n", own_rank(), what.c_str());
}

class PretendGpus : public Backend {
 public:
  std::string versions() const override { return host_.versions(); }
  std::vector<std::string> devices() override {
    return {static_cast<std::size_t>(number_in("PRETEND_GPUS")), "pretence"};
  }
  std::string device_identity(int device) const override {
    return std::to_string(device + number_in("PRETEND_GPUS_PER_TASK") * own_rank());
  }
  int opened_device() const override { return opened_; }

  void open(int device) override {
    if (opened_ >= 0) return;
    const std::string gpu = "GPU " + device_identity(device);
    if (number_in("PRETEND_EXCLUSIVE") != 0 && close(::open(gpu.c_str(), O_CREAT | O_EXCL, 0)) != 0)
      throw std::runtime_error("another process holds " + gpu);
    host_.open(0);
    opened_ = device;
    say("opens " + gpu);
  }

  std::unique_ptr<Engine> make_engine() override { return opened().make_engine(); }
  std::unique_ptr<Dynamics> make_dynamics(Peers &peers) override {
    if (peers.count() > 1) say(peers.swaps_device_memory() ? "sends directly" : "stages");
    return opened().make_dynamics(peers);
  }
  std::unique_ptr<TrialEngine> make_trial_engine() override { return opened().make_trial_engine(); }
  std::unique_ptr<KSpaceEngine> make_kspace_engine() override {
    return opened().make_kspace_engine();
  }

  std::string fft_obstacle() override { return host_.fft_obstacle(); }
  void set_debug(bool on) override { host_.set_debug(on); }
  void set_threads(int count) override { host_.set_threads(count); }
  std::shared_ptr<void> keep_spare_memory() override { return host_.keep_spare_memory(); }
  Usage usage() const override { return host_.usage(); }
  void sabotage(const Sabotage &what) override { host_.sabotage(what); }

 private:
  Backend &opened() const {
    if (opened_ < 0) throw std::logic_error("this rank uses a GPU that it has not opened");
    return host_;
  }

  Backend &host_ =
      *reinterpret_cast<BackendEntry *>(open_sibling("libgale_host.so", backend_entry))();
  int opened_ = -1;
};

}  // namespace
}  // namespace gale

extern "C" [[gnu::visibility("default")]] gale::Backend *gale_backend() {
  static auto *const only = new gale::PretendGpus;
  return only;
}
