// How a potential gives its sites values of their atoms, ahead of a pass.
#pragma once

#include "potentials/potential.h"

namespace gale {

template <class Kernel>
struct OnSomeSites {
  Kernel kernel;
  Span<const SiteSource> images;  // empty for all sites
  int owned;
  bool of_guests;

  GALE_INLINE void operator()(int site) const {
    if (!images || (images[site].atom >= owned) == of_guests) kernel(site);
  }
};

// Runs a kernel on every site. Those of guests that are on their way follow when these arrive.
template <class Kernel>
void for_each_site(const char *label, Workspace &work, const Kernel &kernel) {
  const int sites = work.sites.count();
  OnSomeSites<Kernel> some{kernel, {}, work.atoms.owned, false};
  if (!work.guests.on_the_way()) return launch(label, sites, some);
  some.images = work.sites.images().view();
  launch(label, sites, some);
  some.of_guests = true;
  work.guests.on_arrival([label, sites, some] { launch(label, sites, some); });
}

template <class T, class Store>
struct Spread {
  Span<const SiteSource> images;
  Span<const int> ghost_owners;
  Span<const T> values;
  int owned;
  Store store;

  GALE_INLINE void operator()(int site) const {
    const int atom = images[site].atom;
    store(site, values[atom >= owned && ghost_owners ? ghost_owners[atom - owned] : atom]);
  }
};

// Hands a value, or a struct of doubles, of each owned atom to its ghosts' sites, through
// `store(site, value)`. The pass that found the values has stored them for the owned sites. On
// several ranks, all must call this.
template <class T, class Store>
void spread_to_ghosts(Workspace &work, Buffer<T> &values, const Store &store) {
  const std::size_t owned = work.atoms.owned;
  if (work.exchange) {
    constexpr int width = sizeof(T) / sizeof(std::int64_t);
    work.exchanged.resize(std::size_t{width} * work.atoms.total);
    double *host = work.exchanged.data();
    runtime::copy(host, values.data(), owned * sizeof(T));
    runtime::wait();
    work.exchange(host, width);
    runtime::copy(values.data() + owned, host + owned * width,
                  (work.atoms.total - owned) * sizeof(T));
  }
  work.guests.send(values);
  if (work.sites.count() == work.atoms.owned) return;
  for_each_site("gale::spread_to_ghosts", work,
                Spread<T, Store>{work.sites.images().view(), work.ghost_owners.view(),
                                 values.view(), work.atoms.owned, store});
}

}  // namespace gale
