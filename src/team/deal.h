// Hands terms, clusters and the like to each engine that owns one of their atoms.
#pragma once

#include <algorithm>
#include <array>
#include <iterator>
#include <vector>

#include "team/routes.h"

namespace gale {

// An Item has an array `atoms`, all of whose places hold IDs. Each comes from one rank, and returns
// with the engine's indices there, in an order that does not depend on which rank that was. One
// with a missing atom goes to `incomplete`, on its own rank. Collective.
template <class Item, class Incomplete>
std::vector<Item> deal(Routes &routes, std::vector<Item> items, const Incomplete &incomplete) {
  Team &team = routes.team();
  constexpr std::size_t width = std::extent_v<decltype(Item::atoms)>;
  struct Addressed {
    std::array<Home, width> homes;
    Item item;
  };
  std::vector<int> ids;
  ids.reserve(width * items.size());
  for (const Item &item : items)
    ids.insert(ids.end(), std::begin(item.atoms), std::end(item.atoms));
  const std::vector<Home> homes = routes.homes_of(ids);

  std::vector<std::vector<Addressed>> by_rank(team.ranks());
  std::vector<Item> dealt;
  const auto take = [&](const Item &item, const Home *its_homes) {
    Item &taken = dealt.emplace_back(item);
    for (std::size_t k = 0; k < width; ++k) taken.atoms[k] = routes.index_of(its_homes[k]);
  };
  for (std::size_t k = 0; k < items.size(); ++k) {
    const Home *first = &homes[width * k];
    if (!std::all_of(first, first + width, [](const Home &home) { return home.exists(); })) {
      incomplete(items[k]);
      continue;
    }
    if (team.ranks() == 1) {
      take(items[k], first);
      continue;
    }
    Addressed addressed{{}, items[k]};
    std::copy_n(first, width, addressed.homes.begin());
    for (const Home *home = first; home != first + width; ++home) {
      const auto there = [&](const Home &other) { return other.engine == home->engine; };
      if (std::none_of(first, home, there))
        by_rank[team.driver_of(home->engine)].push_back(addressed);
    }
  }

  std::vector<Addressed> own = team.post(std::move(by_rank));
  std::stable_sort(own.begin(), own.end(),
                   [](const Addressed &a, const Addressed &b) { return a.homes < b.homes; });
  for (const Addressed &addressed : own) take(addressed.item, addressed.homes.data());
  routes.expect_partners();
  return dealt;
}

}  // namespace gale
