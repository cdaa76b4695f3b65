#include "domains/shipment.h"

#include <numeric>

namespace gale {
namespace {

// One thread an atom.
template <bool packs>
struct MoveCargo {
  Cargo cargo;
  Span<std::uint32_t> messages;
  Span<const int> atoms, place;
  int first, width;
  SiteWriter sites{};

  GALE_INLINE void operator()(int item) const {
    const int named = atoms ? atoms[item] : item;
    const int row = place ? place[named] : first + named;
    std::uint32_t *word = messages.range(std::int64_t{item} * width, width);
    const Stance stance = cargo.stance;
    if constexpr (packs) {
      stance.pack(word, row, stance.x ? stance.x[row] : Vec3d{});
    } else {
      stance.unpack(word, row);
      if (sites.centers) sites.write_all(sites.trail(row, false), stance.x[row], sites.edges);
    }
    word += stance.width();
    for (int k = 0; k < cargo.count; ++k) {
      const Words array = cargo.arrays[k];
      for (int w = 0; w < array.width; ++w, ++word) {
        (packs ? *word : array(row, w)) = packs ? array(row, w) : *word;
      }
    }
  }
};

struct AddReturned {
  Span<const double> messages;
  Span<double> sums;
  Span<const int> atoms, place;
  int width;

  GALE_INLINE void operator()(int item) const {
    const std::int64_t row = place ? place[atoms[item]] : atoms[item];
    for (int k = 0; k < width; ++k)
      add_atomically(sums[row * width + k], messages[std::int64_t{item} * width + k]);
  }
};

}  // namespace

int Shipment::arrivals() const { return std::accumulate(in_counts.begin(), in_counts.end(), 0); }

void Shipment::pack(const Cargo &cargo, Span<const int> place) {
  cargo_ = cargo;
  out_.resize_amply(senders.size() * cargo.width());
  launch("gale::pack_atoms", cargo.width() > 0 ? static_cast<int>(senders.size()) : 0,
         MoveCargo<true>{cargo, out_.span(), senders.view(), place, 0, cargo.width()});
  packed_.queue();
}

void Shipment::adopt(const Cargo &cargo, Buffer<std::uint32_t> &words, Milestone *ready) {
  cargo_ = cargo;
  out_.swap(words);
  ready != nullptr ? packed_.swap(*ready) : packed_.queue();
}

// From `out_` to `in_`, in rows of so many words.
void Shipment::trade(Profile::Kind kind, const std::vector<int> &sent,
                     const std::vector<int> &received, int width) {
  in_.resize_amply(std::accumulate(received.begin(), received.end(), std::size_t{0}) * width);
  link_.trade(kind, packed_, {out_.data(), sent}, {in_.data(), received},
              width * sizeof(std::uint32_t));
}

void Shipment::send_back(Buffer<double> &sums, int width, int first, Span<const int> place) {
  const std::size_t count = std::size_t{1} * arrivals() * width;
  double *const returned = sums.data() + std::size_t{1} * first * width;
  out_.resize_amply(2 * count);
  runtime::copy(out_.data(), returned, count * sizeof(double));
  runtime::zero(returned, count * sizeof(double));
  packed_.queue();
  trade(Profile::halo, in_counts, out_counts, 2 * width);
  launch("gale::add_returned", static_cast<int>(senders.size()),
         AddReturned{{reinterpret_cast<const double *>(in_.data()), in_.size() / 2},
                     sums.span(),
                     senders.view(),
                     place,
                     width});
}

void Shipment::deliver(Profile::Kind kind, int first, const SiteWriter &sites) {
  const int width = cargo_.width();
  trade(kind, out_counts, in_counts, width);
  launch("gale::unpack_atoms", width > 0 ? arrivals() : 0,
         MoveCargo<false>{cargo_, in_.span(), rows.view(), {}, first, width, sites});
}

}  // namespace gale
