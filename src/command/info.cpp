#include "command/info.h"

#include <array>
#include <map>
#include <vector>

#include "base/backends.h"
#include "base/catalog.h"
#include "comm.h"
#include "output/text_dumps.h"
#include "plan/plan.h"
#include "platform.h"
#include "precision/watch.h"
#include "stock/thread_count.h"
#include "utils.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

template <class Describe>
std::string or_the_cause(const Describe &describe) {
  try {
    return describe();
  } catch (const std::runtime_error &failure) {
    return std::string("none: ") + failure.what();
  }
}

std::string memory_of(Device device) {
  const Usage usage = backend(device).usage();
  return fmt::format("{:.1f} MB in use, {:.1f} MB at most; {:.1f} MB pinned; {} kernel launches",
                     1e-6 * static_cast<double>(usage.device_bytes),
                     1e-6 * static_cast<double>(usage.peak_device_bytes),
                     1e-6 * static_cast<double>(usage.pinned_bytes), usage.launches);
}

std::string of_each_rank(LAMMPS *lmp) {
  const std::string gpu = or_the_cause([&] {
    const int number = gpu_of_this_rank(lmp);
    Backend &cuda = backend(Device::cuda);
    return fmt::format(
        "{} ({}); {}", number, cuda.devices().at(number),
        cuda.opened_device() >= 0 ? memory_of(Device::cuda) : "not opened by this rank");
  });
  std::array<char, 1024> mine{};
  fmt::format("  rank {}\n    GPU {}\n    host back end: {}; threads {}\n", lmp->comm->me, gpu,
              or_the_cause([] { return memory_of(Device::host); }), threads_of_this_rank(lmp))
      .copy(mine.data(), mine.size() - 1);
  std::vector<decltype(mine)> all(lmp->comm->nprocs);
  MPI_Gather(mine.data(), mine.size(), MPI_CHAR, all.data(), mine.size(), MPI_CHAR, 0, lmp->world);
  std::string text;
  for (const auto &lines : all) text += lines.data();
  return text;
}

std::string styles_on_offer() {
  std::map<std::string, std::string> by_kind;
  for (const StyleEntry &entry : Catalog::all().entries) by_kind[entry.kind] += " " + entry.name;
  std::string text;
  for (const auto &[kind, names] : by_kind) text += fmt::format("  {}:{}\n", kind, names);
  for (const auto &[kind, table] :
       {std::pair{"fixes", &fix_footprints()}, {"computes", &compute_footprints()}}) {
    text += fmt::format("  stock {} whose needs are known:", kind);
    for (const auto &[style, footprint] : *table) text += " " + style;
    text += "\n";
  }
  text += "  stock fixes that need only their group:";
  for (const auto &[style, footprint] : fix_footprints()) {
    if (footprint.has(Footprint::group_only)) text += " " + style;
  }
  return text + "\n";
}

std::string plan_of_the_last_run(LAMMPS *lmp) {
  const auto &plan = instance_of(lmp).plan;
  if (!plan) return {};
  std::string text = "  plan of the last run\n";
  for (const std::string &line : plan->layout) text += "    " + line + "\n";
  return text;
}

}  // namespace

void print_info(LAMMPS *lmp) {
  const Settings &settings = settings_of(lmp);
  const std::string ranks = of_each_rank(lmp);
  if (lmp->comm->me != 0) return;
  utils::logmesg(lmp, "GALE {} for LAMMPS {}, {}\n", GALE_VERSION, lmp->version,
                 platform::mpi_vendor());
  for (const Device device : {Device::cuda, Device::host}) {
    utils::logmesg(lmp, "  {} back end: {}\n", name_of(device),
                   or_the_cause([&] { return backend(device).versions(); }));
  }
  std::string tabulated;
  for (const std::string &style : settings.tabulate) tabulated += " tabulate " + style;
  std::string gpus;
  for (const int gpu : settings.gpus) gpus += " " + std::to_string(gpu);
  const auto count = [](int value) { return value > 0 ? std::to_string(value) : "auto"; };
  utils::logmesg(
      lmp,
      "  settings: device {} precision {} resident {} lists {} debug {} audit {}{}\n"
      "    gpus{} engines {} migrate {} direct {} profile {}\n{}{}{}",
      settings.device ? name_of(*settings.device) : "auto",
      settings.precision ? name_of(*settings.precision) : "auto",
      settings.resident ? "auto" : "off", settings.keep_lists ? "keep" : "auto",
      settings.debug ? "on" : "off", settings.audit ? "on" : "off", tabulated,
      gpus.empty() ? " auto" : gpus, count(settings.engines), count(settings.migrate),
      !settings.direct   ? "auto"
      : *settings.direct ? "on"
                         : "off",
      settings.profile ? "on" : "off", ranks,
      plan_of_the_last_run(lmp) + PrecisionWatch::of(lmp).record() + dump_statistics(lmp),
      styles_on_offer());
}

}  // namespace gale
