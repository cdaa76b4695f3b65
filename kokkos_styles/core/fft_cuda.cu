#include <cufft.h>
#include <dlfcn.h>

#include <stdexcept>

#include "core/buffer.h"
#include "core/device.h"
#include "core/fft.h"

namespace gale {
namespace {

// Opened on first use and never linked, so that the back end loads where there is only a driver.
struct Library {
  void *handle = dlopen(("libcufft.so." + std::to_string(CUFFT_VER_MAJOR)).c_str(), RTLD_LAZY);
  std::string failure = handle == nullptr ? dlerror() : "";
};

const Library &library() {
  static const auto *const only = new Library;
  return *only;
}

#define GALE_CUFFT(name)                                                                     \
  [] {                                                                                       \
    static const auto f = reinterpret_cast<decltype(&name)>(dlsym(library().handle, #name)); \
    return f;                                                                                \
  }()

void require_fft(cufftResult code) {
  if (code == CUFFT_SUCCESS) return;
  throw std::runtime_error(code == CUFFT_ALLOC_FAILED
                               ? "out of GPU memory for cuFFT. Use a coarser mesh"
                               : "cuFFT failed with error " + std::to_string(code));
}

}  // namespace

std::string fft_obstacle() { return library().failure; }

struct Fft::Plan {
  cufftType type;
  void *meshes, *spectra;
  cufftHandle handle = 0;
  bool exists = false;
  Buffer<char> scratch{"cuFFT's scratch"};

  ~Plan() {
    if (exists && runtime::is_usable()) GALE_CUFFT(cufftDestroy)(handle);
  }
};

Fft::Fft(Way way, Vec3<int> points, int count, bool in_double, void *meshes, void *spectra)
    : plan_(new Plan{way == forward ? (in_double ? CUFFT_D2Z : CUFFT_R2C)
                                    : (in_double ? CUFFT_Z2D : CUFFT_C2R),
                     meshes, spectra}) {
  if (!fft_obstacle().empty()) throw std::runtime_error(fft_obstacle());
  runtime::wait();  // an earlier kernel's fault must not pass for cuFFT's
  device::bind_thread();
  require_fft(GALE_CUFFT(cufftCreate)(&plan_->handle));
  plan_->exists = true;
  int sizes[] = {points.z, points.y, points.x};
  std::size_t bytes = 0;
  require_fft(GALE_CUFFT(cufftSetAutoAllocation)(plan_->handle, 0));
  require_fft(GALE_CUFFT(cufftMakePlanMany)(plan_->handle, 3, sizes, nullptr, 1, 0, nullptr, 1, 0,
                                            plan_->type, count, &bytes));
  plan_->scratch.resize(bytes + 1);
  require_fft(GALE_CUFFT(cufftSetWorkArea)(plan_->handle, plan_->scratch.data()));
}

Fft::~Fft() { runtime::drain(); }

void Fft::Transform::operator()() const {
  const Plan &p = *plan;
  require_fft(GALE_CUFFT(cufftSetStream)(p.handle, current_queue().cuda_stream()));
  auto *const narrow = static_cast<cufftReal *>(p.meshes);
  auto *const wide = static_cast<cufftDoubleReal *>(p.meshes);
  auto *const narrow_modes = static_cast<cufftComplex *>(p.spectra);
  auto *const wide_modes = static_cast<cufftDoubleComplex *>(p.spectra);
  switch (p.type) {
    case CUFFT_R2C: require_fft(GALE_CUFFT(cufftExecR2C)(p.handle, narrow, narrow_modes)); break;
    case CUFFT_C2R: require_fft(GALE_CUFFT(cufftExecC2R)(p.handle, narrow_modes, narrow)); break;
    case CUFFT_D2Z: require_fft(GALE_CUFFT(cufftExecD2Z)(p.handle, wide, wide_modes)); break;
    default: require_fft(GALE_CUFFT(cufftExecZ2D)(p.handle, wide_modes, wide));
  }
}

}  // namespace gale
