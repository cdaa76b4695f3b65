#include "base/summary.h"

#include "base/instance.h"
#include "comm.h"
#include "utils.h"

using namespace LAMMPS_NS;

namespace gale {

void log_summary(LAMMPS *lmp, Traffic traffic, int engines) {
  MPI_Allreduce(MPI_IN_PLACE, &traffic.bytes, 1, MPI_LMP_BIGINT, MPI_SUM, lmp->world);
  Traffic::Halo &halo = traffic.halo;
  MPI_Allreduce(MPI_IN_PLACE, &halo.bytes, 1, MPI_DOUBLE, MPI_SUM, lmp->world);
  MPI_Allreduce(MPI_IN_PLACE, halo.seconds.data(), Peers::stages, MPI_DOUBLE, MPI_SUM, lmp->world);
  if (lmp->comm->me != 0) return;
  utils::logmesg(lmp, "GALE summary: {}\n", traffic.summary());
  if (engines == 1 && !settings_of(lmp).profile) return;

  const double share = 1.0 / engines / static_cast<double>(traffic.steps());
  std::string times;
  const std::array<const char *, Peers::stages> names{
      "choose", "pack", "to host", "MPI", "to device", "unpack", "interior", "boundary"};
  for (int stage = 0; settings_of(lmp).profile && stage < Peers::stages; ++stage) {
    times += fmt::format("{} {} {:.1f}", stage == 0 ? "; microseconds:" : ",", names[stage],
                         1e6 * share * halo.seconds[stage]);
  }
  utils::logmesg(lmp, "GALE halo: {:.0f} bytes from an engine in a step{}\n", share * halo.bytes,
                 times);
}

}  // namespace gale
