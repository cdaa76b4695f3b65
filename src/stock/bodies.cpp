#include "stock/bodies.h"

#ifdef GALE_HAS_RIGID

#include <algorithm>
#include <cstring>

#include "atom.h"
#include "comm.h"
#include "fix_rigid_nh.h"
#include "fix_rigid_nh_small.h"
#include "memory.h"
#include "rigid_const.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

template <class T>
T load(const double *from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void store(double *to, const T &value) {
  std::memcpy(to, &value, sizeof value);
}

// Where a fix keeps one body.
struct Places {
  double *q, *p;  // the second is null without the symplectic scheme
  double *x, *v, *omega, *angmom, *force, *torque, *inertia;
  double *a, *b, *c;  // the principal axes
  double *mass;
  imageint *image;

  RigidBody read() const {
    RigidBody body{};
    body.q = load<Quaternion>(q);
    if (p != nullptr) body.p = load<Quaternion>(p);
    body.x = load<Vec3d>(x);
    body.v = load<Vec3d>(v);
    body.omega = load<Vec3d>(omega);
    body.angmom = load<Vec3d>(angmom);
    body.force = load<Vec3d>(force);
    body.torque = load<Vec3d>(torque);
    body.inertia = load<Vec3d>(inertia);
    body.mass = *mass;
    body.image = *image;
    return body;
  }

  void write(const RigidBody &body) const {
    store(q, body.q);
    if (p != nullptr) store(p, body.p);
    store(x, body.x);
    store(v, body.v);
    store(omega, body.omega);
    store(angmom, body.angmom);
    store(force, body.force);
    store(torque, body.torque);
    const Rotation axes(body.q);
    store(a, axes.a);
    store(b, axes.b);
    store(c, axes.c);
    *image = body.image;
  }
};

template <class Stock>
Membership membership_in(const Stock &fix, const StockBodies &bodies) {
  const int atoms = fix.atom->nlocal;
  Membership all{std::vector<BodyMember>(atoms), std::vector<Posture>(fix.extended ? atoms : 0)};
  for (int i = 0; i < atoms; ++i) {
    if (bodies.id_at(i) < 0) continue;
    BodyMember &member = all.members[i] = {load<Vec3d>(fix.displace[i]), bodies.id_at(i)};
    const int flags = fix.extended ? fix.eflags[i] : 0;
    if ((flags & RigidConst::SPHERE) != 0) member.traits |= BodyMember::sphere;
    if ((flags & RigidConst::ELLIPSOID) != 0) {
      member.traits |= BodyMember::ellipsoid;
      all.postures[i].orientation = load<Quaternion>(fix.orient[i]);
    }
    if ((flags & RigidConst::DIPOLE) != 0) {
      member.traits |= BodyMember::dipole;
      all.postures[i].dipole = load<Vec3d>(fix.dorient[i]);
    }
  }
  return all;
}

// Every rank has all the bodies, in an array for each quantity.
class SharedBodies : public StockBodies {
 public:
  explicit SharedBodies(FixRigid &fix) : fix_(fix), chained_(dynamic_cast<FixRigidNH *>(&fix)) {}

  int &count() override { return fix_.nbody; }
  bool on_every_rank() const override { return true; }
  int id_of(int k) const override { return k + 1; }
  int id_at(int atom) const override { return fix_.body[atom] >= 0 ? id_of(fix_.body[atom]) : -1; }

  RigidBody read(int k) const override {
    RigidBody body = places(k).read();
    body.id = id_of(k);
    for (int axis = 0; axis < 3; ++axis) {
      if (fix_.fflag[k][axis] == 0) body.no_force |= 1 << axis;
      if (fix_.tflag[k][axis] == 0) body.no_torque |= 1 << axis;
    }
    return body;
  }

  void write(int k, const RigidBody &body) override { places(k).write(body); }
  Membership membership() const override { return membership_in(fix_, *this); }

  void bathe(const LangevinBath &bath) override {
    for (int k = 0; k < count(); ++k) store(fix_.langextra[k], read(k).in_bath(bath));
  }
  void clear_bath() override {
    for (int k = 0; k < count(); ++k) store(fix_.langextra[k], Wrench{});
  }

 private:
  Places places(int k) const {
    return {fix_.quat[k],       chained_ != nullptr ? chained_->conjqm[k] : nullptr,
            fix_.xcm[k],        fix_.vcm[k],
            fix_.omega[k],      fix_.angmom[k],
            fix_.fcm[k],        fix_.torque[k],
            fix_.inertia[k],    fix_.ex_space[k],
            fix_.ey_space[k],   fix_.ez_space[k],
            &fix_.masstotal[k], &fix_.imagebody[k]};
  }

  FixRigid &fix_;
  FixRigidNH *chained_;
};

// Each body is a struct that travels with one of its atoms.
class OwnedBodies : public StockBodies {
 public:
  explicit OwnedBodies(FixRigidSmall &fix)
      : fix_(fix), chained_(dynamic_cast<FixRigidNHSmall *>(&fix) != nullptr) {}

  int &count() override { return fix_.nlocal_body; }
  bool on_every_rank() const override { return false; }
  int id_of(int k) const override { return fix_.atom->tag[fix_.body[k].ilocal]; }
  int id_at(int atom) const override { return fix_.bodytag[atom] != 0 ? fix_.bodytag[atom] : -1; }

  RigidBody read(int k) const override {
    RigidBody body = places(k).read();
    body.id = id_of(k);
    return body;
  }

  void write(int k, const RigidBody &body) override {
    places(k).write(body);
    auto &own = fix_.body[k];
    store(own.xgc, Rotation(body.q).to_space(load<Vec3d>(own.xgc_body)) + body.x);
  }

  Membership membership() const override { return membership_in(fix_, *this); }

  void relink() override {
    if (fix_.setupflag == 0) return;
    if (fix_.comm->nprocs > 1) {
      // Sums over the bodies must not depend on when they came. Stock's noise goes by their order.
      if (fix_.langflag == 0) {
        std::sort(fix_.body, fix_.body + count(),
                  [](const auto &a, const auto &b) { return a.ilocal < b.ilocal; });
        for (int k = 0; k < count(); ++k) fix_.bodyown[fix_.body[k].ilocal] = k;
      }
      fix_.nghost_body = 0;
      fix_.commflag = RigidConst::FULL_BODY;
      fix_.comm->forward_comm(&fix_);
    }
    fix_.reset_atom2body();
  }

  void bathe(const LangevinBath &bath) override {
    grow_bath();
    for (int k = 0; k < count(); ++k) store(fix_.langextra[k], read(k).in_bath(bath));
  }
  void clear_bath() override {
    grow_bath();
    for (int k = 0; k < count(); ++k) store(fix_.langextra[k], Wrench{});
  }

 private:
  void grow_bath() {
    if (count() > fix_.maxlang) {
      fix_.maxlang = count();
      fix_.memory->grow(fix_.langextra, count(), 6, "rigid/small:langextra");
    }
  }

  Places places(int k) const {
    auto &b = fix_.body[k];
    return {b.quat,     chained_ ? b.conjqm : nullptr,
            b.xcm,      b.vcm,
            b.omega,    b.angmom,
            b.fcm,      b.torque,
            b.inertia,  b.ex_space,
            b.ey_space, b.ez_space,
            &b.mass,    &b.image};
  }

  FixRigidSmall &fix_;
  bool chained_;
};

}  // namespace

std::unique_ptr<StockBodies> bodies_of(FixRigid &fix) {
  return std::make_unique<SharedBodies>(fix);
}

std::unique_ptr<StockBodies> bodies_of(FixRigidSmall &fix) {
  return std::make_unique<OwnedBodies>(fix);
}

}  // namespace gale

#endif
