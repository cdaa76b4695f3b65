// What differs between the releases' compute rdf. For sources that may read private members.
#pragma once

#include <type_traits>

namespace gale {

template <class Rdf, class = void>
inline constexpr bool remembers_order = false;
template <class Rdf>
inline constexpr bool remembers_order<Rdf, std::void_t<decltype(Rdf::rev)>> = true;

// Stock sorts the two types of a histogram. Later releases still count the neighbors of the one
// that was written first, though only in three dimensions.
template <class Rdf>
int central_atoms(const Rdf &rdf, int histogram) {
  if constexpr (remembers_order<Rdf>) {
    if (rdf.rev[histogram] != 0 && rdf.domain->dimension == 3) return rdf.jcount[histogram];
  }
  return rdf.icount[histogram];
}

}  // namespace gale
