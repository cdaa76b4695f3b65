// A tabulated function of distance, and how it is read.
//
// The variable is u = r^2 / cutoff^2. Each octave of u is cut into equal pieces, so the leading
// bits of u as a floating-point number pick the piece, and the others are the place p within it,
// from -1/2 to 1/2. A piece holds -2 dE/du as a polynomial in p. The energy is its integral from
// the middle of the piece, so the force is the energy's gradient.
//
// A piece that one polynomial does not fit, at a kink or near a pole, is a link to its two halves.
#pragma once

#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>
#include <vector>

#include "interface/math.h"

namespace gale {

constexpr int curve_octaves = 32;  // below them, a curve keeps its last value
constexpr int curve_bits = 5;      // of the pieces in an octave
constexpr int curve_pieces = curve_octaves << curve_bits;

// In float this is one load. A link has NaN as its last number, and its first half's index first.
template <class Real>
struct alignas(16) Piece {
  static constexpr int terms = std::is_same_v<Real, float> ? 4 : 8;
  Real c[terms];

  GALE_INLINE bool is_link() const { return std::isnan(c[terms - 1]); }
};

template <class Real>
struct Pieces {
  std::vector<Piece<Real>> slopes;  // `curve_pieces` by ascending u, and then the halves
  std::vector<Real> energies;       // in the middle of each

  bool has_links() const { return slopes.size() > curve_pieces; }
};

struct Curve {
  Pieces<double> fine;
  Pieces<float> coarse;

  template <class Real>
  const Pieces<Real> &in() const {
    if constexpr (std::is_same_v<Real, float>) {
      return coarse;
    } else {
      return fine;
    }
  }
};

template <class Real>
struct CurvePoint {
  Real slope;  // -2 dE/du
  Real energy;
};

template <class To, class From>
GALE_INLINE To with_bits_of(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

// The curve whose pieces start at `first`. Any u is safe. Without `links` there is no branch, and
// where the energy is not used it is not loaded.
template <bool links, class Real, class Slopes, class Energies>
GALE_INLINE CurvePoint<Real> read_curve(const Slopes &slopes, const Energies &energies, int first,
                                        Real u) {
  using Bits = std::conditional_t<std::is_same_v<Real, float>, std::uint32_t, std::uint64_t>;
  constexpr int digits = std::numeric_limits<Real>::digits - 1;
  constexpr int bias = std::numeric_limits<Real>::max_exponent - 1;
  constexpr Bits mantissa = (Bits{1} << digits) - 1;
  constexpr Real lowest = Real(1) / Real(std::uint64_t{1} << curve_octaves);
  constexpr Real highest = 1 - Real(0.5) / Real(Bits{1} << digits);

  const Bits bits = with_bits_of<Bits>(std::fmin(std::fmax(u, lowest), highest));
  int index = first + static_cast<int>(bits >> (digits - curve_bits)) -
              ((bias - curve_octaves) << curve_bits);
  Real p = with_bits_of<Real>(((bits << curve_bits) & mantissa) | Bits{bias} << digits) - Real(1.5);
  Real half_width = with_bits_of<Real>(bits & ~mantissa) * Real(0.5 / (1 << curve_bits));
  Piece<Real> piece = slopes[index];
  if constexpr (links) {
    while (piece.is_link()) {
      const bool upper = p >= 0;
      index = first + static_cast<int>(piece.c[0]) + (upper ? 1 : 0);
      p = mad(Real(2), p, upper ? Real(-0.5) : Real(0.5));
      half_width *= Real(0.5);
      piece = slopes[index];
    }
  }

  constexpr int last = Piece<Real>::terms - 1;
  Real slope = piece.c[last];
  Real mean = slope * Real(1.0 / (last + 1));  // from the middle to p
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
  for (int k = last - 1; k >= 0; --k) {
    slope = mad(slope, p, piece.c[k]);
    mean = mad(mean, p, piece.c[k] * Real(1.0 / (k + 1)));
  }
  return {slope, mad(-half_width * p, mean, energies[index])};
}

template <class Real>
CurvePoint<Real> read_curve(const Pieces<Real> &pieces, Real u) {
  return read_curve<true>(pieces.slopes.data(), pieces.energies.data(), 0, u);
}

}  // namespace gale
