#include "base/summary.h"

#include "base/instance.h"
#include "comm.h"
#include "utils.h"

using namespace LAMMPS_NS;

namespace gale {

namespace {

// `share` makes the engines' sums those of one engine in one step.
std::string lines_of(const Profile &profile, double share) {
  const double micro = 1e6 * share;
  std::string lines = fmt::format("  work: {:.1f} us\n", micro * profile.work);
  const std::array<const char *, Profile::kinds> names{"halo", "rebuilds", "molecules", "mesh",
                                                       "sums"};
  for (int kind = 0; kind < Profile::kinds; ++kind) {
    const Profile::Exchanges &own = profile.exchanges[kind];
    if (own.count == 0) continue;
    lines += fmt::format(
        "  {}: {:.3f} exchanges, {:.0f} bytes, {:.1f} us of copies, {:.1f} us of cover\n",
        names[kind], share * own.count, share * own.bytes, micro * own.copying, micro * own.cover);
  }
  return lines;
}

}  // namespace

void log_summary(LAMMPS *lmp, Traffic traffic, int engines) {
  MPI_Allreduce(MPI_IN_PLACE, &traffic.bytes, 1, MPI_LMP_BIGINT, MPI_SUM, lmp->world);
  Traffic::Halo &halo = traffic.halo;
  MPI_Allreduce(MPI_IN_PLACE, &halo, sizeof halo / sizeof(double), MPI_DOUBLE, MPI_SUM, lmp->world);
  if (lmp->comm->me != 0) return;
  std::string lines = fmt::format("GALE summary: {}\n", traffic.summary());
  const bool profiled = settings_of(lmp).profile;
  const double share = 1.0 / engines / static_cast<double>(traffic.steps());
  if (engines > 1 || profiled)
    lines += fmt::format("GALE halo: {:.0f} bytes from an engine in a step\n", share * halo.bytes);
  if (profiled) lines += lines_of(halo.profile, share);
  utils::logmesg(lmp, instance_of(lmp).repeated.of_summary(lines));
}

}  // namespace gale
