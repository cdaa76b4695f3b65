// Transforms that several engines share. Each adds up a slab of the mesh from the engines' bricks
// and transforms its planes. It then trades them for some rows of all planes, which it transforms
// along z. The way back is the same, with three spectra.
#pragma once

#include "kspace/bricks.h"
#include "kspace/transforms.h"

namespace gale {

struct TakeBrick {
  BrickPoints points;
  Span<Count> quanta, items;

  GALE_INLINE void operator()(int item) const {
    Count &own = quanta[points[item]];
    items[item] = own;
    own = 0;
  }
};

struct AddBricks {
  BrickPoints points;
  Span<const Count> items;
  Span<Count> slab;

  GALE_INLINE void operator()(int item) const {
    if (items[item] != 0) Kokkos::atomic_add(&slab[points[item]], items[item]);
  }
};

template <class Real>
struct CutBricks {
  BrickPoints points;
  Span<const Real> slabs;
  Span<Vec3<Real>> items;
  std::int64_t slab_points;

  GALE_INLINE void operator()(int item) const {
    const int p = points[item];
    items[item] = {slabs[p], slabs[slab_points + p], slabs[2 * slab_points + p]};
  }
};

template <class Real>
struct LayBrick {
  BrickPoints points;
  Span<const Vec3<Real>> items;
  Span<Triple<Real>> triples;

  GALE_INLINE void operator()(int item) const { triples[points[item]] = {items[item]}; }
};

// Between whole planes, by spectrum, and messages: by engine, plane, spectrum and row.
template <class Real>
struct Regroup {
  Span<Complex<Real>> planes, messages;
  int row_length, rows, plane_count, engines;
  bool back;  // with three spectra

  GALE_INLINE void operator()(int mode) const {
    const int row = mode / row_length;
    const int plane = row / rows;
    const int y = row - plane * rows;
    const Stretch theirs = Stretch::around(y, engines, rows);
    const std::int64_t spectra = back ? 3 : 1;
    for (int k = 0; k < spectra; ++k) {
      const std::int64_t there = theirs.first * spectra * plane_count +
                                 (plane * spectra + k) * theirs.count + (y - theirs.first);
      Complex<Real> &item = messages[there * row_length + (mode - row * row_length)];
      Complex<Real> &own = planes[std::int64_t{k} * plane_count * rows * row_length + mode];
      (back ? own : item) = back ? item : own;
    }
  }
};

template <class Real>
class SharedTransforms : public Transforms<Real> {
 public:
  SharedTransforms(const MeshSpec &mesh, Link &link)
      : link_(link),
        n_(mesh.points),
        row_length_(n_.x / 2 + 1),
        slab_(Stretch::of(link.self(), link.count(), n_.z)),
        rows_(Stretch::of(link.self(), link.count(), n_.y)),
        slab_points_(n_.x * n_.y * slab_.count),
        slab_modes_(row_length_ * n_.y * slab_.count),
        columns_(row_length_ * rows_.count) {
    for (int engine = 0; engine < link.count(); ++engine) {
      of_slab_.push_back(slab_.count * Stretch::of(engine, link.count(), n_.y).count);
      of_rows_.push_back(rows_.count * Stretch::of(engine, link.count(), n_.z).count);
    }
    quanta_.zeroed(slab_points_);
    meshes_.resize(std::size_t{3} * slab_points_);
    for (auto *modes : {&planes_, &messages_}) modes->resize(std::size_t{3} * slab_modes_);
    charge_.resize(std::size_t{1} * columns_ * n_.z);
    spectra_.resize(3 * charge_.size());
    triples_.zeroed(std::size_t{1} * n_.x * n_.y * n_.z);
    if (slab_.count > 0) {
      const Vec3<int> plane{n_.x, n_.y, 1};
      of_planes_.emplace(Fft::forward, plane, slab_.count, meshes_.data(), planes_.data());
      back_to_planes_.emplace(Fft::backward, plane, 3 * slab_.count, meshes_.data(),
                              planes_.data());
    }
    if (columns_ > 0) {
      along_z_.emplace(Fft::forward, n_.z, columns_, charge_.data());
      back_along_z_.emplace(Fft::backward, n_.z, 3 * columns_, spectra_.data());
    }
  }

