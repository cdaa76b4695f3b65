#pragma once

#include <typeinfo>

namespace gale {

// Null for a class that is derived from `Style` too, which may compute something else.
template <class Style, class Base>
const Style *exactly(const Base &object) {
  return typeid(object) == typeid(Style) ? static_cast<const Style *>(&object) : nullptr;
}

}  // namespace gale
