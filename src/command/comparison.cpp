#include "command/comparison.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "atom.h"
#include "comm.h"
#include "force.h"
#include "interface/math.h"
#include "stock/data.h"
#include "stock/reneighbor.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

constexpr std::array<int, quantities> widths{3, 3, 1, 6};

// Stock leaves part of each result on the ghosts. Forces are what LAMMPS can send home, so every
// quantity travels in their place, three components at a time.
std::vector<double> with_ghost_shares(LAMMPS *lmp, const std::vector<double> &values, int width) {
  const Atom &atom = *lmp->atom;
  const int all = atom.nlocal + atom.nghost;
  const int given = static_cast<int>(values.size()) / width;
  std::vector<double> result(static_cast<std::size_t>(atom.nlocal) * width);
  for (int first = 0; first < width; first += 3) {
    const int count = std::min(3, width - first);
    std::fill_n(rows(atom.f), all, Vec3d{});
    for (int i = 0; i < given; ++i) std::copy_n(&values[i * width + first], count, atom.f[i]);
    lmp->comm->reverse_comm();
    for (int i = 0; i < atom.nlocal; ++i) std::copy_n(atom.f[i], count, &result[i * width + first]);
  }
  return result;
}

double root_mean_square(LAMMPS *lmp, const std::vector<double> &values) {
  double mine = std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
  double all = 0;
  MPI_Allreduce(&mine, &all, 1, MPI_DOUBLE, MPI_SUM, lmp->world);
  return std::sqrt(all / static_cast<double>(std::max<bigint>(lmp->atom->natoms, 1)));
}

// For each atom, the error at the first dilation unless that at the second is far smaller. So the
// errors that two atoms share mostly cancel in their sum, as they do in a run.
std::vector<double> errors_of(Quantity quantity, const Samples &tested, const Samples &reference) {
  const std::size_t width = widths[quantity];
  std::vector<double> errors(reference[0][quantity].size());
  for (std::size_t first = 0; first < errors.size(); first += width) {
    const auto error = [&](int which, std::size_t k) {
      return tested[which][quantity][k] - reference[which][quantity][k];
    };
    std::array<double, 2> squares{};
    for (std::size_t k = first; k < first + width; ++k) {
      for (const int which : {0, 1}) squares[which] += error(which, k) * error(which, k);
    }
    const int which = squares[0] > 1e3 * squares[1] ? 1 : 0;
    for (std::size_t k = first; k < first + width; ++k) errors[k] = error(which, k);
  }
  return errors;
}

NetLoads net_errors(LAMMPS *lmp, const Samples &tested, const Samples &reference) {
  const Atom &atom = *lmp->atom;
  for (const auto &[quantity, array] : {std::pair{forces, atom.f}, {torques, atom.torque}}) {
    if (array == nullptr || atom.nlocal == 0) continue;
    const std::vector<double> errors = errors_of(quantity, tested, reference);
    std::copy(errors.begin(), errors.end(), array[0]);
  }
  return Movers(lmp).on_host();
}

// `with_ghosts` tells whether the style leaves results on them.
template <class Style>
Sample evaluate(LAMMPS *lmp, Style &style, bool with_ghosts) {
  const Atom &atom = *lmp->atom;
  const int all = atom.nlocal + atom.nghost;
  std::fill_n(rows(atom.f), all, Vec3d{});
  if (atom.torque_flag != 0) std::fill_n(rows(atom.torque), all, Vec3d{});
  style.compute(ENERGY_GLOBAL | ENERGY_ATOM, VIRIAL_PAIR | VIRIAL_ATOM);

  const std::size_t filled = with_ghosts ? all : atom.nlocal;
  Sample sample;
  if (filled > 0) {
    sample[forces].assign(atom.f[0], atom.f[0] + 3 * filled);
    if (atom.torque_flag != 0) sample[torques].assign(atom.torque[0], atom.torque[0] + 3 * filled);
    sample[energies].assign(style.eatom, style.eatom + filled);
    sample[virials].assign(style.vatom[0], style.vatom[0] + 6 * filled);
  }
  for (int q = 0; q < quantities; ++q) sample[q] = with_ghost_shares(lmp, sample[q], widths[q]);
  return sample;
}

}  // namespace

Sample take_sample(LAMMPS *lmp, Pair &pair, double dilation) {
  Vec3d *x = rows(lmp->atom->x);
  const std::vector<Vec3d> kept(x, x + lmp->atom->nlocal + lmp->atom->nghost);
  std::for_each_n(x, kept.size(), [&](Vec3d &at) { at = at * dilation; });
  // Four-site water finds the images of its hydrogens by the box.
  const Box box = box_of(lmp);
  Box dilated = box;
  dilated.lo = box.lo * dilation;
  dilated.hi = box.hi * dilation;
  dilated.edges = Triangular{dilation, dilation, dilation, 0, 0, 0} * box.edges;
  if (pair.tip4pflag != 0) set_box(lmp, dilated);
  Sample sample = evaluate(lmp, pair, lmp->force->newton_pair != 0);
  if (pair.tip4pflag != 0) set_box(lmp, box);
  std::copy(kept.begin(), kept.end(), x);
  return sample;
}

Sample take_sample(LAMMPS *lmp, KSpace &kspace) {
  kspace.setup();
  return evaluate(lmp, kspace, kspace.tip4pflag != 0);
}

Deviation compare(LAMMPS *lmp, Quantity quantity, const Samples &tested, const Samples &reference,
                  const NetLoads &loads) {
  if (quantity == forces) return force_deviation(net_errors(lmp, tested, reference), loads);
  if (quantity == torques) return torque_deviation(net_errors(lmp, tested, reference), loads);
  const std::vector<double> errors = errors_of(quantity, tested, reference);
  struct {
    double square = 0;
    int id = 0;
  } worst;
  for (int i = 0; i < lmp->atom->nlocal; ++i) {
    const double *own = &errors[std::size_t{1} * i * widths[quantity]];
    const double square =
        smaller(std::inner_product(own, own + widths[quantity], own, 0.0), HUGE_VAL);
    if (square > worst.square) worst = {square, lmp->atom->tag[i]};
  }
  MPI_Allreduce(MPI_IN_PLACE, &worst, 1, MPI_DOUBLE_INT, MPI_MAXLOC, lmp->world);
  // The virial cancels at zero pressure, but its terms are no smaller than the energy.
  const double size = std::max(root_mean_square(lmp, reference[0][quantity]),
                               root_mean_square(lmp, reference[0][energies]));
  return {worst.square > 0 ? std::sqrt(worst.square) / size : 0, worst.id};
}

// A potential falls off within a fraction of its cutoff, so the energy bounds its terms from below.
NetLoads floor_by_terms(LAMMPS *lmp, const Sample &sample, double share) {
  const double energy = share * root_mean_square(lmp, sample[energies]);
  const NetLoads::Spread force{energy / lmp->force->pair->cutforce};
  const NetLoads::Spread torque{energy};
  return {force, torque, force, torque, {}};
}

NetLoads floor_by_rounding(LAMMPS *lmp, const Sample &sample, const Sample &nudged, double limit) {
  const NetLoads noise = net_errors(lmp, {nudged, nudged}, {sample, sample});
  const auto least = [&](const NetLoads::Spread &of) {
    return NetLoads::Spread{4 * of.largest / limit};
  };
  return {least(noise.force),
          least(noise.torque),
          least(noise.body_force),
          least(noise.body_torque),
          {}};
}

}  // namespace gale
