// What can be current on the host, on the device, or on both.
#pragma once

#include "interface/columns.h"

namespace gale {

// The columns, and the bits below.
using Fields = Columns;

namespace field {

// Each rank has the atoms that were in its subdomain at the last rebuild, as in stock. All per-atom
// data comes with this, and so do ghosts of that time, since stock code may talk to other ranks.
constexpr Fields ranks = 1U << 23;
// With the atom map and the lists of bonded terms. As in stock, ghosts stay where they were for the
// last forces.
constexpr Fields ghosts = 1U << 24;
constexpr Fields pair_lists = 1U << 25;
constexpr Fields fix_data = 1U << 26;  // per-atom arrays of the /gale fixes
constexpr Fields coefficients = 1U << 27;
constexpr Fields topology = 1U << 28;
// Whoever asks may call any compute in any way, so the /gale styles run their stock code meanwhile.
constexpr Fields stock_code = 1U << 29;
// Whoever asks may take x to box fractions or a bias from v, and back, which changes their last
// bits.
constexpr Fields rounding = 1U << 30;
static_assert(column::count <= 23);

constexpr Fields everything = (1U << 31) - 1;
constexpr Fields tallies = column::energy | column::virial;
constexpr Fields unwrapped = column::x | column::image;
constexpr Fields forces = column::f | column::torque;
constexpr Fields search = column::direction | column::last_force | column::start;
// What the device can change. The other columns are always current on the host.
constexpr Fields motion = unwrapped | forces | search | column::v | column::orientation |
                          column::angmom | column::omega | column::dipole;
constexpr Fields labels = all_columns & ~(motion | tallies);

}  // namespace field

}  // namespace gale
