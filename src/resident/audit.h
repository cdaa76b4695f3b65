// `gale audit on`: tests that stock code needs no more than the plan says.
#pragma once

#include <map>
#include <string>

#include "resident/residence.h"

namespace gale {

// Fills with NaN whatever is not among `reads`, so that code which reads it shows in the results.
void poison_all_but(LAMMPS_NS::LAMMPS *lmp, Residence &residence, Fields reads);

// While it lives, the per-atom tallies and the per-atom outputs of /gale fixes are NaN, unless they
// are among `reads` or the `visitor`'s own. On several ranks they may travel meanwhile, and are
// left alone.
class HiddenResults {
 public:
  HiddenResults(LAMMPS_NS::LAMMPS *lmp, Residence &residence, Fields reads,
                const std::string &visitor);
  HiddenResults(const HiddenResults &) = delete;
  HiddenResults &operator=(const HiddenResults &) = delete;
  ~HiddenResults();

 private:
  void hide(const std::function<double *()> &array, std::size_t size);

  struct Hidden {
    std::function<double *()> array;  // which may grow
    std::vector<double> values;
  };
  std::vector<Hidden> hidden_;
};

// Remembers the contents of columns that are not to change.
class Checksums {
 public:
  Checksums(const Atoms &atoms, Columns columns);
  void verify(LAMMPS_NS::LAMMPS *lmp, const Atoms &atoms, const std::string &suspect) const;

 private:
  Columns columns_;
  std::map<Columns, std::size_t> hashes_;
};

}  // namespace gale
