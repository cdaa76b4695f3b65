#include "resident/host_mirror.h"

#include <algorithm>
#include <array>

#include "atom.h"
#include "atom_vec_ellipsoid.h"
#include "stock/data.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

template <class Visit>
void for_each_ellipsoid(Atom &atom, const Visit &visit) {
  auto *bonus = dynamic_cast<AtomVecEllipsoid &>(*atom.style_match("ellipsoid")).bonus;
  for (int i = 0; i < atom.nlocal; ++i) {
    if (atom.ellipsoid[i] >= 0) visit(i, bonus[atom.ellipsoid[i]]);
  }
}

}  // namespace

Atoms HostMirror::own_arrays() const {
  const Atom &atom = *lmp_->atom;
  Atoms atoms = atoms_of(lmp_, /*with_ghosts=*/false);
  atoms.image = atom.image;
  atoms.v = rows(atom.v);
  atoms.f = rows(atom.f);
  atoms.angmom = rows(atom.angmom);
  atoms.omega = rows(atom.omega);
  atoms.torque = rows(atom.torque);
  atoms.dipole = dipoles_of(atom);
  atoms.mass = atom.rmass;
  atoms.radius = atom.radius;
  return atoms;
}

Atoms HostMirror::arrays() {
  Atoms atoms = own_arrays();
  if (lmp_->atom->ellipsoid_flag != 0) {
    orientation_.resize(atoms.owned, {1, 0, 0, 0});
    shape_.resize(atoms.owned);
    inertia_.resize(atoms.owned);
    atoms.orientation = orientation_.data();
    atoms.shape = shape_.data();
    atoms.inertia = inertia_.data();
  }
  if (search_ != nullptr) search_->offer(atoms);
  return atoms;
}

Columns HostMirror::columns() {
  Columns present = 0;
  for_each_column(
      all_columns, [&](Columns bit, const auto *array) { present |= array != nullptr ? bit : 0; },
      arrays());
  return present;
}

std::vector<double> HostMirror::type_masses() const {
  const Atom &atom = *lmp_->atom;
  if (atom.rmass != nullptr || atom.mass == nullptr) return {};
  std::vector<double> masses(atom.ntypes + 1);
  std::copy_n(atom.mass + 1, atom.ntypes, masses.begin() + 1);
  return masses;
}

void HostMirror::gather(Columns columns) {
  Atom &atom = *lmp_->atom;
  if (atom.ellipsoid_flag == 0) return;
  if ((columns & column::orientation) != 0) collect_orientations(lmp_, atom.nlocal, orientation_);
  if ((columns & (column::shape | column::inertia)) == 0) return;
  shape_.assign(atom.nlocal, {});
  inertia_.assign(atom.nlocal, {});
  for_each_ellipsoid(atom, [&](int i, const auto &bonus) {
    shape_[i] = {bonus.shape[0], bonus.shape[1], bonus.shape[2]};
    inertia_[i] = ellipsoid_inertia(bonus.shape, atom.rmass[i]);
  });
}

void HostMirror::scatter(Columns columns) {
  if (lmp_->atom->ellipsoid_flag == 0 || (columns & column::orientation) == 0) return;
  for_each_ellipsoid(*lmp_->atom, [&](int i, auto &bonus) {
    const Quaternion &q = orientation_[i];
    std::copy_n(std::array{q.w, q.x, q.y, q.z}.begin(), 4, bonus.quat);
  });
}

std::int64_t bytes_of(Columns columns, int atoms) {
  std::int64_t each = 0;
  for_each_column(
      columns, [&](Columns, const auto *array) { each += sizeof *array; }, Atoms{});
  return each * atoms;
}

}  // namespace gale
