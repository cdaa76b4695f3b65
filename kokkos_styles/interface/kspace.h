// The reciprocal part of an Ewald sum.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "interface/bonded.h"
#include "interface/engine.h"
#include "interface/four_site_water.h"

namespace gale {

// On a mesh (PPPM).
struct MeshSpec {
  static constexpr int max_order = 7;

  Vec3<int> points;
  int order;
  bool analytic;      // whether the field comes from the splines' slopes, and not from i k
  Vec3<int> aliases;  // on either side, in the influence function
  // A stencil that leaves these points raises an alarm: its atom has flown out of the box.
  Vec3<int> lowest, highest;
};

// Wave by wave. Of each wave and its opposite, one is listed.
struct WaveSpec {
  std::shared_ptr<const std::vector<Vec3<int>>> waves;
};

struct KSpaceSpec {
  enum class Slab : std::uint8_t { none, corrected, no_z_force };

  std::variant<MeshSpec, WaveSpec> method;
  double splitting = 0;  // g_ewald
  double prefactor = 0;  // the unit conversion, with any scale
  double net_charge = 0, squared_charges = 0;
  double squared_dipoles = 0;   // if not 0, the waves are those of the dipoles, and not of charges
  double absolute_charges = 0;  // the sum of magnitudes, which no point of a mesh can exceed
  double faint_charge = 0;      // charges up to this size count in those sums alone
  std::int64_t atoms = 0;       // on all engines
  Slab slab = Slab::none;
  double stretch = 1;  // of the box along z, which leaves a gap between a slab and its images
  std::optional<FourSiteWater> water;
};

struct KSpaceResults {
  Totals totals;
  Alarms alarms;
  const Vec3d *force = nullptr, *torque = nullptr;  // the engine's, until its next call
  std::vector<BondedTally> tallies;
};

// For atoms that the caller owns, all of them.
class KSpaceEngine {
 public:
  virtual ~KSpaceEngine() = default;
  virtual KSpaceResults evaluate(const KSpaceSpec &spec, const Atoms &atoms, const Box &box,
                                 const Request &request) = 0;
};

}  // namespace gale
