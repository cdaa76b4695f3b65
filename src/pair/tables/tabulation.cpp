#include "pair/tables/tabulation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "atom.h"
#include "base/scoped.h"
#include "compute.h"
#include "error.h"
#include "force.h"
#include "modify.h"
#include "pair/tables/atom_sample.h"
#include "stock/data.h"
#include "stock/hybrid_view.h"
#include "stock/names.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

constexpr int most_tabulated_types = 256;

RadialValue dispersion_of(PairProbe &probe, const PairProbe::Couple &couple, double r) {
  const PairProbe::Result result = probe.apart(couple, r);
  return {result.force.x / r, result.dispersion};
}

// The other term is switched off, or it would drown this one at short distances.
RadialValue unit_charges_of(PairProbe &probe, int i, int j, double factor, double r) {
  const PairProbe::Result with = probe.apart({i, j, 1, 0, factor}, r);
  const PairProbe::Result without = probe.apart({i, j, 0, 0, factor}, r);
  return {(with.force.x - without.force.x) / r, with.electrostatics - without.electrostatics};
}

}  // namespace

Tabulation::Tabulation(LAMMPS *lmp, Pair &pair, Charges charges, StockCompute compute,
                       std::function<double(int, int)> init_one)
    : Pointers(lmp),
      pair_(pair),
      charges_(charges),
      compute_(std::move(compute)),
      init_one_(std::move(init_one)) {}

std::string Tabulation::uncovered() const {
  // Such as the occupied wells that pair_style gauss counts.
  if (pair_.nextra > 0 && !modify->get_compute_by_style("^pair$").empty()) {
    return "compute pair needs the stock code for this style's vector";
  }
  int rank = 0;
  if (force->dihedral != nullptr && (utils::strmatch(force->dihedral_style, "^charmm") ||
                                     utils::strmatch(force->dihedral_style, "^hybrid"))) {
    const auto *implicit = static_cast<int *>(pair_.extract("implicit", rank));
    if (implicit != nullptr && *implicit != 0) {
      return "CHARMM's 1-4 terms in an implicit solvent need the stock code";
    }
  }
  return {};
}

// The choice between GALE and stock falls in init_style(), and LAMMPS mixes only after that.
TypePairs Tabulation::mix_coefficients() {
  const Scoped<bool> uncounted(pair_.did_mix, false);  // the log counts the mixed pairs by this
  TypePairs pairs = HybridView::pairs_of(force->pair, &pair_, atom->ntypes);
  for (int i = 1; i <= pairs.types; ++i) {
    for (int j = i; j <= pairs.types; ++j) {
      const bool own = force->pair->setflag[i][j] != 0 ? pairs(i, j) : pairs(i, i) && pairs(j, j);
      pairs.active[pair_index(pairs.types, i, j)] = own ? 1 : 0;
      pairs.active[pair_index(pairs.types, j, i)] = own ? 1 : 0;
      if (own) pair_.cutsq[i][j] = pair_.cutsq[j][i] = std::pow(init_one_(i, j), 2);
    }
  }
  return pairs;
}

std::string Tabulation::prepare() {
  if (pair_.manybody_flag + pair_.ghostneigh + pair_.finitecutflag + pair_.tip4pflag +
          pair_.comm_forward + pair_.comm_reverse + pair_.comm_reverse_off !=
      0) {
    return "it is no function of distance, types and charges alone";
  }
  if (atom->ntypes > most_tabulated_types) {
    return fmt::format("GALE tabulates for up to {} atom types", most_tabulated_types);
  }
  const TypePairs pairs = mix_coefficients();
  std::string fault;
  try {
    renew(pairs);
  } catch (const CannotTabulate &failure) {
    fault = failure.what();
  }
  // A style that reads other data of the atoms may fail on some ranks alone.
  int failed = fault.empty() ? 0 : 1;
  MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MAX, world);
  if (failed != 0) return fault.empty() ? "its tables differ between ranks" : fault;
  check(pairs);
  if (worst_error_ <= tabulation_limit) return {};
  return fmt::format("on these atoms its table is off by {:.1e}, and the limit is {:.0e}",
                     worst_error_, tabulation_limit);
}

const TabulatedSpec &Tabulation::spec(const TypePairs &pairs) {
  try {
    renew(pairs);
  } catch (const CannotTabulate &failure) {
    error->one(FLERR,
               "GALE cannot tabulate pair_style {} with its coefficients at step {}: {}. Use 'gale "
               "device stock' for this run",
               stock_name(HybridView::keyword_of(*force, &pair_)), update->ntimestep,
               failure.what());
  }
  return spec_;
}

void Tabulation::renew(const TypePairs &pairs) {
  PairProbe probe(lmp, pair_, compute_);
  library_.begin();
  const auto uses = [&](const auto &function) {
    std::vector<TabulatedSpec::Use> all(table_size(pairs.types));
    for_each_pair(pairs, [&](int i, int j) {
      all[pair_index(pairs.types, i, j)] = all[pair_index(pairs.types, j, i)] =
          library_.use([&](double r) { return function(i, j, r); }, pair_.cutsq[i][j]);
    });
    return all;
  };
  spec_.dispersion = uses([&](int i, int j, double r) { return dispersion_of(probe, {i, j}, r); });
  spec_.per_charges.clear();
  if (charges_ == Charges::tabulated && atom->q_flag != 0) {
    auto found = uses([&](int i, int j, double r) { return unit_charges_of(probe, i, j, 1, r); });
    const auto acts = [](const TabulatedSpec::Use &use) { return use.cutoff_sq > 0; };
    if (std::any_of(found.begin(), found.end(), acts)) spec_.per_charges = std::move(found);
  }
  spec_.curves = library_.curves();
  if (atom->molecular != Atom::ATOMIC) find_weights(probe, pairs);
}

