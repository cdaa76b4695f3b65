#include "precision/net_loads.h"

#include <map>

#include "atom.h"
#include "comm.h"
#include "formulas/actions/fields.h"
#include "irregular.h"
#include "modify.h"
#include "resident/on_host.h"
#include "stock/defined.h"
#include "stock/held_atoms.h"
#include "stock/names.h"
#include "stock/regions.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

double length_of(const double *v) { return smaller(std::hypot(v[0], v[1], v[2]), HUGE_VAL); }

class Spreading {
 public:
  void add(double square, int id) {
    square = smaller(square, HUGE_VAL);  // also for NaN
    sums_ = {sums_[0] + square, sums_[1] + 1};
    if (square > worst_.square) worst_ = {square, id};
  }

  NetLoads::Spread over_ranks(MPI_Comm world) {
    MPI_Allreduce(MPI_IN_PLACE, sums_.data(), 2, MPI_DOUBLE, MPI_SUM, world);
    MPI_Allreduce(MPI_IN_PLACE, &worst_, 1, MPI_DOUBLE_INT, MPI_MAXLOC, world);
    return {std::sqrt(sums_[0] / std::max(sums_[1], 1.0)), std::sqrt(worst_.square), worst_.id};
  }

 private:
  std::array<double, 2> sums_{};
  struct {
    double square = 0;
    int id = 0;
  } worst_;
};

// Sums over some of a body's atoms. Moments are about the origin.
struct BodyPart {
  int body, atom_id;
  double mass;
  Vec3d moment, force, torque;

  void join_into(std::map<int, BodyPart> &bodies) const {
    const auto [at, added] = bodies.try_emplace(body, *this);
    if (added) return;
    BodyPart &sum = at->second;
    sum = {body,
           std::min(atom_id, sum.atom_id),
           mass + sum.mass,
           moment + sum.moment,
           force + sum.force,
           torque + sum.torque};
  }
};

// Each body ends up on one rank.
std::map<int, BodyPart> whole_bodies(LAMMPS *lmp, const AtomView &atoms,
                                     const std::vector<int> &ids) {
  std::map<int, BodyPart> bodies;
  for (int i = 0; i < atoms.owned; ++i) {
    if (ids[i] < 0) continue;
    const double mass = atoms.mass != nullptr ? atoms.mass[i] : lmp->atom->mass[atoms.type[i]];
    const Vec3d x = atoms.unwrapped(i);
    const Vec3d own = atoms.torque != nullptr ? atoms.torque[i] : Vec3d{};
    BodyPart{ids[i], atoms.tag[i], mass, x * mass, atoms.f[i], cross(x, atoms.f[i]) + own}
        .join_into(bodies);
  }
  if (lmp->comm->nprocs == 1) return bodies;
  std::vector<BodyPart> parts;
  std::vector<int> ranks;
  for (const auto &[id, part] : std::exchange(bodies, {})) {
    parts.push_back(part);
    ranks.push_back(id % lmp->comm->nprocs);
  }
  Irregular post(lmp);
  std::vector<BodyPart> arrived(post.create_data(static_cast<int>(parts.size()), ranks.data(), 1));
  post.exchange_data(reinterpret_cast<char *>(parts.data()), sizeof(BodyPart),
                     reinterpret_cast<char *>(arrived.data()));
  post.destroy_data();
  for (const BodyPart &part : arrived) part.join_into(bodies);
  return bodies;
}

void keep_worse(Deviation &worst, const NetLoads::Spread &error, double scale, const char *of) {
  const double relative = error.largest > 0 ? smaller(error.largest / scale, HUGE_VAL) : 0;
  if (relative > worst.error) worst = {relative, error.id, of};
}

}  // namespace

void NetLoads::raise_to(const NetLoads &other) {
  for (const auto kind :
       {&NetLoads::force, &NetLoads::torque, &NetLoads::body_force, &NetLoads::body_torque}) {
    (this->*kind).rms = std::max((this->*kind).rms, (other.*kind).rms);
  }
}

// One total, or the force on one body, may pass through zero. The others' then stand in.
Deviation force_deviation(const NetLoads &errors, const NetLoads &loads) {
  Deviation worst;
  keep_worse(worst, errors.force, loads.force.rms, "the net forces on the atoms");
  keep_worse(worst, errors.body_force, loads.typical_force(), "the forces on the rigid bodies");
  for (std::size_t k = 0; k < std::min(errors.totals.size(), loads.totals.size()); ++k) {
    keep_worse(worst, {0, errors.totals[k]}, std::max(loads.totals[k], loads.typical_force()),
               "the total force on a frozen group");
  }
  return worst;
}

Deviation torque_deviation(const NetLoads &errors, const NetLoads &loads) {
  Deviation worst;
  keep_worse(worst, errors.torque, loads.torque.rms, "the torques on the particles");
  keep_worse(worst, errors.body_torque, loads.body_torque.rms, "the torques on the rigid bodies");
  return worst;
}

