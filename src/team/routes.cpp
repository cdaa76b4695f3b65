#include "team/routes.h"

#include <cstring>
#include <stdexcept>
#include <utility>

#include "atom.h"

using namespace LAMMPS_NS;

namespace gale {

void Routes::start() {
  directory_.reset();
  partners_.clear();
  partner_indices_.clear();
  int own = rank_atoms_ = engine_atoms_ = lmp_->atom->nlocal;
  if (team_.ranks() == 1) return;

  std::vector<int> counts(team_.ranks());
  MPI_Allgather(&own, 1, MPI_INT, counts.data(), 1, MPI_INT, lmp_->world);
  std::int64_t together = 0;
  int first = 0;
  atoms_before_ = 0;
  for (int rank = 0; rank < team_.ranks(); ++rank) {
    if (team_.engine_of(rank) < team_.engine()) atoms_before_ += counts[rank];
    if (team_.engine_of(rank) != team_.engine()) counts[rank] = 0;
    if (rank == team_.rank()) first = static_cast<int>(together);
    together += counts[rank];
  }
  if (together > max_atoms_with_ghosts) {
    throw std::runtime_error(
        fmt::format("one engine would hold {} atoms, and the limit is {}. Use more GPUs", together,
                    max_atoms_with_ghosts));
  }
  engine_atoms_ = team_.drives() ? static_cast<int>(together) : 0;
  homes_.clear();
  for (int i = 0; i < own; ++i) homes_.push_back({team_.engine(), first + i});
  at_rank_ = {{team_.driver_of(team_.engine()), own}};
  at_engine_ = team_.drives() ? parcels(counts) : std::vector<Parcel>{};
  order_.clear();
}

void Routes::follow(std::vector<Home> homes, Transfer &transfer) {
  homes_ = std::move(homes);
  rank_atoms_ = static_cast<int>(homes_.size());
  std::vector<std::vector<int>> indices(team_.ranks());
  std::vector<int> counts(team_.ranks());
  for (const Home &home : homes_) {
    indices[team_.driver_of(home.engine)].push_back(home.index);
    ++counts[team_.driver_of(home.engine)];
  }
  at_rank_ = parcels(counts);
  order_ = team_.post(std::move(indices), &counts);
  at_engine_ = parcels(counts);
  transfer.set_fetch_order(order_);
}

Atoms Routes::stage(Columns columns) {
  Atoms atoms;
  atoms.owned = atoms.total = engine_atoms_;
  for_each_column(
      columns,
      [&](Columns, auto *&pointer, auto &array) {
        array.resize(atoms.owned);
        pointer = array.data();
      },
      atoms, staged_);
  return atoms;
}

void Routes::to_engine(const void *of_rank, void *of_engine, std::size_t item_bytes) {
  ordered_.resize(order_.size() * item_bytes);
  team_.swap(of_rank, at_rank_, order_.empty() ? of_engine : ordered_.data(), at_engine_,
             item_bytes);
  for (std::size_t k = 0; k < order_.size(); ++k) {
    std::memcpy(static_cast<char *>(of_engine) + order_[k] * item_bytes, &ordered_[k * item_bytes],
                item_bytes);
  }
}

void Routes::to_ranks(const void *of_engine, void *of_rank, std::size_t item_bytes) {
  ordered_.resize(order_.size() * item_bytes);
  for (std::size_t k = 0; k < order_.size(); ++k) {
    std::memcpy(&ordered_[k * item_bytes],
                static_cast<const char *>(of_engine) + order_[k] * item_bytes, item_bytes);
  }
  deliver(order_.empty() ? of_engine : ordered_.data(), of_rank, item_bytes);
}

void Routes::deliver(const void *in_parcels, void *of_rank, std::size_t item_bytes) {
  team_.swap(in_parcels, at_engine_, of_rank, at_rank_, item_bytes);
}

std::vector<Home> Routes::homes_of(const std::vector<int> &ids) {
  Atom &atom = *lmp_->atom;
  std::vector<Home> homes;
  homes.reserve(ids.size());
  if (team_.ranks() == 1) {
    for (const int id : ids) {
      const int local = id > 0 && id <= atom.map_tag_max ? atom.map(id) : -1;
      homes.push_back(local >= 0 && local < atom.nlocal ? home_of(local) : Home{});
    }
    return homes;
  }
  if (!directory_) {
    std::vector<Ledger<Home>::Entry> own(atom.nlocal);
    for (int i = 0; i < atom.nlocal; ++i) own[i] = {atom.tag[i], homes_[i]};
    directory_.emplace(team_, own);
  }
  for (const std::optional<Home> &home : directory_->find(ids))
    homes.push_back(home.value_or(Home{}));
  return homes;
}

int Routes::index_of(const Home &home) {
  if (home.engine == team_.engine()) return home.index;
  const auto [known, added] = partner_indices_.try_emplace(home, named_atoms());
  if (added) partners_.push_back(home);
  return known->second;
}

void Routes::introduce_partners(Transfer &transfer) {
  if (std::exchange(partners_may_be_new_, false)) transfer.set_partners(partners_);
}

}  // namespace gale
