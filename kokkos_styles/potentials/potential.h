// What a potential is given, and what it has to do.
#pragma once

#include <deque>
#include <memory>
#include <tuple>
#include <vector>

#include "core/reduction.h"
#include "domains/guests.h"
#include "interface/bonded.h"
#include "interface/engine.h"
#include "neighbors/all_pairs.h"
#include "neighbors/neighbor_list.h"
#include "potentials/epilogue.h"

namespace gale {

constexpr int tally_size = energy_kinds + 6;  // the energies, then the virial

// The atoms with their neighbors, and the state of one evaluation.
struct Workspace {
  explicit Workspace(Link &peers = no_link()) : peers(peers), guests(atoms, peers) {}

  void sort_sites(const Ghosts &ghosts, const Box &box, const ListRules &rules,
                  const Bounds &bounds) {
    double cutoff = rules.longest_cutoff();
    if (cutoff == 0) {
      // With no pair in range the cells may have any size, but one must not hold all the atoms.
      const Vec3d extent = bounds.hi - bounds.lo;
      const double spacing = std::max({extent.x, extent.y, extent.z}) / std::cbrt(atoms.total + 1);
      cutoff = spacing > 0 ? std::min(spacing, 1.0) : 1;
    }
    sites.sort(atoms, ghosts, box, bounds, cutoff);
  }

  void begin(const Request &wanted) {
    request = wanted;
    const Arithmetic &arithmetic = request.arithmetic;
    if (!arithmetic.trial && arithmetic.mixed()) runtime::count(&Usage::mixed_evaluations);
    force_passes = overwriting_pass = 0;
    bonded_tallies = {};
    virials.clear();
    energies.clear();
    atoms.f.resize(atoms.owned);
    atoms.energy.resize(request.per_atom ? atoms.owned : 0);
    atoms.virial.resize(request.per_atom ? atoms.owned : 0);
  }

  Reduction<tally_size> &tally_of_this_pass() {
    while (static_cast<int>(tallies.size()) <= force_passes) tallies.emplace_back();
    return with_virial(with_energies(tallies[force_passes], 0, energy_kinds), energy_kinds);
  }

  // For sums with a virial, of which `count` from `first` on are energies.
  template <int N>
  Reduction<N> &with_energies(Reduction<N> &sums, int first, int count) {
    if (request.for_regulator) energies.push_back({&sums, first, count});
    return sums;
  }

  // For sums that are about to be taken, of which six from `first` on belong to the virial.
  template <int N>
  Reduction<N> &with_virial(Reduction<N> &sums, int first) {
    sums.keep_on_device(request.for_regulator);
    if (request.for_regulator) virials.push_back({&sums, first});
    return sums;
  }

  // Waits for the device.
  Alarms take_alarms() const {
    runtime::wait();
    return {clash.take(),
            overflow.take(),
            bond_clamped.take(),
            bond_broken.take(),
            hydrogen_mistyped.take(),
            hydrogen_missing.take(),
            out_of_mesh.take(),
            inside_table.take(),
            bond_below_table.take(),
            bond_above_table.take(),
            colloids_overlap.take()};
  }

  Link &peers;
  Particles atoms;
  Guests guests;
  SiteTable sites;
  NeighborList list;
  AllPairs all_pairs;

  Buffer<int> ghost_owners{"ghosts' owners"};
  GhostSource::Messenger exchange, collect;
  Pinned<double> exchanged{"ghosts' values"};

  // Of the potential that is being evaluated.
  ListedNeighbors neighbors;
  Span<int> beyond_table;
  bool with_own_energies = true;  // false for a second share of its pairs

