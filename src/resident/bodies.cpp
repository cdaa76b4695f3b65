#include "resident/bodies.h"

#include <algorithm>

#include "atom.h"
#include "domain.h"
#include "resident/body_deal.h"
#include "stock/data.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// What tells the keys of one fix apart.
enum Sum : std::uint8_t { of_step, of_atoms, of_output, unsummed };

// For a team whose lanes get two to four of these terms each, up to a warp.
int lane_bits_to_sum(std::int64_t terms) {
  int bits = 0;
  while (bits < 5 && 4 << bits <= terms) ++bits;
  return bits;
}

// Cuts the roster into slices, by the sizes of the bodies alone, and so alike on every engine.
std::vector<BodySlice> cut(DealtBodies &dealt, BodyTable &table) {
  table.atom_lane_bits =
      lane_bits_to_sum(dealt.all_members / std::max<std::int64_t>(dealt.all_bodies, 1));
  const int longest = std::max(16, 4 << table.atom_lane_bits);
  const auto slices_of = [&](int size) { return std::max(1, (size + longest - 1) / longest); };
  std::vector<BodySlice> all;
  int first = 0;
  for (int k = 0; k < table.count; ++k) {
    RigidBody &body = dealt.bodies[k];
    const int last = first + dealt.sizes[k];
    body.first_slice = static_cast<int>(all.size());
    body.slices = slices_of(dealt.sizes[k]);
    for (int at = first, n = 0; n < body.slices; ++n, at += longest) {
      all.push_back({k, at, std::min(at + longest, last)});
    }
    first = last;
  }
  table.slice_count = static_cast<int>(all.size());
  table.slice_lane_bits = lane_bits_to_sum(slices_of(dealt.largest));
  return all;
}

}  // namespace

void ResidentBodies::send(ResidentSystem &system) {
  stock_->relink();
  DealtBodies dealt = deal_bodies(lmp_, system.routes(), *stock_);
  table_.count = static_cast<int>(dealt.bodies.size());
  table_.counted = dealt.counted;
  table_.flat = lmp_->domain->dimension == 2;
  table_.slices = slices_.upload(system, cut(dealt, table_));
  table_.roster = roster_.upload(system, dealt.roster);
  table_.members = members_.upload(system, dealt.members);
  table_.postures = postures_.upload(system, dealt.postures);
  table_.bodies = bodies_.upload(system, dealt.bodies);
  on_device_ = true;
}

// While the device is ahead, a new revision stands for groups or types, which bodies do not go by.
BodyAction ResidentBodies::current(ResidentSystem &system) {
  const bool revised = sent_.is_new(system);
  if (on_host_ && (revised || !on_device_)) send(system);
  for (const Operation::Remap &map : std::exchange(maps_, {})) {
    system.apply({this, unsummed}, all_atoms, MapBodies{{{}, table_}, map});
    on_host_ = false;
  }
  return {{}, table_};
}

void ResidentBodies::fetch() {
  ResidentSystem *system = instance_of(lmp_).resident;
  if (system != nullptr && !maps_.empty()) current(*system);
  // Between runs the host is behind only if the device has failed, and has lost them.
  maps_.clear();
  if (std::exchange(on_host_, true) || system == nullptr) return;
  std::vector<Ledger<RigidBody>::Entry> counted;
  for (const RigidBody &body : download(*system, table_.bodies, table_.counted))
    counted.push_back({body.id, body});
  std::vector<int> ids(stock_->count());
  for (int k = 0; k < stock_->count(); ++k) ids[k] = stock_->id_of(k);
  int k = 0;
  for (const auto &body : Ledger<RigidBody>(system->routes().team(), counted).find(ids)) {
    if (body) stock_->write(k, *body);
    ++k;
  }
  if (system->routes().team().ranks() > 1) stock_->relink();
}

void ResidentBodies::leave_to_host() {
  if (on_device_) fetch();
  on_device_ = false;
}

void ResidentBodies::advance(ResidentSystem &system, const BodyStep &step) {
  system.apply({this, of_step}, all_atoms, AdvanceBodies{current(system), step});
  on_host_ = false;
}

void ResidentBodies::kick(ResidentSystem &system, KickBodies action) {
  action.table = current(system).table;
  system.apply({this, of_step}, all_atoms, action);
  on_host_ = false;
}

std::pair<double, double> ResidentBodies::kinetic(ResidentSystem &system) {
  const std::vector<double> sums = system.sums({this, of_step});
  return {sums[0], sums[1]};
}

// Each half goes to the host at once: a barostat that comes later reads the first on its own.
void ResidentBodies::move_atoms(ResidentSystem &system, bool with_places, double kick,
                                const Virials &virials) {
  const Key key{this, of_atoms};
  const Following common{current(system), kick, virials.by_atom};
  if (virials.total == nullptr && virials.by_atom == nullptr) {
    return with_places ? system.apply(key, all_atoms, PlaceMembers{common})
                       : system.apply(key, all_atoms, KickMembers{common});
  }
  with_places ? system.apply(key, all_atoms, PlaceMembersAndTally{common})
              : system.apply(key, all_atoms, KickMembersAndTally{common});
  if (virials.total == nullptr) return;
  const std::vector<double> half = system.share(system.sums(key));
  for (int k = 0; k < 6; ++k) virials.total[k] += half[k];
}

void ResidentBodies::follow_box(const Box &before, const Box &after) {
  maps_.push_back({after.edges * before.edges.inverse(), before.lo, after.lo});
}

void ResidentBodies::wrap(ResidentSystem &system) {
  system.apply({this, unsummed}, all_atoms, WrapBodies{current(system), box_of(lmp_)});
  on_host_ = false;
}

std::vector<double> ResidentBodies::energies(ResidentSystem &system) {
  return system.measure({this, of_output}, all_atoms, BodyEnergies{current(system)});
}

}  // namespace gale
