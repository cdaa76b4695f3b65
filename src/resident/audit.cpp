#include "resident/audit.h"

#include <cmath>
#include <cstring>
#include <string_view>

#include "atom.h"
#include "comm.h"
#include "error.h"
#include "force.h"
#include "modify.h"
#include "stock/data.h"
#include "stock/defined.h"
#include "stock/names.h"

using namespace LAMMPS_NS;

namespace gale {

void poison_all_but(LAMMPS *lmp, Residence &residence, Fields reads) {
  residence.coherence().send_changes();  // the device must have what the host is about to lose
  const Fields with_ghosts = field::lists | column::tallies;
  const bool ghosts = reads.has_any(with_ghosts);
  if (ghosts) reads |= column::x | column::orientation | column::dipole;
  const Columns poisoned = column::motion & ~column::search & ~reads.columns();
  const Atoms atoms = residence.mirror().arrays();
  constexpr int not_a_number = 0xff;
  for_each_column(
      poisoned,
      [&](Columns, auto *array) {
        if (array != nullptr)
          std::memset(static_cast<void *>(array), not_a_number, atoms.owned * sizeof *array);
      },
      atoms);
  residence.mirror().scatter(poisoned);
  residence.coherence().forget(poisoned);
  if (ghosts || lmp->atom->nghost == 0) return;
  std::memset(lmp->atom->x[atoms.owned], not_a_number, lmp->atom->nghost * sizeof(Vec3d));
  residence.coherence().forget(field::ghosts);
}

HiddenResults::HiddenResults(LAMMPS *lmp, Residence &residence, Fields reads,
                             const std::string &visitor) {
  const std::size_t atoms = lmp->atom->nlocal;
  if (lmp->comm->nprocs > 1 || atoms == 0) return;
  Pair *pair = lmp->force->pair;
  if (pair != nullptr && !reads.has_any(column::tallies) && residence.forces().has_tallies()) {
    if (pair->eflag_atom != 0) hide([pair] { return pair->eatom; }, atoms);
    if (pair->vflag_atom != 0) hide([pair] { return pair->vatom[0]; }, 6 * atoms);
  }
  for (Fix *fix : fixes_of(*lmp->modify)) {
    const bool own = visitor == fmt::format("fix {} {}", fix->id, stock_name(fix->style));
    const auto *twin = dynamic_cast<const DeviceFix *>(fix);
    if (reads.has_any(field::fix_data) || own || twin == nullptr || !twin->keeps_output_on_device())
      continue;
    if (fix->peratom_flag != 0 && fix->array_atom != nullptr)
      hide([fix] { return fix->array_atom[0]; }, fix->size_peratom_cols * atoms);
  }
}

void HiddenResults::hide(const std::function<double *()> &array, std::size_t size) {
  hidden_.push_back({array, {array(), array() + size}});
  std::fill_n(array(), size, NAN);
}

// What has been fetched meanwhile stands.
HiddenResults::~HiddenResults() {
  for (const auto &[array, values] : hidden_) {
    double *now = array();
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (std::isnan(now[k])) now[k] = values[k];
    }
  }
}

Checksums::Checksums(const Atoms &atoms, Columns columns) : columns_(columns) {
  for_each_column(
      columns,
      [&](Columns bit, const auto *array) {
        if (array == nullptr) return;
        hashes_[bit] = std::hash<std::string_view>()(
            {reinterpret_cast<const char *>(array), atoms.owned * sizeof *array});
      },
      atoms);
}

void Checksums::verify(LAMMPS *lmp, const Atoms &atoms, const std::string &suspect) const {
  if (Checksums(atoms, columns_).hashes_ == hashes_) return;
  lmp->error->one(FLERR, "GALE audit: {} has changed per-atom data that it was not to", suspect);
}

}  // namespace gale
