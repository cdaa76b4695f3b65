#include "stock/data.h"

#include <algorithm>
#include <array>

#include "atom.h"
#include "atom_vec_ellipsoid.h"
#include "base/instance.h"
#include "domain.h"
#include "error.h"
#include "force.h"
#include "group.h"
#include "molecule.h"
#include "neighbor.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

static_assert(sizeof(tagint) == sizeof(int) && sizeof(imageint) == sizeof(int));

void add_partners(const int *counts, const tagint *tags, tagint offset, Specials &specials) {
  for (int k = 0; k < counts[2]; ++k) {
    specials.partners.push_back({tags[k] + offset, k < counts[0] ? 1 : k < counts[1] ? 2 : 3});
  }
}

}  // namespace

Box box_of(LAMMPS *lmp) {
  const Domain &d = *lmp->domain;
  const bool deep = d.dimension == 3;
  const auto fixed = [&](int side) {
    return Vec3<bool>{d.boundary[0][side] == 1, d.boundary[1][side] == 1,
                      deep && d.boundary[2][side] == 1};
  };
  const bool tilted = d.triclinic != 0;
  return {{d.boxlo[0], d.boxlo[1], d.boxlo[2]},
          {d.boxhi[0], d.boxhi[1], d.boxhi[2]},
          {d.xprd, d.yprd, d.zprd, tilted ? d.yz : 0, tilted ? d.xz : 0, tilted ? d.xy : 0},
          {d.xperiodic != 0, d.yperiodic != 0, deep && d.zperiodic != 0},
          fixed(0),
          fixed(1),
          tilted,
          !deep};
}

Triangular box_rate(LAMMPS *lmp) {
  const double *h = lmp->domain->h_rate;
  return {h[0], h[1], h[2], h[3], h[4], h[5]};
}

Atoms atoms_of(LAMMPS *lmp, bool with_ghosts) {
  const Atom &a = *lmp->atom;
  Atoms atoms;
  atoms.owned = a.nlocal;
  atoms.total = a.nlocal + (with_ghosts ? a.nghost : 0);
  atoms.x = rows(a.x);
  atoms.type = a.type;
  atoms.tag = a.tag;
  atoms.mask = a.mask;
  atoms.molecule = a.molecule;
  atoms.charge = a.q;
  return atoms;
}

Dipole *dipoles_of(const Atom &atom) {
  return atom.mu != nullptr ? reinterpret_cast<Dipole *>(atom.mu[0]) : nullptr;
}

Streaming streaming_of(LAMMPS *lmp) {
  const Domain &domain = *lmp->domain;
  return domain.deform_vremap != 0 ? Streaming{box_rate(lmp), domain.deform_groupbit} : Streaming{};
}

double typical_mass(LAMMPS *lmp) {
  const Atom &atom = *lmp->atom;
  const int stride = 1 + static_cast<int>(atom.natoms / 20000);
  std::array<double, 2> sums{};
  for (int i = 0; i < atom.nlocal; i += stride) {
    sums[0] += atom.rmass != nullptr ? atom.rmass[i] : atom.mass[atom.type[i]];
    ++sums[1];
  }
  MPI_Allreduce(MPI_IN_PLACE, sums.data(), 2, MPI_DOUBLE, MPI_SUM, lmp->world);
  return sums[0] / std::max(sums[1], 1.0);
}

void collect_orientations(LAMMPS *lmp, int count, std::vector<Quaternion> &orientations) {
  const auto *shapes = dynamic_cast<AtomVecEllipsoid *>(lmp->atom->style_match("ellipsoid"));
  const int *index = lmp->atom->ellipsoid;
  orientations.resize(count);
  for (int i = 0; i < count; ++i) {
    const double *q = index[i] >= 0 ? shapes->bonus[index[i]].quat : nullptr;
    orientations[i] = q != nullptr ? Quaternion{q[0], q[1], q[2], q[3]} : Quaternion{1, 0, 0, 0};
  }
}

