#include "support/fresh_memory.h"

#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>

namespace gale::test {
namespace {

thread_local std::optional<unsigned char> filling;

}  // namespace

FreshMemory::FreshMemory(unsigned char byte) : before_(std::exchange(filling, byte)) {}
FreshMemory::~FreshMemory() { filling = before_; }

}  // namespace gale::test

// AddressSanitizer has its own, which fills new memory too.
#ifndef __SANITIZE_ADDRESS__
void *operator new(std::size_t bytes) {
  void *memory = std::malloc(bytes > 0 ? bytes : 1);
  if (memory == nullptr) throw std::bad_alloc();
  if (gale::test::filling) std::memset(memory, *gale::test::filling, bytes);
  return memory;
}
void operator delete(void *memory) noexcept { std::free(memory); }
void operator delete(void *memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
#endif
