#include "run/verlet_step.h"

#include <utility>

#include "base/scoped.h"
#include "output.h"
#include "output/text_dumps.h"
#include "timer.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {

// The device works ahead of the host, so its time is booked where the host next waits for it.
void VerletStep::take(int eflag, int vflag, const std::function<bool()> &goes_on) {
  instance_.traffic.count_step();
  if (!std::exchange(opened_, false)) stepper_.serve(initial_integrate, eflag, vflag);
  stepper_.serve(post_integrate);
  const bool unwatched = eflag == 0 && vflag == 0 && update->ntimestep != output->next &&
                         update->ntimestep != update->laststep && !stepper_.hides_a_sample();
  if (unwatched && stepper_.only_queues({pre_reverse, post_force, final_integrate, end_of_step})) {
    return finish_as_planned(goes_on);
  }
  stepper_.reneighbor_and_compute_forces(eflag, vflag);
  stepper_.serve(post_force, eflag, vflag);
  stepper_.serve(final_integrate);
  timer->stamp(Timer::PAIR);
  stepper_.hold_ghosts(vflag);
  stepper_.end_step([&] {
    return update->ntimestep != output->next &&
           next_step_only_queues({initial_integrate, post_integrate}) && goes_on();
  });
  timer->stamp(Timer::MODIFY);
  if (update->ntimestep != output->next) return check_dumps(lmp);
  stepper_.write_output();
  timer->stamp(Timer::OUTPUT);
}

bool VerletStep::next_step_only_queues(std::initializer_list<Hook> hooks) {
  const Scoped<bigint> next(update->ntimestep, update->ntimestep + 1);
  return stepper_.only_queues(hooks);
}

// Nothing looks at the rest of this step, so the fixes say it ahead of the forces, with the start
// of the next step. The device then does it all behind the forces, or in their kernel.
void VerletStep::finish_as_planned(const std::function<bool()> &goes_on) {
  Sequel sequel;
  stepper_.ask_ahead({pre_reverse, post_force, final_integrate, end_of_step}, sequel);
  opened_ = next_step_only_queues({initial_integrate}) && goes_on();
  if (opened_) {
    const Scoped<bigint> next(update->ntimestep, update->ntimestep + 1);
    stepper_.ask_ahead({initial_integrate}, sequel);
  }
  sequel.opens_next_step = opened_;
  stepper_.reneighbor_and_compute_forces(0, 0, std::move(sequel));
  timer->stamp(Timer::PAIR);
  if (!opened_) check_dumps(lmp);  // its error should leave the atoms at the end of a step
}

}  // namespace gale
