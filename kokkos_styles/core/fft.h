// Fourier transforms, by cuFFT or FFTW.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>

#include "core/replay.h"
#include "interface/vec3.h"

namespace gale {

template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real re, im;
};

// Why there can be no transforms on this machine, or nothing.
std::string fft_obstacle();

// x runs fastest, and a spectrum has x / 2 + 1 of its modes. A forward transform has exp(-i k x).
// Neither way is normalized.
class Fft {
 public:
  enum Way : char { forward, backward };

  // For `count` meshes that follow each other on the device. Both arrays must outlast it. A mesh
  // may be a single plane.
  template <class Real>
  Fft(Way way, Vec3<int> points, int count, Real *meshes, Complex<Real> *spectra)
      : Fft(way, points, count, sizeof(Real) == sizeof(double), meshes, spectra) {}
  // In place, along each column of a complex matrix.
  template <class Real>
  Fft(Way way, int rows, int columns, Complex<Real> *matrix)
      : Fft(way, {rows, 1, 1}, columns, sizeof(Real) == sizeof(double), nullptr, matrix) {}
  Fft(const Fft &) = delete;
  Fft &operator=(const Fft &) = delete;
  ~Fft();

  // Queued. A backward transform spoils the spectra.
  void run() const { enqueue("gale::fft", Transform{plan_.get(), serial_}); }

 private:
  // With no meshes, it is the second kind.
  Fft(Way way, Vec3<int> points, int count, bool in_double, void *meshes, void *spectra);

  struct Plan;
  // A later plan may have the same address.
  struct Transform {
    const Plan *plan;
    std::int64_t serial;
    void operator()() const;
  };
  static inline std::atomic<std::int64_t> last_serial_{0};

  std::unique_ptr<Plan> plan_;
  std::int64_t serial_ = ++last_serial_;
};

}  // namespace gale
