// Every rank's atoms on every rank, for sums over all pairs. A rank's own atoms come first.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "base/messages.h"
#include "interface/system.h"

namespace gale {

class GatheredAtoms {
 public:
  explicit GatheredAtoms(MPI_Comm world) : world_(world) {}

  // Collective. The result points into this object.
  Atoms gather(const Atoms &own) {
    int rank = 0;
    MPI_Comm_rank(world_, &rank);
    counts_ = counts_of_ranks(world_, own.owned);
    first_ = std::accumulate(counts_.begin(), counts_.begin() + rank, 0);
    total_ = std::accumulate(counts_.begin(), counts_.end(), 0);
    Atoms all;
    all.owned = own.owned;
    all.total = total_;
    all.x = collect(own.x, x_);
    all.type = collect(own.type, type_);
    all.tag = collect(own.tag, tag_);
    all.charge = collect(own.charge, charge_);
    return all;
  }

  // Collective. Fills in the other ranks' values behind this rank's.
  void complete(double *values) { std::copy_n(collect(values, scratch_), total_, values); }

 private:
  template <class T>
  T *collect(const T *own, std::vector<T> &all) const {
    gather_on_all(world_, own, counts_, all);
    std::rotate(all.begin(), all.begin() + first_, all.end());
    return all.data();
  }

  MPI_Comm world_;
  int first_ = 0,
      total_ = 0;  // in the order of the ranks, where this one's atoms begin and all end
  std::vector<int> counts_, type_, tag_;
  std::vector<Vec3d> x_;
  std::vector<double> charge_, scratch_;
};

}  // namespace gale
