// The words of commands.
#pragma once

#include <string>
#include <vector>

namespace gale {

using Words = std::vector<std::string>;

inline Words joined(Words first, const Words &second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// The words of `list` have one space between them.
inline bool among(const std::string &word, const std::string &list) {
  return (" " + list + " ").find(" " + word + " ") != std::string::npos;
}

}  // namespace gale
