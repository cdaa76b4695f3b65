// The twin of a /chunk compute.
#pragma once

#include <utility>
#include <vector>

#include "compute/chunks.h"
#include "compute/twin.h"
#include "compute_chunk.h"
#include "formulas/actions/chunks.h"
#include "resident/operations.h"

namespace gale {

// For each chunk, the count of its atoms and then their sums.
class SumsByChunk {
 public:
  SumsByChunk(std::vector<double> values, int terms)
      : values_(std::move(values)), width_(1 + terms) {}
  const double *operator[](int chunk) const { return &values_[chunk * width_ + 1]; }
  double count(int chunk) const { return values_[chunk * width_]; }

 private:
  std::vector<double> values_;
  std::size_t width_;
};

template <class Stock>
class ChunkTwin : public ComputeTwin<Stock> {
 public:
  using ComputeTwin<Stock>::ComputeTwin;

  std::string host_only() const override { return DeviceChunks::host_only(*this->cchunk); }
  Words inputs() const override { return DeviceChunks::inputs(*this->cchunk); }

  void compute_array() override {
    // NOLINTNEXTLINE(bugprone-parent-virtual-call): that is the part which makes room
    const auto make_room = [&] { this->LAMMPS_NS::ComputeChunk::compute_array(); };
    if (!begin(make_room)) return array_on_host();
    fill();
  }

 protected:
  virtual void fill() = 0;
  void array_on_host() { Stock::compute_array(); }
  bool begin_vector() {
    // NOLINTNEXTLINE(bugprone-parent-virtual-call): that is the part which makes room
    return begin([&] { this->LAMMPS_NS::ComputeChunk::compute_vector(); });
  }

  // False where the stock code has to do the work. That of `prepare` makes room for the results.
  template <class Prepare>
  bool begin(const Prepare &prepare) {
    system_ = this->device();
    if (system_ == nullptr) return false;
    bins_ = chunks_.assign(*system_, *this->cchunk);
    const DeviceChunks::AsAssigned assigned(*this->cchunk);
    without_atoms(this->lmp, prepare);
    return true;
  }

  template <class A>
  SumsByChunk sums(const A &action) {
    return {system_->measure(this, this->groupbit, action), action.terms()};
  }

  // The weighted means. The weights go to `totals`, unless those that are there are to be kept.
  std::vector<Vec3d> means(ChunkMoments::Kind kind, double *totals, bool keeps_totals = false) {
    const SumsByChunk all = sums(ChunkMoments{bins_, kind});
    std::vector<Vec3d> found(bins_.count);
    for (int k = 0; k < bins_.count; ++k) {
      if (!keeps_totals) totals[k] = all[k][3];
      if (totals[k] > 0)
        found[k] = {all[k][0] / totals[k], all[k][1] / totals[k], all[k][2] / totals[k]};
    }
    return found;
  }

  // For the moments about them.
  const Vec3d *centers(ChunkMoments::Kind kind = ChunkMoments::weighed) {
    return centers_.upload(*system_, means(kind, this->masstotal));
  }
  SumsByChunk about(const Vec3d *centers, ChunkMoments::Kind kind) {
    return sums(ChunkMoments{bins_, kind, centers});
  }

  ResidentSystem *system_ = nullptr;
  Bins bins_{};

 private:
  DeviceChunks chunks_;
  DeviceArray<Vec3d> centers_{"centers of chunks"};
};

}  // namespace gale
