// Shows stock code the atoms of one group as if there were no others. On several ranks, those that
// drive an engine see its atoms, and the others none.
#pragma once

#include <functional>
#include <vector>

#include "resident/arrays.h"
#include "resident/residence.h"

namespace gale {

class GroupView {
 public:
  GroupView(LAMMPS_NS::LAMMPS *lmp, int group_bit) : lmp_(lmp), group_bit_(group_bit) {}

  // `code` gets the arrays that it has been shown.
  void visit(Residence &residence, Columns reads, Columns writes, const std::string &cause,
             const std::function<void(const Atoms &)> &code);

 private:
  void find_members(Residence &residence);
  double **rows_of(void *data, int width, std::vector<double *> &pointers) const;

  LAMMPS_NS::LAMMPS *lmp_;
  int group_bit_;
  Revision chosen_;
  std::vector<int> members_;
  template <class T>
  using Array = std::vector<T>;
  ColumnSet<Array> labels_;
  std::map<Columns, std::vector<double *>> rows_;
};

}  // namespace gale
