// Tabulates a stock pair style, and checks the tables against it on the user's atoms.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "pair/tables/curve_library.h"
#include "pair/tables/pair_probe.h"
#include "stock/type_pairs.h"

namespace gale {

// How far the tables may be from the stock code, in double precision.
constexpr double tabulation_limit = 1e-7;

// What a style does with charges: nothing, one of GALE's Coulomb terms, or another function of
// distance times their product.
enum class Charges : std::uint8_t { unread, in_own_term, tabulated };

class Tabulation : protected LAMMPS_NS::Pointers {
 public:
  // `compute` and `init_one` are the stock class's.
  Tabulation(LAMMPS_NS::LAMMPS *lmp, LAMMPS_NS::Pair &pair, Charges charges, StockCompute compute,
             std::function<double(int, int)> init_one);

  // These are as in GalePair.
  std::string uncovered() const;
  std::string prepare();
  std::string remark() const;
  // For the present coefficients, without GALE's own Coulomb term.
  const TabulatedSpec &spec(const TypePairs &pairs);

 private:
  TypePairs mix_coefficients();
  void renew(const TypePairs &pairs);
  void find_weights(PairProbe &probe, const TypePairs &pairs);
  RadialValue value(const TabulatedSpec::Use &use, double rsq) const;
  void check(const TypePairs &pairs);

  LAMMPS_NS::Pair &pair_;
  Charges charges_;
  StockCompute compute_;
  std::function<double(int, int)> init_one_;
  CurveLibrary library_;
  TabulatedSpec spec_;
  double checked_atoms_ = 0, worst_error_ = 0;
};

}  // namespace gale