Specials specials_of(LAMMPS *lmp) {
  const Atom &atom = *lmp->atom;
  Specials specials;
  if (atom.molecular == Atom::ATOMIC) return specials;
  specials.start.push_back(0);
  for (int i = 0; i < atom.nlocal; ++i) {
    if (atom.molecular == Atom::MOLECULAR) {
      add_partners(atom.nspecial[i], atom.special[i], 0, specials);
    } else if (atom.molindex[i] >= 0) {
      const Molecule &molecule = *atom.avec->onemols[atom.molindex[i]];
      const int place = atom.molatom[i];
      if (molecule.special != nullptr) {
        add_partners(molecule.nspecial[place], molecule.special[place], atom.tag[i] - place - 1,
                     specials);
      }
    }
    specials.start.push_back(static_cast<int>(specials.partners.size()));
  }
  return specials;
}

void add_neighbor_settings(LAMMPS *lmp, ListRules &rules) {
  using Exclusion = ListRules::Exclusion;
  const Neighbor &neighbor = *lmp->neighbor;
  const int *bit = lmp->group->bitmask;
  for (int level = 1; level <= 3; ++level) {
    rules.special[level] = static_cast<ListRules::Special>(neighbor.special_flag[level]);
  }
  for (int k = 0; k < neighbor.nex_type; ++k) {
    rules.cutoff[pair_index(rules.types, neighbor.ex1_type[k], neighbor.ex2_type[k])] = 0;
    rules.cutoff[pair_index(rules.types, neighbor.ex2_type[k], neighbor.ex1_type[k])] = 0;
  }
  for (int k = 0; k < neighbor.nex_group; ++k) {
    rules.exclusions.push_back(
        {Exclusion::groups, bit[neighbor.ex1_group[k]], bit[neighbor.ex2_group[k]]});
  }
  for (int k = 0; k < neighbor.nex_mol; ++k) {
    rules.exclusions.push_back(
        {neighbor.ex_mol_intra[k] != 0 ? Exclusion::same_molecule : Exclusion::other_molecules,
         bit[neighbor.ex_mol_group[k]], 0});
  }
  if (neighbor.includegroup != 0) rules.include_bit = bit[neighbor.includegroup];
}

void raise_errors(LAMMPS *lmp, const Alarms &alarms) {
  const char *fault = alarms.hydrogen_missing    ? "TIP4P hydrogen is missing"
                      : alarms.hydrogen_mistyped ? "TIP4P hydrogen has incorrect atom type"
                      : alarms.out_of_mesh       ? "Out of range atoms - cannot compute PPPM"
                                                 : nullptr;
  if (fault != nullptr) lmp->error->one(FLERR, "{} by step {}", fault, lmp->update->ntimestep);
}

bool tallies_by_atom(int eflag, int vflag) {
  return (eflag & ENERGY_ATOM) != 0 || (vflag & (VIRIAL_ATOM | VIRIAL_CENTROID)) != 0;
}

Request request_for(LAMMPS *lmp, int eflag, int vflag) {
  const Instance &instance = instance_of(lmp);
  Request request;
  request.tally = eflag != 0 || vflag != 0;
  request.per_atom = tallies_by_atom(eflag, vflag);
  request.virial_only = eflag == 0;
  request.arithmetic = instance.arithmetic;
  request.clash_force = instance.clash_force;
  // A hybrid swaps these before each call.
  std::copy_n(lmp->force->special_lj, 4, request.special_lj.begin());
  std::copy_n(lmp->force->special_coul, 4, request.special_coulomb.begin());
  return request;
}

void give_energies(Pair &pair, const Totals &totals) {
  pair.eng_vdwl = totals.energy[van_der_waals] + totals.energy[nonpolar];
  pair.eng_coul = totals.energy[coulomb] + totals.energy[polar];
}

void give_virial(Pair &pair, const Totals &totals) {
  std::copy(totals.virial.begin(), totals.virial.end(), pair.virial);
}

Totals tallied_by(const Pair &pair) {
  Totals totals;
  if (pair.evflag == 0) return totals;
  if (pair.eflag_global != 0) {
    totals.energy[van_der_waals] = pair.eng_vdwl;
    totals.energy[coulomb] = pair.eng_coul;
  }
  if (pair.vflag_global != 0) std::copy_n(pair.virial, 6, totals.virial.begin());
  return totals;
}

void add_tallies(Pair &pair, int count, const double *energy, const Tensor6 *virial) {
  for (int i = 0; pair.eflag_atom != 0 && i < count; ++i) pair.eatom[i] += energy[i];
  for (int i = 0; pair.vflag_atom != 0 && i < count; ++i) {
    for (int k = 0; k < 6; ++k) pair.vatom[i][k] += virial[i].value[k];
  }
}

}  // namespace gale
