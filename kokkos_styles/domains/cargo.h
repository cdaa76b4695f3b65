// What a message holds of an atom, as 32-bit words.
#pragma once

#include "core/milestone.h"
#include "core/sums.h"
#include "core/words.h"
#include "interface/math.h"
#include "interface/system.h"

namespace gale {

// Where an atom is and how it is turned. Each part may be absent.
struct Stance {
  Span<Vec3d> x;
  // If given, a position travels as three floats: the way from where both ends have listed the
  // atom.
  Span<const Vec3d> listed;
  Span<Quaternion> orientation;

  GALE_INLINE int width() const { return (listed ? 3 : x ? 6 : 0) + (orientation ? 8 : 0); }

  GALE_INLINE void pack(std::uint32_t *word, int row, const Vec3d &at) const {
    if (orientation) put(word, orientation[row]);
    if (listed) {
      put(word, (at - listed[row]).as<float>());
    } else if (x) {
      put(word, at);
    }
  }

  GALE_INLINE void unpack(const std::uint32_t *word, int row) const {
    if (orientation) orientation[row] = take<Quaternion>(word);
    if (listed) {
      x[row] = listed[row] + take<Vec3<float>>(word).as<double>();
    } else if (x) {
      x[row] = take<Vec3d>(word);
    }
  }

 private:
  template <class T>
  struct WordsOf {
    std::uint32_t value[sizeof(T) / sizeof(std::uint32_t)];
  };

  template <class T>
  static GALE_INLINE void put(std::uint32_t *&word, const T value) {
    const auto words = same_bits<WordsOf<T>>(value);
    GALE_UNROLL
    for (const std::uint32_t each : words.value) *word++ = each;
  }
  template <class T>
  static GALE_INLINE T take(const std::uint32_t *&word) {
    WordsOf<T> words;
    GALE_UNROLL
    for (std::uint32_t &each : words.value) each = *word++;
    return same_bits<T>(words);
  }
};

struct Cargo {
  static constexpr int most = 10;
  Stance stance{};
  Words arrays[most];
  int count = 0;

  void add(const Words &array) { arrays[count++] = array; }
  int width() const {
    int words = stance.width();
    for (int k = 0; k < count; ++k) words += arrays[k].width;
    return words;
  }
};

// The way of a kernel that moves atoms to pack them too, for the engines that have them as guests.
struct StancePacker {
  // Each atom's items in the messages are a chain. These count from 1, and 0 ends it.
  Span<const int> first_item;  // empty to pack nothing
  Span<const int> next_item;
  Stance stance;
  Span<std::uint32_t> messages;
  Countdown packed{};

  GALE_INLINE int first(int atom) const { return first_item ? first_item[atom] : 0; }
  GALE_INLINE void operator()(int item, int atom, const Vec3d &x) const {
    int items = 0;
    for (; item > 0; item = next_item[item - 1], ++items)
      stance.pack(messages.range(std::int64_t{item - 1} * stance.width(), stance.width()), atom, x);
    if (items > 0) packed(items);
  }
};

}  // namespace gale
