#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

namespace gale {

// lmp's arguments with the suffix gale in force. A suffix of the user's serves where GALE has no
// style.
inline std::vector<std::string> with_gale_suffix(std::vector<std::string> words) {
  const auto is_option = [](const std::string &word) { return word == "-sf" || word == "-suffix"; };
  const auto last = std::find_if(words.rbegin(), words.rend(), is_option);  // the one that counts
  if (last == words.rend()) {
    words.insert(words.begin() + 1,
                 {"-suffix", "gale"});  // -restart2data takes all that follows it
    return words;
  }
  const auto value = last.base();
  const auto left = words.end() - value;
  if (left == 0 || *value == "gale") return words;
  if (*value != "hybrid") {
    words.insert(value, {"hybrid", "gale"});
  } else if (left >= 3 && value[1] != "gale" && value[2] != "gale") {
    throw std::runtime_error("LAMMPS takes two suffixes, and '-suffix hybrid " + value[1] + " " +
                             value[2] + "' leaves no room for gale. Give one of them");
  }
  return words;
}

// As main() has them, with a null pointer at the end.
inline std::vector<char *> as_argv(std::vector<std::string> &words) {
  std::vector<char *> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string &word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace gale
