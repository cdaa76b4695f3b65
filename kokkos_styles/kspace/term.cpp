#include "kspace/term.h"

namespace gale {
namespace {

// Between a slab and its images: Yeh and Berkowitz, J. Chem. Phys. 111, 3155 (1999), and for a net
// charge Ballenegger, Arnold and Cerda, J. Chem. Phys. 131, 094107 (2009).
struct Slab {
  double strength = 0;  // 2 pi over the volume, with the prefactor
  double net = 0, dipole = 0, spread = 0, height = 0;

  double energy() const {
    return strength * (dipole * dipole - net * (spread + net * height * height / 12));
  }
  GALE_INLINE double field(double z) const { return -2 * strength * (dipole - net * z); }
  GALE_INLINE double energy_per_charge(double z) const {
    return strength * (z * dipole - (spread + net * z * z) / 2 - net * height * height / 12);
  }
};

// Waits for the device.
Slab correct_for_slab(const Charges &charges, double net, Reduction<2> &moments) {
  reduce(
      "gale::slab_moments", charges.count, moments, KOKKOS_LAMBDA(int i, Sums<double, 2> &share) {
        share[0] = charges.q[i] * charges.x[i].z;
        share[1] = charges.q[i] * charges.x[i].z * charges.x[i].z;
      });
  std::array<double, 2> sums = moments.read();
  charges.peers->join(sums);
  const Slab slab{2 * M_PI * charges.prefactor / charges.cell.volume, net, sums[0], sums[1],
                  1 / charges.cell.to_fraction.zz};
  launch(
      "gale::slab_forces", charges.count,
      KOKKOS_LAMBDA(int i) { charges.force[i].z += charges.q[i] * slab.field(charges.x[i].z); });
  return slab;
}

struct DropFaintCharges {
  Span<const double> from;
  Span<double> to;
  double faint;
  GALE_INLINE void operator()(int i) const { to[i] = std::abs(from[i]) > faint ? from[i] : 0; }
};

struct AddForces {
  Span<const Vec3d> from;
  Span<Vec3d> to;
  GALE_INLINE void operator()(int i) const { to[i] += from[i]; }
};

// A charge's energy with its own cloud, with the background that cancels a net charge, and with the
// images of a slab.
struct AddOwnEnergies {
  Charges charges;
  double self, dipole_self, background;
  Slab slab;

  GALE_INLINE void operator()(int i) const {
    if (charges.polar) {
      const Vec3d moment = charges.dipoles[i].moment;
      charges.tallies[i].value[energy_slot] += dipole_self * dot(moment, moment);
      return;
    }
    const double q = charges.q[i];
    charges.tallies[i].value[energy_slot] +=
        q * (self * q + background + slab.energy_per_charge(charges.x[i].z));
  }
};

}  // namespace

void KSpaceTerm::set(const TermSpec &any, const Workspace & /*work*/) {
  const auto &spec = std::get<KSpaceSpec>(any);
  if (spec.method.index() != spec_.method.index()) solvers_ = {};
  spec_ = spec;
}

Solver &KSpaceTerm::solver_in(Precision precision, Link &peers) {
  std::unique_ptr<Solver> &solver = solvers_[static_cast<int>(precision)];
  if (!solver) {
    solver =
        std::visit([&](const auto &kind) { return make_solver(kind, precision); }, spec_.method);
  }
  solver->prepare(spec_, peers);
  return *solver;
}

void KSpaceTerm::note_positions(Workspace & /*work*/) {
  marked_ = !spec_.water && spec_.faint_charge == 0;
  if (marked_) runtime::mark();
}

void KSpaceTerm::add_forces(Workspace &work, const Box &box) {
  Particles &atoms = work.atoms;
  tallies_.zeroed(work.request.per_atom ? atoms.owned : 0);
  work.bonded_tallies[kspace_tally] = tallies_.data();
  own_energy_ = slab_energy_ = 0;
  summed_ = false;
  const bool polar = spec_.squared_dipoles > 0;
  if (!polar && (spec_.squared_charges == 0 || spec_.absolute_charges == 0)) return;

  if (spec_.water) sites_.locate(*spec_.water, work, box);
  on_sites_.zeroed(spec_.water ? atoms.owned : 0);
  strong_.resize(spec_.faint_charge > 0 ? atoms.owned : 0);
  launch("gale::drop_faint_charges", static_cast<int>(strong_.size()),
         DropFaintCharges{atoms.charge.view(), strong_.span(), spec_.faint_charge});
  Charges charges{atoms.owned,
                  spec_.water ? sites_.positions() : atoms.x.view(),
                  spec_.faint_charge > 0 ? strong_.view() : atoms.charge.view(),
                  Cell(box, spec_.stretch),
                  0.25 / (spec_.splitting * spec_.splitting),
                  spec_.prefactor,
                  spec_.slab != KSpaceSpec::Slab::no_z_force,
                  spec_.water ? on_sites_.span() : atoms.f.span(),
                  tallies_.span(),
                  work.out_of_mesh.span(),
                  &work.peers,
                  &work.guests.territory(),
                  std::exchange(marked_, false)};
  charges.polar = polar;
  charges.tallies_wanted = work.request.per_atom;
  charges.dipoles = atoms.dipole.view();
  charges.torque = atoms.torque.span();
  summed_ = work.request.tally;
  Solver &solver = solver_in(work.request.arithmetic.precision, work.peers);
  shared_ = solver.shares_modes();
  solver.solve(spec_, charges, summed_ ? &work.with_virial(sums_, 0) : nullptr);
  const Slab slab = spec_.slab == KSpaceSpec::Slab::corrected
                        ? correct_for_slab(charges, spec_.net_charge, moments_)
                        : Slab{};
  if (spec_.water) {
    sites_.share(work, on_sites_);
    if (work.request.per_atom) sites_.share(work, tallies_);
    // Sharing makes room for the partners, which may move the tallies.
    charges.tallies = tallies_.span();
    work.bonded_tallies[kspace_tally] = tallies_.data();
    launch("gale::add_forces", atoms.owned, AddForces{on_sites_.view(), atoms.f.span()});
  }

  const double self = -spec_.prefactor * spec_.splitting * M_2_SQRTPI / 2;
  const double background =
      -spec_.prefactor * 2 * M_PI * charges.width_sq * spec_.net_charge / charges.cell.volume;
  const double dipole_self = self * 2 * spec_.splitting * spec_.splitting / 3;
  own_energy_ = self * spec_.squared_charges + dipole_self * spec_.squared_dipoles +
                background * spec_.net_charge;
  slab_energy_ = slab.energy();
  launch("gale::add_own_energies", work.request.per_atom ? atoms.owned : 0,
         AddOwnEnergies{charges, self, dipole_self, background, slab});
}

std::vector<Totals> KSpaceTerm::totals(const Workspace &work) const {
  if (!summed_) return {Totals{}};
  auto sums = sums_.read();
  if (shared_) work.peers.join(sums);
  Totals totals;
  totals.energy[coulomb] = own_energy_ + sums[energy_slot] + slab_energy_;
  std::copy_n(sums.begin(), 6, totals.virial.begin());
  return {totals};
}

}  // namespace gale
