#include "resident/body_deal.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "atom.h"
#include "error.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

struct AtomOfBody {
  BodyMember member;  // with the body's ID
  Posture posture;
  int tag;
  Home home;

  bool operator<(const AtomOfBody &other) const {
    return std::tie(member.body, tag, home) < std::tie(other.member.body, other.tag, other.home);
  }
};

struct WholeBody {
  RigidBody body;
  int size;
  bool counted;
};

using Keeper = Ledger<RigidBody>;

// Each body meets its atoms on the rank that its ID picks. Both come sorted.
std::vector<RigidBody> bodies_to_keep(Team &team, StockBodies &stock) {
  std::vector<std::vector<RigidBody>> by_rank(team.ranks());
  for (int k = 0; k < stock.count(); ++k) {
    const int keeper = Keeper::keeper_of(team, stock.id_of(k));
    if (!stock.on_every_rank() || keeper == team.rank()) by_rank[keeper].push_back(stock.read(k));
  }
  std::vector<RigidBody> kept = team.post(std::move(by_rank));
  std::sort(kept.begin(), kept.end(), [](const auto &a, const auto &b) { return a.id < b.id; });
  return kept;
}

std::vector<AtomOfBody> atoms_to_keep(const Atom &atom, Routes &routes, const Membership &own) {
  Team &team = routes.team();
  std::vector<std::vector<AtomOfBody>> by_rank(team.ranks());
  for (int i = 0; i < atom.nlocal; ++i) {
    const BodyMember &member = own.members[i];
    if (member.body < 0) continue;
    by_rank[Keeper::keeper_of(team, member.body)].push_back(
        {member, own.postures.empty() ? Posture{} : own.postures[i], atom.tag[i],
         routes.home_of(i)});
  }
  std::vector<AtomOfBody> kept = team.post(std::move(by_rank));
  std::sort(kept.begin(), kept.end());
  return kept;
}

void lay_out(Routes &routes, const std::vector<WholeBody> &bodies,
             const std::vector<AtomOfBody> &atoms, bool with_postures, DealtBodies &dealt) {
  std::vector<std::pair<const WholeBody *, const AtomOfBody *>> order;
  order.reserve(bodies.size());
  const AtomOfBody *next = atoms.data();
  for (const WholeBody &whole : bodies)
    order.emplace_back(&whole, std::exchange(next, next + whole.size));
  const auto rank = [](const auto &entry) {
    return std::pair(!entry.first->counted, entry.first->body.id);
  };
  std::sort(order.begin(), order.end(),
            [&](const auto &a, const auto &b) { return rank(a) < rank(b); });

  for (const auto &[whole, first] : order) {
    for (int k = 0; k < whole->size; ++k) dealt.roster.push_back(routes.index_of(first[k].home));
  }
  dealt.members.resize(routes.named_atoms());
  dealt.postures.resize(with_postures ? routes.named_atoms() : 0);
  auto index = dealt.roster.begin();
  for (const auto &[whole, first] : order) {
    for (int k = 0; k < whole->size; ++k, ++index) {
      dealt.members[*index] = first[k].member;
      dealt.members[*index].body = static_cast<int>(dealt.bodies.size());
      if (with_postures) dealt.postures[*index] = first[k].posture;
    }
    dealt.bodies.push_back(whole->body);
    dealt.sizes.push_back(whole->size);
    if (whole->counted) ++dealt.counted;
  }
}

}  // namespace

DealtBodies deal_bodies(LAMMPS *lmp, Routes &routes, StockBodies &stock) {
  Team &team = routes.team();
  const Membership own = stock.membership();
  const std::vector<RigidBody> bodies = bodies_to_keep(team, stock);
  const std::vector<AtomOfBody> atoms = atoms_to_keep(*lmp->atom, routes, own);

  DealtBodies dealt;
  std::vector<std::vector<WholeBody>> bodies_by_rank(team.ranks());
  std::vector<std::vector<AtomOfBody>> atoms_by_rank(team.ranks());
  auto first = atoms.begin();
  for (const RigidBody &body : bodies) {
    const auto last = std::find_if(first, atoms.end(),
                                   [&](const auto &one) { return one.member.body != body.id; });
    const int size = static_cast<int>(last - first);
    const int counter = size > 0 ? first->home.engine : 0;
    std::set<int> engines{counter};
    std::for_each(first, last, [&](const AtomOfBody &one) { engines.insert(one.home.engine); });
    for (const int engine : engines) {
      const int driver = team.driver_of(engine);
      bodies_by_rank[driver].push_back({body, size, engine == counter});
      atoms_by_rank[driver].insert(atoms_by_rank[driver].end(), first, last);
    }
    dealt.largest = std::max(dealt.largest, size);
    first = last;
  }
  if (first != atoms.end()) {
    lmp->error->one(FLERR, "Rigid body atoms {} {} missing on proc {} at step {}", first->tag,
                    first->member.body, team.rank(), lmp->update->ntimestep);
  }

  dealt.all_bodies = static_cast<std::int64_t>(bodies.size());
  dealt.all_members = static_cast<std::int64_t>(atoms.size());
  for (std::int64_t *count : {&dealt.all_bodies, &dealt.all_members}) {
    MPI_Allreduce(MPI_IN_PLACE, count, 1, MPI_LMP_BIGINT, MPI_SUM, lmp->world);
  }
  MPI_Allreduce(MPI_IN_PLACE, &dealt.largest, 1, MPI_INT, MPI_MAX, lmp->world);
  const bool with_postures = on_any_rank(lmp->world, !own.postures.empty());
  const std::vector<WholeBody> arrived = team.post(std::move(bodies_by_rank));
  lay_out(routes, arrived, team.post(std::move(atoms_by_rank)), with_postures, dealt);
  routes.expect_partners();
  return dealt;
}

}  // namespace gale