Deviation deviation(const NetLoads &errors, const NetLoads &loads) {
  const Deviation force = force_deviation(errors, loads);
  const Deviation torque = torque_deviation(errors, loads);
  return torque.error > force.error ? torque : force;
}

Movers::Movers(LAMMPS *lmp) : lmp_(lmp) {
  const bool minimizing = lmp->update->whichflag == 2;
  for (Fix *fix : fixes_of(*lmp->modify)) {
    const std::string style = stock_name(fix->style);
    if (fix->time_integrate != 0 && style != "move" && style != "nve/noforce")
      free_.moved |= fix->groupbit;
    if (!minimizing && fix->rigid_flag != 0) rigid_.push_back(fix);
    const std::optional<Hold> hold = hold_of(*fix);
    if (!hold || !is_plain(hold->region)) continue;
    // A region that changes is not yet where it will be, and to ask it might draw random numbers.
    if (hold->region != nullptr && hold->region->dynamic_check() != 0) continue;
    held_.emplace_back(fix->groupbit, plain_shape(hold->region));
    const int bit = hold->region == nullptr ? fix->groupbit : 0;
    free_.held = {free_.held.x | (hold->axes.x ? bit : 0), free_.held.y | (hold->axes.y ? bit : 0),
                  free_.held.z | (hold->axes.z ? bit : 0)};
  }
  if (minimizing || free_.moved == 0) free_.moved = all_atoms;
}

// That on all atoms is zero whatever they do.
void Movers::add_total(NetLoads &loads, const std::vector<double> &sums) const {
  const bool all = sums[3] == static_cast<double>(lmp_->atom->natoms);
  loads.totals.push_back(all ? 0 : length_of(sums.data()));
}

NetLoads Movers::on_host() const {
  const AtomView atoms = host_view(lmp_);
  const auto over_ranks = [&](std::vector<double> sums) {
    MPI_Allreduce(MPI_IN_PLACE, sums.data(), static_cast<int>(sums.size()), MPI_DOUBLE, MPI_SUM,
                  lmp_->world);
    return sums;
  };
  std::array<Spreading, 4> spreads;
  auto &[force, torque, body_force, body_torque] = spreads;
  std::vector<bool> in_body(atoms.owned);
  for (Fix *fix : rigid_) {
    const std::optional<std::vector<int>> ids = body_ids(*fix);
    if (!ids) continue;
    for (int i = 0; i < atoms.owned; ++i) in_body[i] = in_body[i] || (*ids)[i] >= 0;
    for (const auto &[id, body] : whole_bodies(lmp_, atoms, *ids)) {
      const Vec3d turning = body.torque - cross(body.moment * (1 / body.mass), body.force);
      body_force.add(dot(body.force, body.force), body.atom_id);
      body_torque.add(dot(turning, turning), body.atom_id);
    }
  }
  using Net = SumOfNetForces;
  for (int i = 0; i < atoms.owned; ++i) {
    std::array<double, Net::sums> share{};
    Net{{}, free_}(atoms, i, share.data());
    if (in_body[i] || share[Net::count] == 0) continue;
    force.add(share[Net::force_sq], atoms.tag[i]);
    torque.add(share[Net::torque_sq], atoms.tag[i]);
  }
  MPI_Comm world = lmp_->world;
  NetLoads loads{
      force.over_ranks(world),
      torque.over_ranks(world),
      body_force.over_ranks(world),
      body_torque.over_ranks(world),
      {length_of(&over_ranks(act_on_host(atoms, all_atoms, Net{{}, free_}))[Net::unmoved])}};
  for (const Selection &group : held_)
    add_total(loads, over_ranks(act_on_host(atoms, group, TotalForce{})));
  return loads;
}

NetLoads Movers::on_device(Residence &residence, Key key) const {
  if (!rigid_.empty()) {
    NetLoads loads;
    residence.coherence().lend_forces("precision", [&] { loads = on_host(); });
    return loads;
  }
  using Net = SumOfNetForces;
  ResidentSystem &system = residence.system();
  const Key second{key.owner, key.index + 1};
  system.apply(second, all_atoms, LargestNetForces{{}, free_});
  const std::vector<double> sums = system.measure(key, all_atoms, Net{{}, free_});
  const std::vector<double> most = system.sums(second);
  const auto spread = [&](int k) {
    return NetLoads::Spread{std::sqrt(sums[k] / std::max(sums[Net::count], 1.0)),
                            std::sqrt(std::max(most[k], 0.0))};
  };
  NetLoads loads{
      spread(Net::force_sq), spread(Net::torque_sq), {}, {}, {length_of(&sums[Net::unmoved])}};
  for (const Selection &group : held_) add_total(loads, system.measure(key, group, TotalForce{}));
  return loads;
}

}  // namespace gale
