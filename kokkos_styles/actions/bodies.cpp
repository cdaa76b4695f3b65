#include "formulas/actions/bodies.h"

#include "actions/runner.h"

namespace gale {
namespace {

template <class A>
struct ActOnBody {
  A action;

  GALE_INLINE void operator()(int k) const { action(action.table.bodies[k], nullptr); }
  GALE_INLINE void operator()(int k, Sums<double, A::sums> &share) const {
    action(action.table.bodies[k], share.value);
    if (k >= action.table.counted) share = {};
  }
};

// One thread a body.
template <class A>
class BodyRunner : public Runner {
 public:
  Columns writes() const override { return 0; }

  void run(const void *action, const Selection & /*selection*/, const AtomView & /*atoms*/,
           Workspace & /*work*/) override {
    const ActOnBody<A> kernel{*static_cast<const A *>(action)};
    if constexpr (A::sums > 0) {
      reduce(A::label, kernel.action.table.count, reduction_, kernel);
    } else {
      launch(A::label, kernel.action.table.count, kernel);
    }
  }

  std::vector<double> sums() override {
    if constexpr (A::sums > 0) {
      const auto results = reduction_.read();
      return {results.begin(), results.end()};
    } else {
      return {};
    }
  }

 private:
  Reduction<A::sums> reduction_{/*seldom_read=*/true};
};

// A team of lanes for each slice.
struct SumSlices {
  using Partial = Sums<double, 6>;

  KickBodies action;
  AtomView atoms;
  Span<const int> place;
  Span<Partial> of_slices;

  GALE_INLINE Partial gather(int item, int lane) const {
    const BodyTable &table = action.table;
    const BodySlice slice = table.slices[item];
    Wrench total{};
    for (int k = slice.first + lane; k < slice.last; k += 1 << table.atom_lane_bits) {
      const int on_host = table.roster[k];
      const Wrench one = action.from_atom(atoms, place ? place[on_host] : on_host, on_host,
                                          table.bodies[slice.body]);
      total.force += one.force;
      total.torque += one.torque;
    }
    Partial partial;
    partial.set(0, total.force);
    partial.set(3, total.torque);
    return partial;
  }

  GALE_INLINE void finish(int item, Partial &whole, Sums<double, 0> & /*share*/) const {
    of_slices[item] = whole;
  }
};

// A team for each body. It sums the body's slices or, where no body has several, its atoms.
struct SumAndKick {
  using Partial = SumSlices::Partial;

  SumSlices slices;
  bool sliced;

  GALE_INLINE Partial gather(int item, int lane) const {
    if (!slices.action.gathers) return {};
    if (!sliced) return slices.gather(item, lane);
    const BodyTable &table = slices.action.table;
    const RigidBody &body = table.bodies[item];
    Partial total;
    for (int k = lane; k < body.slices; k += 1 << table.slice_lane_bits) {
      const Partial &one = slices.of_slices[body.first_slice + k];
      GALE_UNROLL
      for (int c = 0; c < 6; ++c) total[c] += one[c];
    }
    return total;
  }

  GALE_INLINE void finish(int item, Partial &whole, Sums<double, KickBodies::sums> &share) const {
    slices.action(slices.action.table.bodies[item], {whole.vector(0), whole.vector(3)},
                  share.value);
    if (item >= slices.action.table.counted) share = {};
  }
};

class KickRunner : public Runner {
 public:
  Columns writes() const override { return 0; }
  Columns of_partners(const void *action) const override {
    const bool gathers = static_cast<const KickBodies *>(action)->gathers;
    return gathers ? column::x | column::image | column::f | column::torque : 0;
  }

  void run(const void *action, const Selection & /*selection*/, const AtomView &atoms,
           Workspace &work) override {
    const KickBodies &kick = *static_cast<const KickBodies *>(action);
    const BodyTable &table = kick.table;
    const bool sliced = kick.gathers && table.slice_count > table.count;
    if (sliced) of_slices_.resize(table.slice_count);
    const SumSlices slices{kick, atoms, work.atoms.places(), of_slices_.span()};
    if (sliced) launch_teams("gale::sum_slices", table.slice_count, table.atom_lane_bits, slices);
    const int lane_bits = sliced ? table.slice_lane_bits : kick.gathers ? table.atom_lane_bits : 0;
    launch_teams(KickBodies::label, table.count, lane_bits, SumAndKick{slices, sliced}, reduction_);
  }

  std::vector<double> sums() override {
    const auto results = reduction_.read();
    return {results.begin(), results.end()};
  }

 private:
  Buffer<SumSlices::Partial> of_slices_{"forces on slices of bodies"};
  Reduction<KickBodies::sums> reduction_{/*seldom_read=*/true};
};

}  // namespace

GALE_RUNNER(AdvanceBodies, BodyRunner<AdvanceBodies>);
GALE_RUNNER(MapBodies, BodyRunner<MapBodies>);
GALE_RUNNER(WrapBodies, BodyRunner<WrapBodies>);
GALE_RUNNER(BodyEnergies, BodyRunner<BodyEnergies>);
GALE_RUNNER(KickBodies, KickRunner);

GALE_ACTION(PlaceMembers);
GALE_ACTION(PlaceMembersAndTally);
GALE_ACTION(KickMembers);
GALE_ACTION(KickMembersAndTally);

}  // namespace gale
