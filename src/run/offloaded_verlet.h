// Verlet where LAMMPS owns the atoms, and GALE finds the pair forces.
#pragma once

#include <optional>
#include <vector>

#include "fix/host_motion.h"
#include "pair/driver.h"
#include "timer.h"
#include "update.h"
#include "verlet.h"

namespace gale {

class OffloadedVerlet : public LAMMPS_NS::Verlet {
 public:
  using Verlet::Verlet;

  static void register_join(LAMMPS_NS::LAMMPS *lmp);

  void init() override;
  void setup(int flag) override;
  void force_clear() override;

 protected:
  void run_offloaded(int steps);
  // A resident run chooses its precision once the fixes are set up, and takes double until then.
  virtual bool steps_on_device() const = 0;
  virtual void set_up_steps() = 0;

  // A step may call its argument, which tells whether another one will follow.
  template <class Step>
  void repeat(int steps, const Step &step) {
    std::optional<bool> goes_on;
    int done = 0;
    const auto decide = [&] {
      if (!goes_on) goes_on = done < steps && !timer->check_timeout(done);
      return *goes_on;
    };
    while (decide()) {
      goes_on.reset();
      ++done;
      ev_set(++update->ntimestep);
      timer->stamp();
      step(decide);
    }
    if (done < steps) update->nsteps = done;
  }

 private:
  void print_heading(bool in_full);
  bool pair_acts_alone() const;
  JoinsKicks *sole_integrator() const;
  void step_with_pair_alone(PairDriver &driver, JoinsKicks *integrator,
                            const std::vector<int> &periods);

  bool awaits_device_ = false;
  bool overlapping_ = false;  // the pair forces with the host's work
};

}  // namespace gale
