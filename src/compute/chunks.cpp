#include "compute/chunks.h"

#include <typeinfo>

#include "arg_info.h"
#include "atom.h"
#include "domain.h"
#include "resident/operations.h"
#include "stock/data.h"
#include "stock/regions.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// Settings of compute chunk/atom, which numbers them in its source file.
constexpr int reduced_units = 2, discard_none = 0, discard_mixed = 1, discard_all = 2;
constexpr int only_once = 0, at_every_step = 2;

Region *region_of(const ComputeChunkAtom &chunks) {
  return chunks.regionflag != 0 ? chunks.domain->get_region_by_id(chunks.idregion) : nullptr;
}

bool device_bins(const ComputeChunkAtom &chunks) {
  return chunks.binflag != 0 && chunks.compress == 0 && chunks.idsflag == at_every_step &&
         device_knows(region_of(chunks));
}

// Chunks that are found once are found in the set-up.
bool follows_labels(const ComputeChunkAtom &chunks) {
  const bool by_label = chunks.which == ArgInfo::TYPE || chunks.which == ArgInfo::MOLECULE;
  return (chunks.idsflag == only_once && chunks.invoked_ichunk >= 0) ||
         (by_label && chunks.regionflag == 0 && chunks.idsflag == at_every_step);
}

Shells shells_of(const ComputeChunkAtom &chunks) {
  const Box box = box_of(chunks.lmp);
  Shells shells;
  if (chunks.which == ArgInfo::BINSPHERE) {
    shells = {chunks.nchunk,
              {true, true, true},
              vector_at(chunks.sorigin),
              chunks.sradmin,
              chunks.sinvrad};
  } else if (chunks.which == ArgInfo::BINCYLINDER) {
    const int axis = chunks.dim[0];
    shells = {chunks.ncbin,
              {axis != 0, axis != 1, axis != 2},
              vector_at(chunks.corigin),
              chunks.cradmin,
              chunks.cinvrad};
  }
  shells.keeps_all = chunks.discard != discard_all;
  shells.nearest_image = chunks.pbcflag != 0;
  shells.lo = box.lo;
  shells.hi = box.hi;
  const Domain &domain = *chunks.domain;
  shells.period = {domain.xperiodic * domain.xprd, domain.yperiodic * domain.yprd,
                   domain.zperiodic * domain.zprd};
  return shells;
}

BinPositions binning_of(ResidentSystem &system, const ComputeChunkAtom &chunks, int *bin_of) {
  const Domain &domain = *chunks.domain;
  const bool reduced = chunks.scaleflag == reduced_units;
  const double *h = domain.h_inv;
  BinPositions bins{{},
                    bin_of,
                    {chunks.groupbit, system.shape_of(region_of(chunks))},
                    shells_of(chunks),
                    {},
                    chunks.which == ArgInfo::BINSPHERE ? 0 : chunks.ndim,
                    reduced,
                    vector_at(domain.boxlo),
                    {h[0], h[1], h[2], h[3], h[4], h[5]}};
  for (int k = 0; k < bins.dimensions; ++k) {
    const int axis = chunks.dim[k];
    const auto keeps = [&](const int *bounded) {
      return chunks.discard == discard_none ||
             (chunks.discard == discard_mixed && bounded[axis] == 0);
    };
    bins.layers[k] = {chunks.nlayers[k],
                      axis,
                      chunks.offset[k],
                      chunks.invdelta[k],
                      domain.periodicity[axis] != 0,
                      reduced ? 0 : domain.boxlo[axis],
                      reduced ? 1 : domain.boxhi[axis],
                      reduced ? 1 : domain.prd[axis],
                      keeps(chunks.minflag),
                      keeps(chunks.maxflag)};
  }
  return bins;
}

}  // namespace

DeviceChunks::AsAssigned::AsAssigned(ComputeChunkAtom &chunks)
    : counted_(chunks.invoked_setup, chunks.update->ntimestep),
      assigned_(chunks.invoked_ichunk, chunks.update->ntimestep) {}

std::string DeviceChunks::host_only(const ComputeChunkAtom &chunks) {
  return typeid(chunks) == typeid(ComputeChunkAtom) ? "" : "with the chunks of another plugin";
}

Words DeviceChunks::inputs(const ComputeChunkAtom &chunks) {
  if (device_bins(chunks)) return reference_to(region_of(chunks));
  return chunks.idsflag == only_once ? Words{} : Words{std::string("c_") + chunks.id};
}

Bins DeviceChunks::assign(ResidentSystem &system, ComputeChunkAtom &chunks) {
  if (!device_bins(chunks)) {
    const int *bin_of = assign_on_host(system, chunks);
    return {bin_of, chunks.nchunk};
  }
  // Whoever needs the atoms' chunks on the host in this step must still have them assigned.
  if (chunks.invoked_ichunk != chunks.update->ntimestep) chunks.invoked_ichunk = -1;
  {
    const Scoped<int> everywhere(chunks.regionflag, 0);
    without_atoms(chunks.lmp, [&] { chunks.setup_chunks(); });
  }
  int *bin_of = bin_of_.on(system);
  system.apply(this, all_atoms, binning_of(system, chunks, bin_of));
  return {bin_of, chunks.nchunk};
}

const int *DeviceChunks::assign_on_host(ResidentSystem &system, ComputeChunkAtom &chunks) {
  const bool is_counted_anew = chunks.nchunkflag != only_once && chunks.lockfix == nullptr;
  if (!sent_.is_new(system) && follows_labels(chunks)) {
    const Domain &domain = *chunks.domain;
    if (is_counted_anew && chunks.binflag == 0)
      chunks.chunk_volume_scalar =
          domain.xprd * domain.yprd * (domain.dimension == 3 ? domain.zprd : 1);
    if (chunks.binflag != 0) chunks.setup_chunks();  // for their volumes
    return bin_of_.on(system);
  }
  system.settle_ranks();
  const bigint now = chunks.update->ntimestep;
  const bool was_counted = chunks.invoked_setup == now;
  chunks.setup_chunks();
  // If a lock has gone since their last use on this step, counting has left the raw IDs in their
  // place. Stock goes on with those, beyond the ends of its arrays.
  if (!was_counted && chunks.invoked_setup == now && chunks.invoked_ichunk == now)
    chunks.invoked_ichunk = now - 1;
  chunks.compute_ichunk();
  // When the lock goes, their number may change.
  if (chunks.nchunkflag != only_once && chunks.invoked_setup != now) sent_.forget();
  std::vector<int> bin_of(chunks.ichunk, chunks.ichunk + chunks.atom->nlocal);
  for (int &bin : bin_of) --bin;
  return bin_of_.upload(system, bin_of.data());
}

}  // namespace gale
