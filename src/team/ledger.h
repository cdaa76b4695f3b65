// A table by ID that is spread over the ranks, so that none has to hold all of it.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "team/team.h"

namespace gale {

template <class Value>
class Ledger {
 public:
  struct Entry {
    int id;
    Value value;
  };

  // Collective, as is find(). Each rank brings the entries that it knows.
  Ledger(Team &team, const std::vector<Entry> &entries) : team_(team) {
    std::vector<std::vector<Entry>> by_keeper(team.ranks());
    for (const Entry &entry : entries) by_keeper[keeper_of(team, entry.id)].push_back(entry);
    kept_ = team.post(std::move(by_keeper));
    std::sort(kept_.begin(), kept_.end(),
              [](const Entry &a, const Entry &b) { return a.id < b.id; });
  }

  static int keeper_of(const Team &team, int id) {
    return static_cast<int>(static_cast<unsigned>(id) % team.ranks());
  }

  std::vector<std::optional<Value>> find(const std::vector<int> &ids) const {
    std::vector<std::vector<int>> by_keeper(team_.ranks());
    for (const int id : ids) by_keeper[keeper_of(team_, id)].push_back(id);
    std::vector<std::size_t> next(team_.ranks());
    for (int rank = 1; rank < team_.ranks(); ++rank) {
      next[rank] = next[rank - 1] + by_keeper[rank - 1].size();
    }

    std::vector<int> counts;
    const std::vector<int> asked = team_.post(std::move(by_keeper), &counts);
    std::vector<std::vector<std::optional<Value>>> by_asker(team_.ranks());
    auto id = asked.begin();
    for (int rank = 0; rank < team_.ranks(); ++rank) {
      for (int k = 0; k < counts[rank]; ++k) by_asker[rank].push_back(look_up(*id++));
    }

    const std::vector<std::optional<Value>> answers = team_.post(std::move(by_asker));
    std::vector<std::optional<Value>> values;
    values.reserve(ids.size());
    for (const int sought : ids) values.push_back(answers[next[keeper_of(team_, sought)]++]);
    return values;
  }

  // Among the entries that this rank keeps. Not collective.
  std::optional<Value> look_up(int id) const {
    const auto found =
        std::lower_bound(kept_.begin(), kept_.end(), id,
                         [](const Entry &entry, int other) { return entry.id < other; });
    if (found == kept_.end() || found->id != id) return {};
    return found->value;
  }

 private:
  Team &team_;
  std::vector<Entry> kept_;
};

}  // namespace gale
