// When the device's neighbor list is rebuilt, and how.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "interface/dynamics.h"
#include "pointers.h"

namespace gale {

class Residence;

class Rebuilds : protected LAMMPS_NS::Pointers {
 public:
  Rebuilds(LAMMPS_NS::LAMMPS *lmp, Residence &residence) : Pointers(lmp), residence_(residence) {}

  // Neighbor::decide, for the device's atoms. Unless the answer is a sure yes, it calls `meanwhile`
  // before it hears the device.
  bool is_due(const std::function<void()> &meanwhile);
  // The displacement that is_due() is going to allow on the next step, if it tests at all.
  std::optional<double> next_test() const;
  // Does nothing, and returns false, where only the host can: for lost atoms and some boxes.
  // It may call `meanwhile` as is_due() does.
  bool rebuild_on_device(const std::function<void()> &meanwhile = [] {});
  // Whether the engines' atoms have mingled so far that the next rebuild should deal them anew.
  bool migration_due() const;

  bool has_strayed(double distance);  // whether an atom is that far from where it was listed
  // Whether the next forces are the first since rebuild_on_device().
  bool just_rebuilt() const { return just_rebuilt_; }
  const Box &listed_box() const { return listed_box_; }

  // For the other parts.
  void follow_load();
  void before_forces(bool trial);
  void demand() { demanded_ = true; }  // before the next forces
  void note_new_bonds() { topology_stale_ = true; }

 private:
  void list();  // after a survey
  void note_listing(const Box &box);
  bool rebuild_quickly(const Streaming &streaming, const std::function<void()> &meanwhile);
  bool rebuild_after_survey(const Streaming &streaming, bool shrinks);
  void note_wrap(const Streaming &streaming);
  void check_box();
  double allowed_displacement() const;
  bool may_rebuild_at(int ago) const;
  void weigh_guests();

  Residence &residence_;
  ListRules rules_;
  Box listed_box_{};
  int quick_ones_ = 0;                      // since the last survey
  int tests_ = 0, tests_of_last_list_ = 1;  // for a rebuild
  bool demanded_ = false, topology_stale_ = false, just_rebuilt_ = false;

  struct Mingling {  // since the last load
    std::int64_t first_guests = 0, rebuilds = 0, evaluations = 0;
    double excess = 0;  // the guests beyond those, times the evaluations that they were there for
  } mingling_;
};

}  // namespace gale
