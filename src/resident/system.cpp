#include "resident/system.h"

#include <algorithm>
#include <stdexcept>

#include "formulas/actions/regions.h"
#include "modify.h"
#include "resident/operations.h"
#include "resident/residence.h"
#include "stock/data.h"
#include "stock/regions.h"

using namespace LAMMPS_NS;

namespace gale {

// Having waited for the device anyway, this collects the totals, which a barostat asks for next.
template <class Values>
Values ResidentSystem::with_totals(Values values) {
  residence_.forces().collect_totals();
  return values;
}

std::vector<double> ResidentSystem::share(std::vector<double> sums) const {
  if (residence_.team().rank() != 0) std::fill(sums.begin(), sums.end(), 0);
  return sums;
}

void ResidentSystem::regulate(const Regulation &regulation) {
  Regulation own = regulation;
  if (own.kind == Regulation::measure) own.measuring.may_fuse = caller_.has_sequels;
  if (caller_.sequel != nullptr) return static_cast<void>(caller_.sequel->items.emplace_back(own));
  Integrator &integrator = residence_.coherence().device().integrator();
  regulators().expect(own);
  integrator.regulate(own);
  residence_.coherence().note_device_wrote(0);
}

Regulators &ResidentSystem::regulators() { return residence_.regulators(); }
const Box &ResidentSystem::listed_box() { return residence_.rebuilds().listed_box(); }
void ResidentSystem::owe_virial(DeviceFix &fix) { residence_.forces().await_virial_of(fix); }

void ResidentSystem::push(const Operation &operation) {
  if (caller_.sequel != nullptr)
    return static_cast<void>(caller_.sequel->items.emplace_back(operation));
  residence_.coherence().device().integrator().push(operation);
  residence_.coherence().note_device_wrote(written_by(operation));
}

void ResidentSystem::apply(Key key, const Selection &selection, const char *label,
                           const void *action, Columns writes) {
  if (caller_.late) throw std::logic_error("a late sample has asked for the atoms");
  routes().introduce_partners(residence_.coherence().device().transfer());
  residence_.dynamics().actions().apply(key, label, action, selection, box_of(lmp_));
  residence_.coherence().note_device_wrote(writes);
}

std::vector<double> ResidentSystem::sums(Key key) {
  return with_totals(residence_.dynamics().actions().sums(key));
}

RegionShape ResidentSystem::shape_of(Region *region, bool update) {
  if (region != nullptr && update) region->prematch();
  if (region == nullptr || is_plain(region)) return plain_shape(region);
  auto *marks = static_cast<std::uint32_t *>(
      memory(region, "atoms in a region", engine_atoms() * sizeof(std::uint32_t)));
  for (const RegionPart &part : parts_of(*region))
    apply(region, all_atoms, MarkPart{{}, marks, part});
  RegionShape shape{RegionShape::marked};
  shape.marks = marks;
  return shape;
}

std::array<double, 6> ResidentSystem::kinetic(int group_bit, bool translation, bool rotation) {
  const KineticSum sum{group_bit, translation, rotation, caller_.acts};
  if (caller_.late) return residence_.forces().kept_kinetic(sum);
  return with_totals(residence_.coherence().device().integrator().kinetic(sum));
}

bool ResidentSystem::relist() {
  return residence_.rebuilds().rebuild_on_device([] {});
}

void *ResidentSystem::memory(const void *owner, const char *name, std::size_t bytes) {
  return residence_.coherence().device().actions().memory(owner, name, bytes);
}

void ResidentSystem::upload(void *device, const void *host, std::size_t bytes) {
  if (bytes == 0) return;
  residence_.dynamics().actions().upload(device, host, bytes);
  instance_of(lmp_).traffic.count_bytes(static_cast<std::int64_t>(bytes));
}

void ResidentSystem::download(const void *device, void *host, std::size_t bytes) {
  if (bytes == 0) return;
  residence_.dynamics().actions().download(device, host, bytes);
  instance_of(lmp_).traffic.count_bytes(static_cast<std::int64_t>(bytes));
}

int ResidentSystem::engine_atoms() {
  residence_.coherence().send_changes();  // which may load other atoms
  return routes().engine_atoms();
}

Atoms ResidentSystem::engine_labels() {
  return residence_.team().ranks() == 1
             ? residence_.mirror().own_arrays()
             : routes().stage(residence_.coherence().columns() & column::labels);
}

Routes &ResidentSystem::routes() { return residence_.routes(); }

std::int64_t ResidentSystem::revision() { return residence_.coherence().revision(); }

std::int64_t ResidentSystem::changes() { return residence_.coherence().changes(); }

bool ResidentSystem::has_tallies() {
  residence_.coherence().send_changes();
  return residence_.forces().has_tallies();
}

void ResidentSystem::fetch(Fields fields, const std::string &cause) {
  residence_.coherence().fetch(fields, cause);
}

void ResidentSystem::check_fixes() {
  for (int k = 0; k < lmp_->modify->nfix; ++k) {
    if (auto *twin = dynamic_cast<DeviceFix *>(lmp_->modify->fix[k])) twin->check(*this);
  }
}

}  // namespace gale
