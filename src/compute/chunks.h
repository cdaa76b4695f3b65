// Which chunk each of the device's atoms is in.
//
// The device sorts them into the bins of compute chunk/atom. For any other chunks the stock code
// decides on the host, and its answer is sent up: once, if it goes by the atoms' labels alone.
#pragma once

#include <string>

#include "base/scoped.h"
#include "compute_chunk_atom.h"
#include "formulas/actions/histograms.h"
#include "resident/arrays.h"

namespace gale {

class DeviceChunks {
 public:
  // While this lives, stock code takes the chunks of this step for done.
  class AsAssigned {
   public:
    explicit AsAssigned(LAMMPS_NS::ComputeChunkAtom &chunks);

   private:
    Scoped<LAMMPS_NS::bigint> counted_, assigned_;
  };

  // As those of DeviceStyle.
  static std::string host_only(const LAMMPS_NS::ComputeChunkAtom &chunks);
  static Words inputs(const LAMMPS_NS::ComputeChunkAtom &chunks);

  // For this step. It brings the number of chunks, their volumes and coordinates up to date, but
  // perhaps not the host's atoms' chunks.
  Bins assign(ResidentSystem &system, LAMMPS_NS::ComputeChunkAtom &chunks);

 private:
  const int *assign_on_host(ResidentSystem &system, LAMMPS_NS::ComputeChunkAtom &chunks);

  AtomArray<int> bin_of_{"atoms' chunks"};
  Revision sent_;
};

}  // namespace gale
