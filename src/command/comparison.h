// One style's results, atom by atom, and how far two sets of them lie apart.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kspace.h"
#include "lammps.h"
#include "pair.h"
#include "precision/net_loads.h"

namespace gale {

enum Quantity : std::uint8_t { forces, torques, energies, virials, quantities };
constexpr std::array<const char *, quantities> quantity_names{"force", "torque", "energy",
                                                              "virial"};

// For each quantity, the components of each owned atom in turn.
using Sample = std::array<std::vector<double>, quantities>;

// Evaluates the style on the host's atoms, with all distances multiplied by `dilation`. Collective.
Sample take_sample(LAMMPS_NS::LAMMPS *lmp, LAMMPS_NS::Pair &pair, double dilation);

// Likewise a k-space style, undilated.
Sample take_sample(LAMMPS_NS::LAMMPS *lmp, LAMMPS_NS::KSpace &kspace);

// Each side is sampled at two slightly different dilations. A pair within rounding of its cutoff
// may fall on either side, but not in both.
using Samples = std::array<Sample, 2>;

// Forces and torques are judged by the `loads` of the whole force field, and the others by their
// own typical size. The host's forces are lost. Collective.
Deviation compare(LAMMPS_NS::LAMMPS *lmp, Quantity quantity, const Samples &tested,
                  const Samples &reference, const NetLoads &loads);

// Where terms cancel, double has errors of its own. These are the least loads to judge by: a
// `share` of the sample's terms, and those of which it changes by `limit` with the last bits of x.
NetLoads floor_by_terms(LAMMPS_NS::LAMMPS *lmp, const Sample &sample, double share);
NetLoads floor_by_rounding(LAMMPS_NS::LAMMPS *lmp, const Sample &sample, const Sample &nudged,
                           double limit);

}  // namespace gale
