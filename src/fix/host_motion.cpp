#include "fix/host_motion.h"

#include <algorithm>
#include <array>
#include <vector>

#include "atom.h"
#include "atom_vec_ellipsoid.h"
#include "force.h"
#include "formulas/rigid_body.h"
#include "interface/dynamics.h"
#include "resident/device_style.h"
#include "stock/data.h"
#include "stock/internals.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// Ellipsoids, with each component in an array of its own, so that the compiler turns several at
// once.
class Rotor {
 public:
  explicit Rotor(double dt) : dt_(dt) {}

  void add(double *quaternion, const Vec3d &angmom, const Vec3d &inertia) {
    homes_[count_] = quaternion;
    for (int k = 0; k < 4; ++k) q_[k][count_] = quaternion[k];
    for (int k = 0; k < 3; ++k) {
      angmom_[k][count_] = angmom[k];
      inertia_[k][count_] = inertia[k];
    }
    if (++count_ == batch) flush();
  }

  void flush() {
    for (int i = 0; i < count_; ++i) {
      const Quaternion q = rotate({q_[0][i], q_[1][i], q_[2][i], q_[3][i]},
                                  {angmom_[0][i], angmom_[1][i], angmom_[2][i]},
                                  {inertia_[0][i], inertia_[1][i], inertia_[2][i]}, dt_);
      q_[0][i] = q.w;
      q_[1][i] = q.x;
      q_[2][i] = q.y;
      q_[3][i] = q.z;
    }
    for (int i = 0; i < count_; ++i) {
      for (int k = 0; k < 4; ++k) homes_[i][k] = q_[k][i];
    }
    count_ = 0;
  }

 private:
  static constexpr int batch = 64;
  using Column = std::array<double, batch>;

  double dt_;
  int count_ = 0;
  std::array<double *, batch> homes_{};
  std::array<Column, 4> q_{};
  std::array<Column, 3> angmom_{}, inertia_{};
};

void translate(const Atom &atom, int group_bit, const HostMotion &by) {
  std::vector<double> of_type(atom.ntypes + 1);
  for (int type = 1; atom.rmass == nullptr && type <= atom.ntypes; ++type) {
    of_type[type] = by.kick / atom.mass[type];
  }
  Vec3d *x = rows(atom.x);
  Vec3d *v = rows(atom.v);
  const Vec3d *f = rows(atom.f);
  for (int i = 0; i < atom.nlocal; ++i) {
    if (group_bit != all_atoms && (atom.mask[i] & group_bit) == 0) continue;
    const Vec3d gain =
        f[i] * (atom.rmass != nullptr ? by.kick / atom.rmass[i] : of_type[atom.type[i]]);
    v[i] = by.twice ? v[i] + gain + gain : v[i] + gain;
    if (by.drift != 0) x[i] += v[i] * by.drift;
  }
}

void turn(Atom &atom, int group_bit, const HostMotion &by) {
  auto *bonus = dynamic_cast<AtomVecEllipsoid &>(*atom.style_match("ellipsoid")).bonus;
  Vec3d *angmom = rows(atom.angmom);
  const Vec3d *torque = rows(atom.torque);
  Rotor rotor(by.drift);
  for (int i = 0; i < atom.nlocal; ++i) {
    if ((atom.mask[i] & group_bit) == 0) continue;
    const Vec3d gain = torque[i] * by.kick;
    angmom[i] = by.twice ? angmom[i] + gain + gain : angmom[i] + gain;
    if (by.drift == 0) continue;
    auto &body = bonus[atom.ellipsoid[i]];
    rotor.add(body.quat, angmom[i], ellipsoid_inertia(body.shape, atom.rmass[i]));
  }
  rotor.flush();
}

}  // namespace

bool suits_host_motion(LAMMPS *lmp) {
  return device_pair_of(lmp->force->pair) != nullptr && !has_superellipsoids(lmp);
}

void move_on_host(LAMMPS *lmp, int group_bit, bool spin, const HostMotion &by) {
  translate(*lmp->atom, group_bit, by);
  if (spin) turn(*lmp->atom, group_bit, by);
}

}  // namespace gale
