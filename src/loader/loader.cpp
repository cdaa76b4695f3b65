// galeplugin.so: checks that this LAMMPS is the one GALE was built for, and only then opens the
// styles, which depend on the layout of its classes. It opens in any LAMMPS.

#include "loader/loader.h"

#include <cstdio>
#include <sstream>
#include <string>

#include "base/modules.h"
#include "exceptions.h"
#include "lammpsplugin.h"
#include "loader/any_lammps.h"
#include "loader/fit.h"

namespace gale {
namespace {

using LAMMPS_NS::LAMMPS;

struct Styles {
  std::string obstacle;
  lammpsplugin_initfunc enter = nullptr;
};

bool lacks_a_package() {
  std::istringstream packages(GALE_LAMMPS_PACKAGES);
  for (std::string package; packages >> package;) {
    if (lammps_config_has_package(package.c_str()) == 0) return true;
  }
  return false;
}

Styles open_styles(void *lmp) {
  std::string difference = build_difference(lmp);
  if (difference.empty()) difference = layout_difference(lmp);
  if (!difference.empty()) {
    return {"GALE was built for " + difference +
            ". Use GALE's own launcher, or build it for this LAMMPS with 'tools/setup --lmp'"};
  }
  try {
    void *entry = lacks_a_package()
                      ? open_sibling("libgale_stand_ins.so", "gale_register_some_styles")
                      : open_sibling("libgale_styles.so", "gale_register_styles");
    return {"", reinterpret_cast<lammpsplugin_initfunc>(entry)};
  } catch (const std::runtime_error &failure) {
    return {std::string("GALE ") + failure.what()};
  }
}

// Set by the first call, since a process has one LAMMPS.
const Styles &styles(void *lmp) {
  static const auto *const only = new Styles(open_styles(lmp));
  return *only;
}

void say(void *lmp, const std::string &line) {
  if (&lammps_extract_setting != nullptr && lammps_extract_setting(lmp, "world_rank") > 0) return;
  const auto log = static_cast<void (*)(LAMMPS *, const std::string &)>(LAMMPS_NS::utils::logmesg);
  if (log != nullptr) return log(static_cast<LAMMPS *>(lmp), line + "\n");
  std::fprintf(stderr, "%s\n", line.c_str());
}

// As Error::all does, which cannot be reached without knowing the layout.
[[noreturn]] void *stop(void *lmp) {
  const std::string line = "ERROR: " + styles(lmp).obstacle;
  say(lmp, line);
  std::fflush(nullptr);
  throw LAMMPS_NS::LAMMPSException(line);
}

bool suffix_is_gale(void *lmp) {
  using LAMMPS_NS::utils::strip_style_suffix;
  return &strip_style_suffix != nullptr &&
         strip_style_suffix("run/gale", static_cast<LAMMPS *>(lmp)) == "run";
}

void stay_out(void *lmp, void *handle, lammpsplugin_regfunc register_style) {
  if (suffix_is_gale(lmp) || !is_on_plugin_path()) stop(lmp);
  say(lmp, "GALE is not in use: " + styles(lmp).obstacle);
  // A script may yet say `suffix gale`, and LAMMPS then prefers these to its own commands.
  for (const char *name : {"run/gale", "minimize/gale"}) {
    lammpsplugin_t trap{nullptr, "command", name, name, "the GALE developers", {stop}, handle};
    register_style(&trap, lmp);
  }
}

// Two GALEs would overwrite each other's styles, so the one that was opened first serves alone.
bool another_came_first() {
  Dl_info first{};
  void *entry = dlsym(RTLD_DEFAULT, "gale_obstacle");
  return entry != nullptr && dladdr(entry, &first) != 0 &&
         std::filesystem::canonical(first.dli_fname).parent_path() != module_folder();
}

}  // namespace
}  // namespace gale

const char *gale_obstacle(void *lmp) {
  const std::string &obstacle = gale::styles(lmp).obstacle;
  return obstacle.empty() ? nullptr : obstacle.c_str();
}

void gale_load(void *lmp, bool after_each_clear) {
  const lammpsplugin_regfunc unlisted = [](lammpsplugin_t *, void *) {};
  if (const auto enter = gale::styles(lmp).enter)
    enter(lmp, nullptr, after_each_clear ? nullptr : reinterpret_cast<void *>(unlisted));
}

extern "C" [[gnu::visibility("default")]] void lammpsplugin_init(void *lmp, void *handle,
                                                                 void *register_style) {
  if (gale::another_came_first()) return;
  if (const auto enter = gale::styles(lmp).enter) return enter(lmp, handle, register_style);
  gale::stay_out(lmp, handle, reinterpret_cast<lammpsplugin_regfunc>(register_style));
}
