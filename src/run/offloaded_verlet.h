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
  void force_clear() override;

 protected:
  // The forces and the fixes. A resident run chooses its precision afterwards, and takes double
  // until then.
  void set_up_on_host(bool steps_on_device);
  void run_offloaded(int steps);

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
  bool pair_acts_alone() const;
  JoinsKicks *sole_integrator() const;
  void step_with_pair_alone(PairDriver &driver, JoinsKicks *integrator,
                            const std::vector<int> &periods);

  bool awaits_device_ = false;
  bool overlapping_ = false;  // the pair forces with the host's work
};

}  // namespace gale
