// Lets equal values have equal bytes.
#pragma once

namespace gale {

// GCC before 12.5, 13.4 and 14.2 clears the wrong bytes after a long array, unless that is in a
// union.
template <class T>
union Unpadded {
  T value;

  // A compiler that cannot do it leaves the bytes as they are.
  explicit Unpadded(const T &given) : value(given) {
#if __has_builtin(__builtin_clear_padding)
    __builtin_clear_padding(this);
#endif
  }
};

}  // namespace gale
