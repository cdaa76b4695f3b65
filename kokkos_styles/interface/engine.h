// One pair potential with its neighbor list, for atoms and ghosts that the caller owns.
//
// Every method reports a failure as a std::exception whose text names the cause.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include <optional>
#include "interface/potentials.h"
#include "interface/system.h"

namespace gale {

enum class Precision : std::uint8_t { mixed, all_double };

// How an evaluation treats its numbers.
struct Arithmetic {
  Precision precision = Precision::all_double;
  // In mixed precision, if set: the special pairs, and those that were closer than this at the
  // last rebuild, take double. Many-body potentials have no such path.
  std::optional<double> exact_within{};
  bool trial = false;         // the forces are only to be compared
  double dilation = 1;        // of the distances between pairs, in a trial
  bool exact_bonded = false;  // in mixed precision: the bonded terms take double

  bool mixed() const { return precision == Precision::mixed; }
};

// For a pair style with friction and noise.
struct PairBath {
  std::uint32_t key = 0;  // of this step's random numbers
  double variance = 0;    // of the random force, for a friction of 1
  Streaming streaming{};  // for the velocities of images
};

struct Request {
  Arithmetic arithmetic{};
  bool tally = false;          // energies and the virial
  bool per_atom = false;       // those for each atom as well
  bool virial_only = false;    // as for a barostat: nobody will read the energies
  bool for_regulator = false;  // the virial stays on the device, unless the host asks
  std::array<double, 4> special_lj{1, 1, 1, 1}, special_coulomb{1, 1, 1, 1};
  double clash_force = HUGE_VAL;  // in mixed precision, a force from this size on raises an alarm
  Columns reads = 0;              // of the neighbors, besides positions, orientations and labels
  PairBath bath{};

  // For each sub-style of a resident hybrid, in place of the factors above.
  struct Weights {
    double scale;
    std::array<double, 4> special_lj, special_coulomb;
    bool keeps_energies = false;  // its own, by atom
    PairBath bath{};
  };
  std::vector<Weights> weights{};
};

// Polar and nonpolar solvation are counted apart from the first two.
enum EnergyKind : std::uint8_t { van_der_waals, coulomb, polar, nonpolar, energy_kinds };

struct Totals {
  std::array<double, energy_kinds> energy{};
  std::array<double, 6> virial{};  // xx, yy, zz, xy, xz, yz
  bool beyond_table = false;       // an EAM density passed the end of its table

  Totals operator+(Totals other) const {
    for (int k = 0; k < energy_kinds; ++k) other.energy[k] += energy[k];
    for (int k = 0; k < 6; ++k) other.virial[k] += virial[k];
    other.beyond_table = other.beyond_table || beyond_table;
    return other;
  }
};

// What kernels have met. Of two on a line, the first is the milder.
struct Alarms {
  bool clash = false, overflow = false;                      // of a force in float
  bool bond_clamped = false, bond_broken = false;            // FENE
  bool hydrogen_mistyped = false, hydrogen_missing = false;  // of four-site water
  bool out_of_mesh = false;
  bool inside_table = false;  // a pair is closer than its table's inner cutoff
  bool bond_below_table = false, bond_above_table = false;
  bool colloids_overlap = false;
};

// For the owned atoms. The arrays are the engine's, and last until its next call.
struct Results {
  Totals totals;
  Alarms alarms;
  const Vec3d *force = nullptr;
  const Vec3d *torque = nullptr;  // null if the potential has none
  const double *energy = nullptr;
  const Tensor6 *virial = nullptr;
};

// How the ghosts and their owners tell each other what a many-body potential has found.
struct GhostSource {
  using Messenger = std::function<void(double *rows, int width)>;

  std::vector<int> owners;  // the owner of each ghost, if all are on this rank
  // Otherwise the first fills in the ghosts' rows, and the second adds those to the owners'.
  Messenger exchange, collect;
};

enum class PairQuantity : std::uint8_t { density, embedding_slope, born_radius, energy };

struct ListEntry {
  int atom, special_level;
};

class Engine {
 public:
  virtual ~Engine() = default;

  virtual void set_potential(int types, const PotentialSpec &spec) = 0;

  virtual void build_list(const Atoms &atoms, const Specials &specials, const Box &box,
                          const ListRules &rules, GhostSource ghosts) = 0;
  // For a box that has changed since.
  virtual void set_box(const Box &box) = 0;
  // `as_listed` promises that the atoms are as build_list() has just had them.
  virtual void start(const Atoms &atoms, const Request &request, bool as_listed) = 0;
  virtual Results finish() = 0;

  // A quantity of the last evaluation, for each owned atom in the caller's order. If it was
  // exchanged, the ghosts' values follow.
  virtual std::vector<double> quantity(PairQuantity which) = 0;
  // The neighbors of each owned atom in the present list, in the caller's order.
  virtual std::vector<std::vector<ListEntry>> list() = 0;
};

}  // namespace gale
