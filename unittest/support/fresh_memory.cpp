#include "support/fresh_memory.h"

#include <dlfcn.h>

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

// The memory comes from the allocator that this hides, which may be AddressSanitizer's, and whose
// operator delete therefore stays.
// NOLINTNEXTLINE(misc-new-delete-overloads,cert-dcl54-cpp)
void *operator new(std::size_t bytes) {
  static auto *const hidden = reinterpret_cast<void *(*)(std::size_t)>(dlsym(RTLD_NEXT, "_Znwm"));
  void *memory = hidden(bytes);
  if (gale::test::filling) std::memset(memory, *gale::test::filling, bytes);
  return memory;
}
