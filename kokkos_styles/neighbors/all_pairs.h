// Every site as every owned atom's neighbor, in memory linear in the atoms.
#pragma once

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "neighbors/neighbor_list.h"

namespace gale {

// The sites between an atom's first and last exception.
struct Window {
  std::uint32_t first, last;

  GALE_INLINE bool meets(std::uint32_t from, std::uint32_t to) const {
    return from <= last && to >= first;
  }
};

struct EveryNeighbor {
  // For each atom, by ascending site: list entries for itself and for its special partners.
  Span<const int> start;
  Span<const std::uint32_t> exceptions;

  GALE_INLINE Window window(int atom) const {
    return {exceptions[start[atom]] & site_bits, exceptions[start[atom + 1] - 1] & site_bits};
  }

  GALE_INLINE int level(int atom, std::uint32_t site) const {
    int first = start[atom];
    for (int last = start[atom + 1] - 1; first < last;) {
      const int middle = (first + last) / 2;
      if ((exceptions[middle] & site_bits) < site) {
        first = middle + 1;
      } else {
        last = middle;
      }
    }
    const std::uint32_t entry = exceptions[first];
    return (entry & site_bits) == site ? static_cast<int>(entry >> level_shift) : 0;
  }
};

class AllPairs {
 public:
  // The sites must keep the order of `atoms`.
  void build(const Atoms &atoms, const Specials &specials) {
    std::unordered_map<int, std::uint32_t> site_of_tag;
    for (int i = 0; i < atoms.total && !specials.partners.empty(); ++i) {
      site_of_tag[atoms.tag[i]] = i;
    }
    std::vector<int> start{0};
    std::vector<std::uint32_t> exceptions;
    for (int i = 0; i < atoms.owned; ++i) {
      exceptions.push_back(i);
      if (!specials.start.empty()) {
        for (int k = specials.start[i]; k < specials.start[i + 1]; ++k) {
          const auto site = site_of_tag.find(specials.partners[k].tag);
          const auto level = static_cast<std::uint32_t>(specials.partners[k].level);
          if (site != site_of_tag.end()) exceptions.push_back(site->second | level << level_shift);
        }
      }
      std::stable_sort(exceptions.begin() + start.back(), exceptions.end(),
                       [](auto a, auto b) { return (a & site_bits) < (b & site_bits); });
      start.push_back(static_cast<int>(exceptions.size()));
    }
    start_.upload(start);
    exceptions_.upload(exceptions);
  }

  EveryNeighbor view() const { return {start_.view(), exceptions_.view()}; }

 private:
  Buffer<int> start_{"exception starts"};
  Buffer<std::uint32_t> exceptions_{"special partners"};
};

}  // namespace gale
