// Which engine has each of a rank's atoms, and at which index.
//
// At a load an engine takes the atoms of its ranks, one rank after another, and it keeps that
// order. The ranks may trade atoms meanwhile, which changes only the routes. Calls are collective.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "team/ledger.h"

namespace gale {

class Routes {
 public:
  Routes(LAMMPS_NS::LAMMPS *lmp, Team &team) : lmp_(lmp), team_(team) {}

  void start();  // at a load
  // The ranks have traded atoms. These are the homes of this one's, in ascending order.
  // The engine is told to give its atoms in the order of the parcels.
  void follow(std::vector<Home> homes, Transfer &transfer);

  Team &team() const { return team_; }

  // These are not collective.
  int rank_atoms() const { return rank_atoms_; }
  int engine_atoms() const { return engine_atoms_; }  // 0 on a rank that drives none
  int named_atoms() const { return engine_atoms_ + static_cast<int>(partners_.size()); }
  std::int64_t atoms_before() const { return atoms_before_; }  // those of the earlier engines
  Home home_of(int local) const { return homes_.empty() ? Home{0, local} : homes_[local]; }
  const std::vector<Home> &homes() const { return homes_; }
  // On several ranks, the engine's columns pass through these arrays, and its labels stay there.
  Atoms stage(Columns columns);

  // Between an array over this rank's atoms and one over its engine's.
  void to_engine(const void *of_rank, void *of_engine, std::size_t item_bytes);
  void to_ranks(const void *of_engine, void *of_rank, std::size_t item_bytes);
  void deliver(const void *in_parcels, void *of_rank, std::size_t item_bytes);  // as fetched

  // Where the atoms with these IDs are, if they exist.
  std::vector<Home> homes_of(const std::vector<int> &ids);
  // On a rank that drives, the index of an atom of any engine. Another's becomes a partner. Not
  // collective.
  int index_of(const Home &home);
  // After a round of those, all ranks call the first, and then the second tells the engines.
  void expect_partners() { partners_may_be_new_ = team_.engines() > 1; }
  void introduce_partners(Transfer &transfer);

 private:
  LAMMPS_NS::LAMMPS *lmp_;
  Team &team_;
  int rank_atoms_ = 0, engine_atoms_ = 0;
  std::int64_t atoms_before_ = 0;
  std::vector<Home> homes_;  // empty on one rank
  std::vector<Parcel> at_rank_, at_engine_;
  std::vector<int> order_;  // the index of each atom in the engine's parcels; empty if ascending
  std::vector<char> ordered_;
  std::optional<Ledger<Home>> directory_;
  std::vector<Home> partners_;
  std::map<Home, int> partner_indices_;
  bool partners_may_be_new_ = false;
  template <class T>
  using Array = std::vector<T>;
  ColumnSet<Array> staged_;
};

}  // namespace gale
