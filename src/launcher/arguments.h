#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

namespace gale {

// How many words a switch of lmp takes whatever they look like. No further word of its is a switch.
inline std::size_t words_taken_by(const std::string &word) {
  const auto among = [&](const std::string &list) {
    return word.find(' ') == std::string::npos && list.find(" " + word + " ") != std::string::npos;
  };
  if (among(" -var -v -reorder -ro ")) return 2;
  return among(
             " -cite -c -echo -e -in -i -kokkos -k -log -l -mdi -mpicolor -m -plog -pl -pscreen -ps"
             " -restart2data -r2data -restart2dump -r2dump -restart2info -r2info -screen -sc"
             " -suffix -sf ")
             ? 1
             : 0;
}

// lmp's arguments with the suffix gale in force. A suffix of the user's serves where GALE has no
// style.
inline std::vector<std::string> with_gale_suffix(std::vector<std::string> words) {
  std::size_t last = 0;  // the one that counts
  for (std::size_t at = 1; at < words.size(); at += 1 + words_taken_by(words[at])) {
    if (words[at] == "-sf" || words[at] == "-suffix") last = at;
  }
  if (last == 0) {
    // -mpicolor has to come first, and -restart2data takes all that follows it.
    const bool colored = words.size() > 2 && (words[1] == "-mpicolor" || words[1] == "-m");
    words.insert(words.begin() + (colored ? 3 : 1), {"-suffix", "gale"});
    return words;
  }
  const auto value = words.begin() + static_cast<std::ptrdiff_t>(last) + 1;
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
