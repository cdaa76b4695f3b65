// An array of any type as rows of 32-bit words, so that one kernel can move them all.
#pragma once

#include <cstdint>

#include "core/buffer.h"

namespace gale {

struct Words {
  std::uint32_t *data = nullptr;
  int width = 0;

  Words() = default;
  template <class T, runtime::Memory where>
  explicit Words(const Buffer<T, where> &buffer) : Words(buffer.data()) {}
  template <class T>
  explicit Words(const T *array)
      : data(reinterpret_cast<std::uint32_t *>(const_cast<T *>(array))),
        width(sizeof(T) / sizeof *data) {}

  GALE_INLINE std::uint32_t &operator()(int row, int word) const {
    return data[std::int64_t{row} * width + word];
  }
};

}  // namespace gale