  Request request;
  Verdict verdict;              // that would make this evaluation needless
  Epilogue epilogue{};          // on offer to a sweep that finds all of the forces, which takes it
  bool suits_epilogue = false;  // whether the sweep is such a one, but perhaps for its tallies
  Box box{};
  Triangular evaluated_in{};                           // the box of a resident system's last forces
  bool moved = false;                                  // whether the atoms have taken a step since
  Buffer<Vec3d> held{"positions of the last forces"};  // empty unless HoldImages has kept them
  Buffer<double> far_sums{"sums over far pairs"};
  Buffer<std::uint32_t> bonds{"atoms' bonds"};
  Buffer<double> bond_notes{"notes on bonds"};
  // All zeros between evaluations.
  Buffer<double> pushed_forces{"sums of pushes"}, pushed_tallies{"sums of pushes"};
  std::deque<Reduction<tally_size>> tallies;                // one for each pass that gives forces
  std::vector<std::pair<const ShareStore *, int>> virials;  // for a regulator
  std::vector<std::tuple<const ShareStore *, int, int>> energies;  // likewise, but for k-space
  const ShareStore *sums_of_action = nullptr;                      // likewise
  Buffer<double> fed_sums{"sums"};                                 // as AtomView has them
  int force_passes = 0;
  int overwriting_pass = 0;  // the later ones add to its results
  std::array<const BondedTally *, tally_classes> bonded_tallies{};  // by atom
  Flag clash, overflow, bond_clamped, bond_broken, bond_below_table, bond_above_table;
  Flag hydrogen_mistyped, hydrogen_missing, out_of_mesh, inside_table, colloids_overlap;
};

struct TrialWork;

class Potential {
 public:
  virtual ~Potential() = default;
  virtual void set(int types, const PotentialSpec &spec) = 0;
  // Queues the kernels that give the results.
  virtual void evaluate(Workspace &work) = 0;
  // No pair that is farther apart adds anything. With 0, its list is not pruned.
  virtual double reach() const { return 0; }
  virtual bool reads_box() const { return false; }
  virtual bool has_torque() const { return false; }
  // Whether its results are sums over pairs, which may be taken in shares.
  virtual bool is_pairwise() const { return true; }
  // Whether it can add to the results of another potential. Torques are always overwritten.
  virtual bool accumulates() const { return !has_torque(); }
  virtual const Buffer<double> *quantity(PairQuantity /*which*/) const { return nullptr; }
  // In double, for a potential whose Monte Carlo trials are local (potentials/trial_sweep.h).
  virtual void try_edits(const TrialWork & /*work*/) {
    throw std::logic_error("this potential has no local trials");
  }
};

std::unique_ptr<Potential> make_potential(const CentralSpec &, Precision precision);
std::unique_ptr<Potential> make_potential(const Tip4pSpec &, Precision precision);
std::unique_ptr<Potential> make_potential(const GayBerneSpec &, Precision precision);
std::unique_ptr<Potential> make_potential(const ReSquaredSpec &, Precision precision);
std::unique_ptr<Potential> make_potential(const TabulatedSpec &, Precision precision);
std::unique_ptr<Potential> make_potential(const TableSpec &, Precision precision);
std::unique_ptr<Potential> make_potential(const EamSpec &, Precision precision);
std::unique_ptr<Potential> make_potential(const BornSpec &, Precision precision);
std::unique_ptr<Potential> make_potential(const SoftCoreSpec &, Precision precision);
std::unique_ptr<Potential> make_potential(const PolarizableSpec &, Precision precision);
std::unique_ptr<Potential> make_potential(const TersoffSpec &, Precision precision);
std::unique_ptr<Potential> make_potential(const BendingSpec &, Precision precision);
std::unique_ptr<Potential> make_potential(const AdpSpec &, Precision precision);
std::unique_ptr<Potential> make_potential(const MeamSpec &, Precision precision);
std::unique_ptr<Potential> make_potential(const DipoleSpec &, Precision precision);
std::unique_ptr<Potential> make_potential(const DpdSpec &, Precision precision);
std::unique_ptr<Potential> make_potential(const ColloidSpec &, Precision precision);

std::unique_ptr<Potential> make_any_potential(const PotentialSpec &any, Precision precision);

template <template <class> class Kind>
std::unique_ptr<Potential> in_precision(Precision precision) {
  if (precision == Precision::mixed) return std::make_unique<Kind<float>>();
  return std::make_unique<Kind<double>>();
}

// Uploads what `convert` makes of each element, in pieces: a table for 4,096 types takes 500 MB.
template <class Out, class In, class Convert>
void upload_as(Buffer<Out> &buffer, const std::vector<In> &source, const Convert &convert) {
  constexpr std::size_t piece = 1 << 16;
  buffer.resize(source.size());
  std::vector<Out> converted;
  for (std::size_t first = 0; first < source.size(); first += piece) {
    converted.clear();
    for (std::size_t k = first; k < smaller(first + piece, source.size()); ++k) {
      converted.push_back(convert(source[k]));
    }
    runtime::upload(buffer.data() + first, converted.data(), converted.size() * sizeof(Out));
  }
}

// A struct of coefficients that holds nothing but numbers, in a kernel's precision.
template <class Real, template <class> class Coefficients>
void upload_rounded(Buffer<Coefficients<Real>> &buffer,
                    const std::vector<Coefficients<double>> &source) {
  upload_as(buffer, source, [](const Coefficients<double> &exact) {
    const auto numbers = same_bits<std::array<double, sizeof exact / sizeof(double)>>(exact);
    std::array<Real, sizeof(Coefficients<Real>) / sizeof(Real)> rounded{};
    std::copy_n(numbers.begin(), smaller(numbers.size(), rounded.size()), rounded.begin());
    return same_bits<Coefficients<Real>>(rounded);
  });
}

}  // namespace gale
