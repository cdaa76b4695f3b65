#include <cufft.h>
#include <dlfcn.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <tuple>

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

using Shape = std::tuple<cufftType, int, int, int, int>;  // with the points and the count

struct Recipe {
  Shape shape;
  cufftHandle handle;
  std::size_t scratch_bytes;
};

// To plan takes longer than many transforms, and each set-up asks for the same ones again, in both
// precisions. So the last few plans are kept. Their scratch is not.
class Recipes {
 public:
  static Recipes &idle() {
    static auto *const only = new Recipes;
    return *only;
  }

  std::optional<Recipe> take(const Shape &shape) {
    const std::lock_guard<std::mutex> lock(guard_);
    const auto found = std::find_if(kept_.begin(), kept_.end(),
                                    [&](const Recipe &recipe) { return recipe.shape == shape; });
    if (found == kept_.end()) return {};
    const Recipe recipe = *found;
    kept_.erase(found);
    return recipe;
  }

  void put(const Recipe &recipe) {
    const std::lock_guard<std::mutex> lock(guard_);
    kept_.push_back(recipe);
    if (kept_.size() <= most) return;
    GALE_CUFFT(cufftDestroy)(kept_.front().handle);
    kept_.pop_front();
  }

 private:
  static constexpr std::size_t most = 8;
  std::mutex guard_;
  std::deque<Recipe> kept_;
};

Recipe make_recipe(const Shape &shape) {
  const auto [type, x, y, z, count] = shape;
  Recipe recipe{shape, 0, 0};
  require_fft(GALE_CUFFT(cufftCreate)(&recipe.handle));
  int sizes[] = {z, y, x};
  const bool columns = type == CUFFT_C2C || type == CUFFT_Z2Z;
  const int rank = columns ? 1 : z == 1 ? 2 : 3;
  int *const own = sizes + 3 - rank;
  int *const embedding = columns ? own : nullptr;  // without it, cuFFT ignores strides
  cufftResult code = GALE_CUFFT(cufftSetAutoAllocation)(recipe.handle, 0);
  if (code == CUFFT_SUCCESS) {
    code = GALE_CUFFT(cufftMakePlanMany)(recipe.handle, rank, own, embedding, count, 1, embedding,
                                         count, 1, type, count, &recipe.scratch_bytes);
  }
  if (code != CUFFT_SUCCESS) GALE_CUFFT(cufftDestroy)(recipe.handle);
  require_fft(code);
  return recipe;
}

}  // namespace

std::string fft_obstacle() { return library().failure; }

struct Fft::Plan {
  cufftType type;
  int sign;
  void *meshes, *spectra;
  std::optional<Recipe> recipe{};
  Buffer<char> scratch{"cuFFT's scratch"};

  ~Plan() {
    if (recipe && runtime::is_usable()) Recipes::idle().put(*recipe);
  }
};

Fft::Fft(Way way, Vec3<int> points, int count, bool in_double, void *meshes, void *spectra)
    : plan_(new Plan{meshes == nullptr ? (in_double ? CUFFT_Z2Z : CUFFT_C2C)
                     : way == forward  ? (in_double ? CUFFT_D2Z : CUFFT_R2C)
                                       : (in_double ? CUFFT_Z2D : CUFFT_C2R),
                     way == forward ? CUFFT_FORWARD : CUFFT_INVERSE, meshes, spectra}) {
  if (!fft_obstacle().empty()) throw std::runtime_error(fft_obstacle());
  runtime::wait();  // an earlier kernel's fault must not pass for cuFFT's
  device::bind_thread();
  const Shape shape{plan_->type, points.x, points.y, points.z, count};
  plan_->recipe = Recipes::idle().take(shape);
  if (!plan_->recipe) plan_->recipe = make_recipe(shape);
  plan_->scratch.resize(plan_->recipe->scratch_bytes + 1);
  require_fft(GALE_CUFFT(cufftSetWorkArea)(plan_->recipe->handle, plan_->scratch.data()));
}

Fft::~Fft() { runtime::drain(); }

void Fft::Transform::operator()() const {
  const Plan &p = *plan;
  const cufftHandle handle = p.recipe->handle;
  require_fft(GALE_CUFFT(cufftSetStream)(handle, current_queue().cuda_stream()));
  auto *const narrow = static_cast<cufftReal *>(p.meshes);
  auto *const wide = static_cast<cufftDoubleReal *>(p.meshes);
  auto *const narrow_modes = static_cast<cufftComplex *>(p.spectra);
  auto *const wide_modes = static_cast<cufftDoubleComplex *>(p.spectra);
  switch (p.type) {
    case CUFFT_R2C: require_fft(GALE_CUFFT(cufftExecR2C)(handle, narrow, narrow_modes)); break;
    case CUFFT_C2R: require_fft(GALE_CUFFT(cufftExecC2R)(handle, narrow_modes, narrow)); break;
    case CUFFT_C2C:
      require_fft(GALE_CUFFT(cufftExecC2C)(handle, narrow_modes, narrow_modes, p.sign));
      break;
    case CUFFT_Z2Z:
      require_fft(GALE_CUFFT(cufftExecZ2Z)(handle, wide_modes, wide_modes, p.sign));
      break;
    case CUFFT_D2Z: require_fft(GALE_CUFFT(cufftExecD2Z)(handle, wide, wide_modes)); break;
    default: require_fft(GALE_CUFFT(cufftExecZ2D)(handle, wide_modes, wide));
  }
}

}  // namespace gale
