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

#include "interface/backend.h"
#include "pointers.h"
#include "random_park.h"

namespace gale {

class LocalTrials : protected LAMMPS_NS::Pointers {
 public:
  // Appends the trials of about so many attempts, as many on each rank. It must change nothing.
  using Foresee = std::function<void(int attempts, std::vector<Trial> &trials)>;

  // What keeps a change from being local, as in "with bonds", or nothing.
  static std::string obstacle(LAMMPS_NS::LAMMPS *lmp);

  using Pointers::Pointers;
  // The host's atoms. The first rank's engine has them all, and all ranks then make the same calls.
  void load();
  // Or this rank is on its own, with some atoms that have no images, as TrialEngine::load() takes
  // them.
  void begin_alone();
  void load_alone(const std::vector<Point> &atoms, const Box &bounds,
                  const std::vector<double> &densities);
  std::vector<double> new_densities();

  // For an atom of this rank; nothing for -1.
  Edit retyping(int index, int type) const;

  // Each edit comes from the one rank that knows it, or alike from several, and is completed here.
  double cost(Trial &trial, const Foresee &foresee);
  std::vector<double> costs(const std::vector<Trial> &trials);  // that all ranks know
  // A completed one. An added atom needs its ID by now.
  void keep(const Trial &trial) { kept_.push_back(trial); }

 private:
  void begin(MPI_Comm ranks, Backend *module);
  void forget_prices(const Box &box);
  const TrialCost *known_cost(const Trial &trial) const;
  void price();
  double energy_of(const TrialCost &cost) const;
  void complete(Trial *trials, std::size_t count) const;

  MPI_Comm ranks_ = MPI_COMM_NULL;
  std::unique_ptr<TrialEngine> engine_;
  double range_ = 0;  // within which a change alters a price
  NearImages influence_;
  bool looks_ahead_ = false;
  int answered_ = 0;  // attempts, since the last launch
  std::vector<Trial> priced_;
  std::vector<TrialCost> prices_;
  std::vector<Trial> kept_;  // since the last launch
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
