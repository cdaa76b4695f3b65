// The change in the pair energy when atoms take other types, are added or are removed.
//
// A fix keeps stock's random numbers and decisions. With each attempt that it cannot answer, this
// asks the fix for the attempts that are likely to follow, and has the device price them all in one
// launch. A price holds until an atom near enough has changed, so a wrong guess only costs time.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "interface/trials.h"
#include "pointers.h"
#include "random_park.h"

namespace gale {

// All ranks make the same calls. The first one's engine has all atoms.
class LocalTrials : protected LAMMPS_NS::Pointers {
 public:
  // Appends the trials of about so many attempts, as many on each rank. It must change nothing.
  using Foresee = std::function<void(int attempts, std::vector<Trial> &trials)>;

  // What keeps a change from being local, as in "with bonds", or nothing.
  static std::string obstacle(LAMMPS_NS::LAMMPS *lmp);

  using Pointers::Pointers;
  void load();  // the host's atoms

  // For an atom of this rank; nothing for -1.
  Edit retyping(int index, int type) const;

  // Each edit comes from the one rank that knows it, or alike from several, and is completed here.
  std::vector<double> costs(std::vector<Trial> &trials, const Foresee &foresee = {});
  double cost(Trial &trial, const Foresee &foresee);
  // A completed one. An added atom needs its ID by now.
  void keep(const Trial &trial);

 private:
  const TrialCost *known_cost(const Trial &trial) const;
  bool is_touched(const Trial &trial, const std::vector<Trial> &by) const;
  void price(const std::vector<Trial> &trials, const Foresee &foresee);
  void commit();
  void complete(std::vector<Trial> &trials) const;

  std::unique_ptr<TrialEngine> engine_;
  NearImages influence_;
  bool looks_ahead_ = false;
  int answered_ = 0;  // attempts, since the last launch
  std::vector<Trial> priced_;
  std::vector<TrialCost> prices_;
  std::vector<Trial> kept_, uncommitted_;  // since the last launch; of those
};

// Lets code draw a generator's coming numbers, and leaves the generator as it was.
class Rehearsal {
 public:
  explicit Rehearsal(LAMMPS_NS::RanPark *&generator)
      : place_(generator), real_(generator), copy_(*generator) {
    generator = &copy_;
  }
  Rehearsal(const Rehearsal &) = delete;
  Rehearsal &operator=(const Rehearsal &) = delete;
  ~Rehearsal() noexcept(false) { place_ = real_; }

 private:
  LAMMPS_NS::RanPark *&place_;
  LAMMPS_NS::RanPark *real_;
  LAMMPS_NS::RanPark copy_;
};

}  // namespace gale
