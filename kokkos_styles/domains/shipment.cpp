#include "domains/shipment.h"

#include <cstring>
#include <numeric>

#include "core/device.h"

namespace gale {
namespace {

// One thread an atom.
template <bool packs>
struct MoveCargo {
  Cargo cargo;
  Span<std::uint32_t> messages;
  Span<const int> atoms, place;
  int first, width;

  GALE_INLINE void operator()(int item) const {
    const int named = atoms ? atoms[item] : item;
    const int row = place ? place[named] : first + named;
    std::uint32_t *word = &messages[std::int64_t{item} * width];
    if (cargo.x) {
      Vec3<float> way;
      if constexpr (packs) {
        way = (cargo.x[row] - cargo.listed[row]).as<float>();
        memcpy(word, &way, sizeof way);
      } else {
        memcpy(&way, word, sizeof way);
        cargo.x[row] = cargo.listed[row] + way.as<double>();
      }
      word += 3;
    }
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

struct Idle {
  GALE_INLINE void operator()(int /*thread*/) const {}
};

}  // namespace

// Processes that share a GPU take turns on it, and the change of turn is no part of any stage.
void rouse_device() {
  launch("gale::rouse", 1, Idle{});
  runtime::wait();
}

int Shipment::arrivals() const { return std::accumulate(in_counts.begin(), in_counts.end(), 0); }

void Shipment::pack(const Cargo &cargo, Span<const int> place) {
  cargo_ = cargo;
  out_.resize(senders.size() * cargo.width());
  in_stage(peers_, Peers::pack, [&] {
    launch("gale::pack_atoms", static_cast<int>(senders.size()),
           MoveCargo<true>{cargo, out_.span(), senders.view(), place, 0, cargo.width()});
  });
  // Also for the last unpacking, whose messages are about to be overwritten.
  if (senders.size() > 0 || arrivals() > 0) runtime::wait();
}

// From `out_` to `in_`, in rows of so many words.
void Shipment::trade(const std::vector<int> &sent, const std::vector<int> &received, int width) {
  constexpr std::size_t word = sizeof(std::uint32_t);
  in_.resize(std::accumulate(received.begin(), received.end(), std::size_t{0}) * width);
  replay::submit();  // the device works while the messages travel
  if (peers_.swaps_device_memory()) {
    peers_.swap({out_.data(), sent}, {in_.data(), received}, width * word);
  } else {
    staged_out_.resize(out_.size());
    staged_in_.resize(in_.size());
    const auto copy = [](const auto &to, const auto &from) {
      if (to.size() > 0)
        runtime::check(device::copy_beside(to.data(), from.data(), to.size() * word));
    };
    in_stage(peers_, Peers::to_host, [&] { copy(staged_out_, out_); });
    peers_.swap({staged_out_.data(), sent}, {staged_in_.data(), received}, width * word);
    in_stage(peers_, Peers::to_device, [&] { copy(in_, staged_in_); });
  }
}

void Shipment::send_back(Buffer<double> &sums, int width, int first, Span<const int> place) {
  const std::size_t count = std::size_t{1} * arrivals() * width;
  double *const returned = sums.data() + std::size_t{1} * first * width;
  out_.resize(2 * count);
  in_stage(peers_, Peers::pack, [&] {
    runtime::copy(out_.data(), returned, count * sizeof(double));
    runtime::zero(returned, count * sizeof(double));
  });
  runtime::wait();
  trade(in_counts, out_counts, 2 * width);
  in_stage(peers_, Peers::unpack, [&] {
    launch("gale::add_returned", static_cast<int>(senders.size()),
           AddReturned{{reinterpret_cast<const double *>(in_.data()), in_.size() / 2},
                       sums.span(),
                       senders.view(),
                       place,
                       width});
  });
}

void Shipment::deliver(int first) {
  const int width = cargo_.width();
  trade(out_counts, in_counts, width);
  in_stage(peers_, Peers::unpack, [&] {
    launch("gale::unpack_atoms", arrivals(),
           MoveCargo<false>{cargo_, in_.span(), rows.view(), {}, first, width});
  });
}

void add_over_engines(Peers &peers, Buffer<unsigned long long> &values,
                      Pinned<unsigned long long> &staged) {
  if (peers.alone()) return;
  staged.resize(values.size());
  in_stage(peers, Peers::to_host, [&] { values.download(staged.data()); });
  runtime::wait();
  peers.add_integers(staged.data(), staged.size());
  in_stage(peers, Peers::to_device, [&] {
    runtime::copy(values.data(), staged.data(), staged.size() * sizeof *staged.data());
  });
}

}  // namespace gale