  Span<const char> prepare(const MeshSpec &mesh, const Charges &charges) override {
    bricks_.follow(*charges.territory, link_, mesh, charges.cell.stretch);
    own_charge_.resize_amply(bricks_.own().items);
    own_values_.resize_amply(bricks_.own().items);
    visitors_charge_.resize_amply(bricks_.visitors().items);
    visitors_values_.resize_amply(bricks_.visitors().items);
    return bricks_.corners();
  }

  void forward(Span<Count> quanta, Real quantum) override {
    launch("gale::pppm_take_brick", bricks_.own().items,
           TakeBrick{bricks_.own_points(), quanta, own_charge_.span()});
    trade(own_charge_, bricks_.own().counts, visitors_charge_, bricks_.visitors().counts, 1);
    launch("gale::pppm_add_bricks", bricks_.visitors().items,
           AddBricks{bricks_.visitors_points(), visitors_charge_.view(), quanta_.span()});
    launch("gale::pppm_take_charge", slab_points_,
           TakeCharge<Real>{quanta_.span(), meshes_.span(), quantum});
    run(of_planes_);
    regroup(/*back=*/false);
    trade(messages_, of_slab_, charge_, of_rows_, row_length_);
    run(along_z_);
  }

  Modes<Real> modes() const override {
    return {charge_.view(),
            spectra_.span(),
            columns_ * n_.z,
            row_length_,
            rows_.first,
            rows_.count,
            std::int64_t{3} * columns_,
            columns_};
  }

  Span<const Triple<Real>> back_to_triples() override {
    run(back_along_z_);
    trade(spectra_, of_rows_, messages_, of_slab_, 3 * row_length_);
    regroup(/*back=*/true);
    run(back_to_planes_);
    launch("gale::pppm_cut_bricks", bricks_.visitors().items,
           CutBricks<Real>{bricks_.visitors_points(), meshes_.view(), visitors_values_.span(),
                           slab_points_});
    trade(visitors_values_, bricks_.visitors().counts, own_values_, bricks_.own().counts, 1);
    launch("gale::pppm_lay_brick", bricks_.own().items,
           LayBrick<Real>{bricks_.own_points(), own_values_.view(), triples_.span()});
    return triples_.view();
  }

  StridedMesh<Real> back_to_first_mesh() override {
    back_to_triples();
    constexpr int stride = sizeof(Triple<Real>) / sizeof(Real);
    return {{reinterpret_cast<const Real *>(triples_.data()), stride * triples_.size()}, stride};
  }

 private:
  // The counts are of rows of so many elements.
  template <class T>
  void trade(const Buffer<T> &out, const std::vector<int> &sent, Buffer<T> &in,
             const std::vector<int> &received, int elements) {
    packed_.queue();
    link_.trade(Profile::mesh, packed_, {out.data(), sent}, {in.data(), received},
                elements * sizeof(T));
  }

  void regroup(bool back) {
    launch("gale::pppm_regroup", slab_modes_,
           Regroup<Real>{planes_.span(), messages_.span(), row_length_, n_.y, slab_.count,
                         link_.count(), back});
  }

  static void run(const std::optional<Fft> &fft) {
    if (fft) fft->run();
  }

  Link &link_;
  Vec3<int> n_;
  int row_length_;
  Stretch slab_, rows_;
  int slab_points_, slab_modes_, columns_;
  std::vector<int> of_slab_, of_rows_;  // the rows that each engine shares with either
  Bricks bricks_;
  Milestone packed_;

  Buffer<Count> own_charge_{"messages"}, visitors_charge_{"messages"}, quanta_{"mesh of charge"};
  Buffer<Vec3<Real>> own_values_{"messages"}, visitors_values_{"messages"};
  Buffer<Real> meshes_{"meshes"};
  Buffer<Complex<Real>> planes_{"spectra"}, messages_{"messages"};
  Buffer<Complex<Real>> charge_{"spectrum of charge"}, spectra_{"spectra"};
  Buffer<Triple<Real>> triples_{"interleaved meshes"};
  // An engine may have no planes, or no rows.
  std::optional<Fft> of_planes_, along_z_, back_along_z_, back_to_planes_;
};

}  // namespace gale
