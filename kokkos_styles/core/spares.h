// Memory that one engine has left, for the next. Each run's set-up makes an engine, and asking
// CUDA for their arrays would take most of its time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <vector>

#include "core/runtime.h"

namespace gale::runtime {

class Spares {
 public:
  struct Block {
    Memory where;
    const char *label;
    void *data;
    std::size_t bytes;
  };

  // Sizes go in steps of at most 3%, so that nearly equal arrays can trade blocks.
  static std::size_t rounded(std::size_t bytes) {
    std::size_t step = 1;
    while (64 * step <= bytes) step *= 2;
    return (bytes + step - 1) / step * step;
  }

  void put(const Block &block) {
    blocks_.push_back(block);
    bytes_ += block.bytes;
  }

  // Null if there is none of this size.
  void *take(Memory where, std::size_t bytes) {
    const auto found = std::find_if(blocks_.begin(), blocks_.end(), [&](const Block &block) {
      return block.where == where && block.bytes == bytes;
    });
    if (found == blocks_.end()) return nullptr;
    void *data = found->data;
    bytes_ -= bytes;
    blocks_.erase(found);
    return data;
  }

  // Gives up the oldest, until no more than `bytes` are left.
  std::vector<Block> shed(std::size_t bytes) {
    constexpr std::size_t most_blocks = 512;
    std::vector<Block> excess;
    for (; bytes_ > bytes || blocks_.size() > most_blocks; blocks_.pop_front()) {
      excess.push_back(blocks_.front());
      bytes_ -= excess.back().bytes;
    }
    return excess;
  }

  std::size_t bytes() const { return bytes_; }

 private:
  std::deque<Block> blocks_;
  std::size_t bytes_ = 0;
};

}  // namespace gale::runtime
