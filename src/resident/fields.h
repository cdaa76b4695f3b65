// What can be current on the host, on the device, or on both.
#pragma once

#include <cstdint>

#include "interface/columns.h"

namespace gale {

namespace column {

constexpr Columns tallies = energy | virial;
constexpr Columns unwrapped = x | image;
constexpr Columns forces = f | torque;
constexpr Columns search = direction | last_force | start;
// What the device can change. The other columns are always current on the host.
constexpr Columns motion = unwrapped | forces | search | v | orientation | angmom | omega | dipole;
constexpr Columns labels = all_columns & ~(motion | tallies);

}  // namespace column

// A set of columns, and of the other things below that code on the host may need.
class Fields {
 public:
  constexpr Fields(Columns columns = 0) : columns_(columns) {}
  static constexpr Fields other(int index) { return {0, 1U << index}; }

  constexpr Columns columns() const { return columns_; }
  constexpr bool empty() const { return columns_ == 0 && others_ == 0; }
  constexpr Fields among(Fields some) const {
    return {columns_ & some.columns_, others_ & some.others_};
  }
  constexpr bool has_any(Fields some) const { return !among(some).empty(); }

  constexpr Fields &operator|=(Fields more) { return *this = *this | more; }
  constexpr Fields &operator-=(Fields some) { return *this = *this - some; }
  friend constexpr Fields operator|(Fields a, Fields b) {
    return {a.columns_ | b.columns_, a.others_ | b.others_};
  }
  friend constexpr Fields operator-(Fields a, Fields b) {
    return {a.columns_ & ~b.columns_, a.others_ & ~b.others_};
  }

 private:
  constexpr Fields(Columns columns, std::uint32_t others) : columns_(columns), others_(others) {}

  Columns columns_;
  std::uint32_t others_ = 0;
};

namespace field {

// Each rank has the atoms that were in its subdomain at the last rebuild, as in stock. All per-atom
// data comes with this, and so do ghosts of that time, since stock code may talk to other ranks.
constexpr Fields ranks = Fields::other(0);
// With the atom map and the lists of bonded terms. As in stock, ghosts stay where they were for the
// last forces.
constexpr Fields ghosts = Fields::other(1);
constexpr Fields pair_lists = Fields::other(2);
constexpr Fields fix_data = Fields::other(3);  // per-atom arrays of the /gale fixes
constexpr Fields coefficients = Fields::other(4);
constexpr Fields topology = Fields::other(5);
// More than plain numbers: computes, the outputs of fixes, the energies, or the labels of atoms.
constexpr Fields results = Fields::other(6);
// Whoever asks may call any compute in any way, so the /gale styles run their stock code meanwhile.
constexpr Fields stock_code = Fields::other(7);
// Whoever asks may take x to box fractions or a bias from v, and back, which changes their last
// bits.
constexpr Fields rounding = Fields::other(8);
// The values of a per-atom /gale compute or fix, or of a dump's variables, which the device finds
// and hands over when they are asked for.
constexpr Fields computed = Fields::other(9);

constexpr Fields lists = ghosts | pair_lists;
constexpr Fields everything = all_columns | ranks | lists | fix_data | coefficients | topology |
                              results | stock_code | rounding;

}  // namespace field

}  // namespace gale
