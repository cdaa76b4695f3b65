#include "stock/held_atoms.h"

#include "atom.h"
#include "fix_aveforce.h"
#include "fix_setforce.h"
#include "stock/bodies.h"
#ifdef GALE_HAS_RIGID
#include "fix_rigid.h"
#include "fix_rigid_small.h"
#endif

using namespace LAMMPS_NS;

namespace gale {

std::optional<Hold> hold_of(Fix &fix) {
  const auto of = [](const auto &stock) {
    const auto is_set = [](int style, const char *variable) {
      return variable != nullptr || style != 0;
    };
    return Hold{{is_set(stock.xstyle, stock.xstr), is_set(stock.ystyle, stock.ystr),
                 is_set(stock.zstyle, stock.zstr)},
                stock.region};
  };
  if (const auto *set = dynamic_cast<FixSetForce *>(&fix)) return of(*set);
  if (const auto *average = dynamic_cast<FixAveForce *>(&fix)) return of(*average);
  return {};
}

std::optional<std::vector<int>> body_ids([[maybe_unused]] Fix &fix) {
  std::unique_ptr<StockBodies> bodies;
#ifdef GALE_HAS_RIGID
  if (auto *shared = dynamic_cast<FixRigid *>(&fix)) bodies = bodies_of(*shared);
  if (auto *owned = dynamic_cast<FixRigidSmall *>(&fix)) bodies = bodies_of(*owned);
#endif
  if (!bodies) return {};
  std::vector<int> ids(fix.atom->nlocal);
  for (int i = 0; i < fix.atom->nlocal; ++i) ids[i] = bodies->id_at(i);
  return ids;
}

std::function<void()> keep_order_of_bodies([[maybe_unused]] Fix &fix) {
#ifdef GALE_HAS_RIGID
  if (auto *small = dynamic_cast<FixRigidSmall *>(&fix)) {
    return [small, bodies = std::vector(small->body, small->body + small->nlocal_body)] {
      std::copy(bodies.begin(), bodies.end(), small->body);
      for (int k = 0; k < small->nlocal_body; ++k) small->bodyown[bodies[k].ilocal] = k;
    };
  }
#endif
  return [] {};
}

}  // namespace gale
