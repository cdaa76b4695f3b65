// From a mesh of charge to its spectrum, and from spectra back to the mesh.
#pragma once

#include <optional>

#include "core/fft.h"
#include "kspace/solver.h"

namespace gale {

// Three values of a point side by side, so that one load brings them.
template <class Real>
struct alignas(4 * sizeof(Real)) Triple {
  Vec3<Real> values;
};

// The modes that an engine has: for each z, some rows along x. There are three spectra to fill.
template <class Real>
struct Modes {
  Span<const Complex<Real>> charge;
  Span<Complex<Real>> spectra;
  int count, row_length, first_row, rows;
  std::int64_t plane_step, spectrum_step;  // in `spectra`

  GALE_INLINE Vec3<int> index(int mode) const {
    const int row = mode / row_length;
    return {mode - row * row_length, first_row + row % rows, row / rows};
  }
  GALE_INLINE Complex<Real> &in_spectrum(int which, int mode) const {
    const int plane = mode / (rows * row_length);
    return spectra[plane * plane_step + which * spectrum_step + (mode - plane * rows * row_length)];
  }
};

// The values of one real mesh, which may lie apart.
template <class Real>
struct StridedMesh {
  Span<const Real> values;
  int stride;

  GALE_INLINE Real operator[](int point) const { return values[std::int64_t{point} * stride]; }
};

template <class Real>
class Transforms {
 public:
  virtual ~Transforms() = default;

  // Ahead of the spreading. It returns where this engine's stencils may start, for each axis in
  // turn, or nothing if that is anywhere.
  virtual Span<const char> prepare(const MeshSpec & /*mesh*/, const Charges & /*charges*/) {
    return {};
  }
  // It leaves the integers at zero for the next step.
  virtual void forward(Span<Count> quanta, Real quantum) = 0;
  virtual Modes<Real> modes() const = 0;
  // These spoil the spectra, and give the points that this engine's stencils may touch.
  virtual Span<const Triple<Real>> back_to_triples() = 0;
  virtual StridedMesh<Real> back_to_first_mesh() = 0;
};

// Leaves the integers at zero.
template <class Real>
struct TakeCharge {
  Span<Count> quanta;
  Span<Real> charge;
  Real quantum;

  GALE_INLINE void operator()(int point) const {
    charge[point] = static_cast<Real>(static_cast<std::int64_t>(quanta[point])) * quantum;
    quanta[point] = 0;
  }
};

template <class Real>
struct Interleave {
  Span<const Real> meshes;
  Span<Triple<Real>> triples;
  std::int64_t points;

  GALE_INLINE void operator()(int p) const {
    triples[p] = {{meshes[p], meshes[points + p], meshes[2 * points + p]}};
  }
};

// For an engine that is alone.
template <class Real>
class WholeTransforms : public Transforms<Real> {
 public:
  explicit WholeTransforms(const MeshSpec &mesh)
      : n_(mesh.points), points_(n_.x * n_.y * n_.z), modes_((n_.x / 2 + 1) * n_.y * n_.z) {
    meshes_.zeroed(std::size_t{3} * points_);
    triples_.resize(points_);
    charge_.resize(modes_);
    spectra_.resize(std::size_t{3} * modes_);
    forward_.emplace(Fft::forward, n_, 1, meshes_.data(), charge_.data());
    backward(mesh.analytic ? 1 : 3);
  }

  void forward(Span<Count> quanta, Real quantum) override {
    launch("gale::pppm_take_charge", points_, TakeCharge<Real>{quanta, meshes_.span(), quantum});
    forward_->run();
  }

  Modes<Real> modes() const override {
    const int row_length = n_.x / 2 + 1;
    return {charge_.view(),
            spectra_.span(),
            modes_,
            row_length,
            0,
            n_.y,
            std::int64_t{n_.y} * row_length,
            modes_};
  }

  Span<const Triple<Real>> back_to_triples() override {
    backward(3).run();
    launch("gale::pppm_interleave", points_,
           Interleave<Real>{meshes_.view(), triples_.span(), points_});
    return triples_.view();
  }

  StridedMesh<Real> back_to_first_mesh() override {
    backward(1).run();
    return {meshes_.view(), 1};
  }

 private:
  const Fft &backward(int count) {
    std::optional<Fft> &back = count == 1 ? back_one_ : back_three_;
    if (!back) back.emplace(Fft::backward, n_, count, meshes_.data(), spectra_.data());
    return *back;
  }

  Vec3<int> n_;
  int points_, modes_;
  Buffer<Real> meshes_{"meshes"};
  Buffer<Triple<Real>> triples_{"interleaved meshes"};
  Buffer<Complex<Real>> charge_{"spectrum of charge"}, spectra_{"spectra"};
  std::optional<Fft> forward_, back_one_, back_three_;
};

}  // namespace gale
