#include <fftw3.h>

#include <mutex>

#include "core/fft.h"
#include "core/runtime.h"

namespace gale {
namespace {

// FFTW's planner serves one thread at a time.
std::mutex &planning() {
  static auto *const only = new std::mutex;
  return *only;
}

}  // namespace

std::string fft_obstacle() { return {}; }

struct Fft::Plan {
  fftw_plan wide = nullptr;
  fftwf_plan narrow = nullptr;
};

// An estimated plan depends on no timing, so that runs repeat.
Fft::Fft(Way way, Vec3<int> points, int count, bool in_double, void *meshes, void *spectra)
    : plan_(std::make_unique<Plan>()) {
  const int sizes[] = {points.z, points.y, points.x};
  const int cells = points.z * points.y * points.x;
  const int modes = points.z * points.y * (points.x / 2 + 1);
  const auto make = [&](auto *real, auto *complex, auto to_complex, auto to_real, auto in_place) {
    if (real == nullptr) {
      return in_place(1, &points.x, count, complex, nullptr, count, 1, complex, nullptr, count, 1,
                      way == forward ? FFTW_FORWARD : FFTW_BACKWARD, FFTW_ESTIMATE);
    }
    return way == forward ? to_complex(3, sizes, count, real, nullptr, 1, cells, complex, nullptr,
                                       1, modes, FFTW_ESTIMATE)
                          : to_real(3, sizes, count, complex, nullptr, 1, modes, real, nullptr, 1,
                                    cells, FFTW_ESTIMATE);
  };
  const std::lock_guard<std::mutex> lock(planning());
  if (in_double) {
    plan_->wide = make(static_cast<double *>(meshes), static_cast<fftw_complex *>(spectra),
                       fftw_plan_many_dft_r2c, fftw_plan_many_dft_c2r, fftw_plan_many_dft);
  } else {
    plan_->narrow = make(static_cast<float *>(meshes), static_cast<fftwf_complex *>(spectra),
                         fftwf_plan_many_dft_r2c, fftwf_plan_many_dft_c2r, fftwf_plan_many_dft);
  }
}

Fft::~Fft() {
  runtime::drain();
  const std::lock_guard<std::mutex> lock(planning());
  plan_->wide != nullptr ? fftw_destroy_plan(plan_->wide) : fftwf_destroy_plan(plan_->narrow);
}

void Fft::Transform::operator()() const {
  plan->wide != nullptr ? fftw_execute(plan->wide) : fftwf_execute(plan->narrow);
}

}  // namespace gale
