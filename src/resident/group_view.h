// Shows a stock fix the atoms of its group, or those that it names, as if there were no others. On
// several ranks, those that drive an engine see its atoms, and the others none.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "fix.h"
#include "resident/arrays.h"
#include "resident/residence.h"

namespace gale {

class GroupView {
 public:
  static constexpr int highest_id = 1 << 26;  // that may be named

  // If a fix is given, it names the atoms in place of the group.
  GroupView(LAMMPS_NS::LAMMPS *lmp, int group_bit, const LAMMPS_NS::Fix *naming = nullptr)
      : lmp_(lmp), group_bit_(group_bit), naming_(naming) {}

  // On one rank, for code that only reads. It renews the group's rows of the host's own arrays.
  void bring(Residence &residence, Columns reads, const std::string &cause);

  // For a fix that only adds to the forces. The next visit takes these values and starts from no
  // force, so it does not wait for what has been queued since.
  void look_ahead(Residence &residence, Columns reads);
  // `code` gets the arrays that it has been shown.
  void visit(Residence &residence, Columns reads, Columns writes, const std::string &cause,
             const std::function<void(const Atoms &)> &code);

 private:
  void follow_members(Residence &residence);
  void find_named(const Atoms &all);
  double **rows_of(void *data, int width, std::vector<double *> &pointers) const;

  LAMMPS_NS::LAMMPS *lmp_;
  int group_bit_;
  const LAMMPS_NS::Fix *naming_;
  Revision chosen_;
  std::vector<int> members_;
  std::optional<Atoms> seen_ahead_;
  std::vector<Vec3d> added_;
  std::vector<int> places_;  // among them, by ID, as LAMMPS's map has it
  template <class T>
  using Array = std::vector<T>;
  ColumnSet<Array> labels_;
  std::map<Columns, std::vector<double *>> rows_;
};

}  // namespace gale