// zbl ignores special_bonds, and lj/smooth/linear leaves it out of its energy.
void Tabulation::find_weights(PairProbe &probe, const TypePairs &pairs) {
  struct Verdict {
    bool weighs = true, ignores = true;
    void add(double whole, double halved) {
      // The core-shell styles add 1e-12 to the squared distance of a special pair.
      const double margin = tabulation_limit / 10 * std::abs(whole);
      weighs = weighs && !(std::abs(2 * halved - whole) > margin);
      ignores = ignores && !(std::abs(halved - whole) > margin);
    }
  } forces, energies, coulombs;
  for_each_pair(pairs, [&](int i, int j) {
    const int both = pair_index(pairs.types, i, j);
    for (const double u : {0.07, 0.31, 0.59, 0.93}) {
      if (const double r = std::sqrt(u * spec_.dispersion[both].cutoff_sq); r > 0) {
        const RadialValue whole = dispersion_of(probe, {i, j}, r);
        const RadialValue halved = dispersion_of(probe, {i, j, 0, 0.5, 0.25}, r);
        forces.add(whole.force_over_r, halved.force_over_r);
        energies.add(whole.energy, halved.energy);
      }
      if (spec_.per_charges.empty()) continue;
      if (const double r = std::sqrt(u * spec_.per_charges[both].cutoff_sq); r > 0) {
        const RadialValue whole = unit_charges_of(probe, i, j, 1, r);
        const RadialValue halved = unit_charges_of(probe, i, j, 0.5, r);
        coulombs.add(whole.force_over_r, halved.force_over_r);
        coulombs.add(whole.energy, halved.energy);
      }
    }
  });
  if (!(forces.weighs || forces.ignores) || !(energies.weighs || energies.ignores) ||
      !coulombs.weighs) {
    throw CannotTabulate("it is not proportional to the factors of special_bonds");
  }
  spec_.weighs_force = forces.weighs;
  spec_.weighs_energy = energies.weighs;
}

RadialValue Tabulation::value(const TabulatedSpec::Use &use, double rsq) const {
  if (!(rsq < use.cutoff_sq)) return {};
  const CurvePoint<double> at = read_curve(spec_.curves[use.curve]->fine, rsq / use.cutoff_sq);
  return {use.force_scale * at.slope, use.energy_scale * at.energy};
}

// The worst atom's error, over the root mean square of the atoms' summed magnitudes.
void Tabulation::check(const TypePairs &pairs) {
  std::vector<double> no_charges(charges_ == Charges::in_own_term ? atom->nlocal : 0);
  const Scoped<double *> charges(atom->q, no_charges.empty() ? atom->q : no_charges.data());
  PairProbe probe(lmp, pair_, compute_);
  const Vec3d *x = rows(atom->x);
  std::array<double, 3> sums{};   // the squared sizes of force and energy, and the atoms
  std::array<double, 2> worst{};  // force and energy
  for (const auto &[i, partners] : sample_atoms(lmp, pair_, pairs)) {
    PairProbe::Result off = probe.among(i, partners);
    double force_size = 0;
    double energy_size = 0;
    for (const int j : partners) {
      const Vec3d d = x[i] - x[j];
      const double rsq = dot(d, d);
      const auto take = [&](const TabulatedSpec::Use &use, double factor, double &energy) {
        const RadialValue own = factor != 0 ? value(use, rsq) : RadialValue{};
        off.force = off.force - d * (factor * own.force_over_r);
        energy -= factor * own.energy;
        // An energy may vanish by its shift, and a force in a well.
        const double size =
            std::abs(factor) * (std::abs(own.force_over_r) * rsq + std::abs(own.energy));
        energy_size += size;
        force_size += rsq > 0 ? size / std::sqrt(rsq) : 0;
      };
      const int both = pair_index(pairs.types, atom->type[i], atom->type[j]);
      take(spec_.dispersion[both], 1, off.dispersion);
      if (!spec_.per_charges.empty()) {
        take(spec_.per_charges[both], atom->q[i] * atom->q[j], off.electrostatics);
      }
    }
    const std::array errors{std::sqrt(dot(off.force, off.force)),
                            std::abs(off.dispersion) + std::abs(off.electrostatics)};
    for (int k = 0; k < 2; ++k)
      worst[k] = std::isnan(errors[k]) ? HUGE_VAL : std::max(worst[k], errors[k]);
    sums = {sums[0] + force_size * force_size, sums[1] + energy_size * energy_size, sums[2] + 1};
  }
  MPI_Allreduce(MPI_IN_PLACE, sums.data(), sums.size(), MPI_DOUBLE, MPI_SUM, world);
  MPI_Allreduce(MPI_IN_PLACE, worst.data(), worst.size(), MPI_DOUBLE, MPI_MAX, world);
  checked_atoms_ = sums[2];
  worst_error_ = 0;
  for (int k = 0; k < 2; ++k) {
    const double relative = worst[k] > 0 ? worst[k] / std::sqrt(sums[k] / sums[2]) : 0;
    worst_error_ = std::isnan(relative) ? HUGE_VAL : std::max(worst_error_, relative);
  }
}

std::string Tabulation::remark() const {
  return fmt::format("tabulated: {} curve{}, within {:.0e} of stock on {} atoms",
                     spec_.curves.size(), spec_.curves.size() == 1 ? "" : "s",
                     std::max(worst_error_, 1e-16), checked_atoms_);
}

}  // namespace gale
