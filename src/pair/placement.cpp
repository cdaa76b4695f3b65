#include "pair/placement.h"

#include <algorithm>
#include <array>

#include "atom.h"
#include "base/backends.h"
#include "comm.h"
#include "compute.h"
#include "error.h"
#include "force.h"
#include "modify.h"
#include "stock/defined.h"
#include "stock/internals.h"
#include "stock/thread_count.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// What only the inherited code can do.
std::string uncovered_for_all(LAMMPS *lmp) {
  if (lmp->update->whichflag == 1 && utils::strmatch(lmp->update->integrate_style, "^respa")) {
    return "run_style respa needs the stock code";
  }
  if (utils::strmatch(lmp->force->pair_style, "^hybrid/molecular")) {
    return "pair_style hybrid/molecular needs the stock code";
  }
  // It takes the virial from the forces on all atoms and ghosts, which a full list does not give.
  if (scales_by_atom(lmp->force->pair)) {
    return "pair_style hybrid/scaled with an atom-style variable needs the stock code";
  }
  if (comm_reduces_ghosts(lmp)) {
    return "comm_modify reduce/multi leaves too few ghosts for a full list";
  }
  // These register with the pair style only after it has chosen.
  for (const Compute *compute : computes_of(*lmp->modify)) {
    if (utils::strmatch(compute->style, "/tally$")) {
      return fmt::format("compute {} needs the stock code", compute->style);
    }
  }
  return {};
}

}  // namespace

Placement choose_device(LAMMPS *lmp, const PairTraits &traits,
                        const std::function<std::string()> &uncovered) {
  const std::optional<Device> asked = settings_of(lmp).device;
  if (asked == Device::stock) {
    return traits.has_stock ? Placement{Device::stock, "'gale device stock' is set"}
                            : Placement{Device::host, {}};
  }
  if (asked == Device::cuda) {
    const std::string complaint = open_gpus(lmp);
    if (!complaint.empty()) lmp->error->all(FLERR, "GALE cannot use 'device cuda': {}", complaint);
  }
  if (traits.has_stock) {
    std::string reason = uncovered_for_all(lmp);
    if (reason.empty()) reason = uncovered();
    if (!reason.empty()) return {Device::stock, reason};
  }
  if (lmp->atom->ntypes > max_types) {
    lmp->error->all(FLERR, "GALE takes up to {} atom types, and this system has {}", max_types,
                    lmp->atom->ntypes);
  }
  if (asked) return {*asked, {}};

  const std::string reason =
      lmp->atom->natoms < traits.atoms_for_gpu
          ? fmt::format("a GPU does not pay below {} atoms", traits.atoms_for_gpu)
          : open_gpus(lmp);
  if (reason.empty()) return {Device::cuda, {}};
  return {traits.host_beats_stock || !traits.has_stock ? Device::host : Device::stock, reason};
}

Placement place(LAMMPS *lmp, GalePair &style) {
  Placement chosen = choose_device(lmp, style.traits(), [&] { return style.uncovered(); });
  if (chosen.device == Device::stock) return chosen;
  const std::string fault = style.prepare();
  return fault.empty() ? chosen : Placement{Device::stock, "GALE cannot tabulate it", fault};
}

Backend &module_for(LAMMPS *lmp, Device device) {
  Backend &chosen = backend(device);
  chosen.set_debug(settings_of(lmp).debug);
  chosen.set_threads(threads_of_this_rank(lmp));
  if (device == Device::host) chosen.open(0);
  return chosen;
}

}  // namespace gale
