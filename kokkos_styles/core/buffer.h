// Arrays on the device or in pinned host memory, and the handles that kernels hold on them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/atomics.h"
#include "core/kokkos.h"
#include "core/runtime.h"
#include "interface/vec3.h"

namespace gale {

// Into the GPU's outer cache.
GALE_INLINE void prefetch([[maybe_unused]] const void *address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
}

// Into the cache of the thread's own multiprocessor.
GALE_INLINE void prefetch_near([[maybe_unused]] const void *address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L1 [%0];" : : "l"(address));
#endif
}

// A bare pointer, unless Kokkos checks bounds. Unlike a View it costs nothing to copy into each of
// the thousands of launches a second.
template <class T>
class Span {
 public:
  Span() = default;
#ifdef KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK
  Span(T *data, std::size_t size) : data_(data), size_(size) {}
  GALE_INLINE T &operator[](std::int64_t i) const {
    if (i < 0 || static_cast<std::size_t>(i) >= size_) Kokkos::abort("GALE: index out of bounds");
    return data_[i];
  }
#else
  Span(T *data, std::size_t /*size*/) : data_(data) {}
  GALE_INLINE T &operator[](std::int64_t i) const { return data_[i]; }
#endif
  // The first of `count` elements, which are checked as a whole.
  GALE_INLINE T *range(std::int64_t first, std::int64_t count) const {
    static_cast<void>((*this)[first + count - 1]);
    return &(*this)[first];
  }
  GALE_INLINE explicit operator bool() const { return data_ != nullptr; }

 private:
  T *data_ = nullptr;
#ifdef KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK
  std::size_t size_ = 0;
#endif
};

// Of a word that may be absent.
template <class Int>
GALE_INLINE bool is_raised(Span<Int> word) {
  return word && is_raised(word[0]);
}

template <class T, runtime::Memory where = runtime::Memory::device>
class Buffer {
 public:
  explicit Buffer(const char *label) : label_(label) {}
  Buffer(Buffer &&other) noexcept : label_(other.label_) { swap(other); }
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;
  Buffer &operator=(Buffer &&) = delete;
  ~Buffer() { release(/*spare=*/true); }

  // Growing loses the contents. It takes a little extra, so that drifting sizes settle.
  void resize(std::size_t size) {
    if (size > capacity_) {
      release(/*spare=*/false);
      const std::size_t capacity = size + size / 16;
      data_ = static_cast<T *>(runtime::allocate(where, label_, capacity * sizeof(T)));
      capacity_ = capacity;
    }
    size_ = size;
  }

  // The same for a size that creeps upward.
  void resize_amply(std::size_t size) {
    if (size > capacity_) resize(size + size / 2);
    size_ = size;
  }

  // To at least this size. It keeps the contents, and the new elements are zero.
  void extend(std::size_t size) {
    const std::size_t kept = size_;
    if (size <= kept) return;
    if (size > capacity_) {
      Buffer grown(label_);
      grown.resize(size);
      runtime::copy(grown.data_, data_, kept * sizeof(T));
      runtime::wait();
      swap(grown);
    }
    size_ = size;
    runtime::zero(data_ + kept, (size - kept) * sizeof(T));
  }

  void zeroed(std::size_t size) {
    resize(size);
    runtime::zero(data_, size * sizeof(T));
  }

  // The source may be a temporary. A null one leaves the buffer empty.
  void upload(const T *source, std::size_t size) {
    resize(source == nullptr ? 0 : size);
    runtime::upload(data_, source, size_ * sizeof(T));
  }
  void upload(const std::vector<T> &source) { upload(source.data(), source.size()); }

  // Takes at most so many of another's elements.
  void copy_first(const Buffer &other, std::size_t most = SIZE_MAX) {
    resize(other.size_ < most ? other.size_ : most);
    runtime::copy(data_, other.data_, size_ * sizeof(T));
  }

  // The destination is valid after runtime::wait().
  void download(T *destination) const { runtime::copy(destination, data_, size_ * sizeof(T)); }

  std::vector<T> to_vector() const {
    std::vector<T> result(size_);
    download(result.data());
    runtime::wait();
    return result;
  }

  void swap(Buffer &other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  std::size_t size() const { return size_; }
  std::size_t capacity() const { return capacity_; }

  T *data() const { return size_ > 0 ? data_ : nullptr; }
  Span<T> span() const { return {data(), size_}; }
  Span<const T> view() const { return {data(), size_}; }

 private:
  void release(bool spare) {
    if (data_ != nullptr) runtime::release(where, label_, data_, capacity_ * sizeof(T), spare);
    data_ = nullptr;
    size_ = capacity_ = 0;
  }

  const char *label_;
  T *data_ = nullptr;
  std::size_t size_ = 0, capacity_ = 0;
};

// Host memory that kernels can write and that transfers at full speed.
template <class T>
using Pinned = Buffer<T, runtime::Memory::pinned>;

// A condition that kernels raise and the host reads after runtime::wait().
class Flag {
 public:
  Flag() {
    word_.resize(1);
    *word_.data() = 0;
  }
  Span<int> span() const { return word_.span(); }
  bool take() const { return std::exchange(*word_.data(), 0) != 0; }

 private:
  Pinned<int> word_{"flag"};
};

// A word from a kernel, for which the host can wait while later kernels run.
class Signal {
 public:
  // For one kernel, which has to call tell(). The last word must have been heard.
  Span<int> expect() {
    word_.resize(1);
    *word_.data() = 0;
    return word_.span();
  }
  static GALE_INLINE void tell(Span<int> word, int not_zero) {
    *static_cast<volatile int *>(&word[0]) = not_zero;
  }
  // For each thread that has written something else for the host, ahead of that.
  static GALE_INLINE void publish() {
#ifdef __CUDA_ARCH__
    __threadfence_system();
#endif
  }
  int hear(int wanted = 0) const { return runtime::await(*word_.data(), wanted); }
  void swap(Signal &other) noexcept { word_.swap(other.word_); }

 private:
  Pinned<int> word_{"signal"};
};

}  // namespace gale
