// bond_style, angle_style and dihedral_style table. The inherited code reads the files and makes
// its tables, whose intervals the device gets as polynomials.

#ifdef GALE_HAS_MOLECULE

#include <algorithm>
#include <array>

#include "angle_table.h"
#include "base/catalog.h"
#include "bond_table.h"
#include "bonded/bonded_gale.h"
#include "dihedral_table.h"
#include "memory.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

using Cubic = std::array<double, 4>;

// Between two points with the values y and the second derivatives y2.
Cubic spline_between(const double *y, const double *y2, int i, int next, double width_sq_over_6) {
  const double left = y2[i] * width_sq_over_6;
  const double right = y2[next] * width_sq_over_6;
  return {y[i], y[next] - y[i] - 2 * left - right, 3 * left, right - left};
}

template <class Stock>
class TableGale : public BondedGale<Stock> {
 public:
  using BondedGale<Stock>::BondedGale;

  // Each call makes a new table. Stock's spline reads one point beyond it for the last interval,
  // which a bond reaches just before its error, and an angle at 180 degrees.
  void coeff(int narg, char **arg) override {
    Stock::coeff(narg, arg);
    if (periodic) return;
    auto &table = this->tables[this->ntables - 1];
    continue_spline(table.e, table.e2, table.delta);
    continue_spline(table.f, table.f2, table.delta);
  }

  Forms forms_of(int type) const override {
    const auto &table = this->tables[this->tabindex[type]];
    const auto length = static_cast<double>(this->tablength);
    BondedForm form{BondedForm::table, this->tabindex[type] * length, length, 0, table.invdelta};
    if constexpr (std::is_same_v<Stock, BondTable>) form.c = table.lo;
    return {form};
  }

  std::vector<BondedPiece<double>> pieces() const override {
    std::vector<BondedPiece<double>> all;
    for (int k = 0; k < this->ntables; ++k) {
      for (int i = 0; i < this->tablength; ++i) all.push_back(piece_of(this->tables[k], i));
    }
    return all;
  }

 private:
  static constexpr bool periodic = std::is_same_v<Stock, DihedralTable>;
  // Stock's number for it, which its headers do not all have.
  static constexpr int spline_style = std::is_same_v<Stock, BondTable> ? 2 : 1;

  void continue_spline(double *&y, double *&y2, double width) {
    const int n = this->tablength;
    this->memory->grow(y, n + 1, "table:y");
    this->memory->grow(y2, n + 1, "table:y2");
    y[n] = 2 * y[n - 1] - y[n - 2] + width * width * y2[n - 1];
    y2[n] = 2 * y2[n - 1] - y2[n - 2];
  }

  BondedPiece<double> piece_of(const typename Stock::Table &table, int i) const {
    Cubic energy{table.e[i], table.de[i]};
    Cubic push{table.f[i], table.df[i]};
    if (this->tabstyle == spline_style) {
      const int next = periodic ? (i + 1) % this->tablength : i + 1;
      energy = spline_between(table.e, table.e2, i, next, table.deltasq6);
      if (has_forces(table)) {
        push = spline_between(table.f, table.f2, i, next, table.deltasq6);
      } else {
        for (int k = 1; k < 4; ++k) push[k - 1] = -k * energy[k] * table.invdelta;
        push[3] = 0;
      }
    }
    return {{energy[0], energy[1], energy[2], energy[3]}, {-push[0], -push[1], -push[2], -push[3]}};
  }

  static bool has_forces([[maybe_unused]] const typename Stock::Table &table) {
    if constexpr (periodic) return table.f_unspecified == 0;
    return true;
  }
};

const Offer offer_tables([](Catalog &catalog) {
  catalog.add<Bond, TableGale<BondTable>>("bond", "table/gale");
  catalog.add<Angle, TableGale<AngleTable>>("angle", "table/gale");
  catalog.add<Dihedral, TableGale<DihedralTable>>("dihedral", "table/gale");
});

}  // namespace
}  // namespace gale

#endif
