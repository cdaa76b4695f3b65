// LAMMPS reads some members before it sets them, so what a new object's memory holds could decide
// a test by chance.
#pragma once

#include <optional>

namespace gale::test {

// While this lives, each byte from `new` on this thread starts with the given value.
class FreshMemory {
 public:
  static constexpr unsigned char zero = 0, not_a_number = 0xff;

  explicit FreshMemory(unsigned char byte);
  FreshMemory(const FreshMemory &) = delete;
  FreshMemory &operator=(const FreshMemory &) = delete;
  ~FreshMemory();

 private:
  std::optional<unsigned char> before_;
};

}  // namespace gale::test
