#include "launcher/attach.h"

#include <atomic>

#include "launcher/arguments.h"
#include "launcher/home.h"
#include "library.h"
#include "loader/loader.h"

#define GALE_POST_CREATE "_ZN9LAMMPS_NS6LAMMPS11post_createEv"

namespace {

decltype(&gale_obstacle) obstacle = nullptr;
decltype(&gale_load) load = nullptr;
std::atomic<bool> library_calls_back = false;

const char *kept(const std::exception &failure) {
  thread_local std::string text;
  text = failure.what();
  return text.c_str();
}

}  // namespace

// Takes the place of LAMMPS::post_create(), which ends both the constructor and `clear`.
extern "C" [[gnu::visibility("default")]] void gale_post_create(void *lmp) __asm__(
    GALE_POST_CREATE);
void gale_post_create(void *lmp) {
  reinterpret_cast<void (*)(void *)>(dlsym(RTLD_NEXT, GALE_POST_CREATE))(lmp);
  library_calls_back = true;
  if (load != nullptr) load(lmp, /*after_each_clear=*/true);
}

const char *gale_prepare(const char *home) try {
  if (load != nullptr) return nullptr;
  void *plugin = gale::open_plugin(home);
  obstacle = reinterpret_cast<decltype(obstacle)>(dlsym(plugin, "gale_obstacle"));
  load = reinterpret_cast<decltype(load)>(dlsym(plugin, "gale_load"));
  gale::offer_potentials(home);
  return nullptr;
} catch (const std::exception &failure) {
  return kept(failure);
}

const char *gale_arguments(int argc, char **argv, void (*keep)(const char *)) try {
  for (const std::string &word : gale::with_gale_suffix({argv, argv + argc})) keep(word.c_str());
  return nullptr;
} catch (const std::exception &failure) {
  return kept(failure);
}

const char *gale_attach(void *lmp) try {
  if (const char *reason = obstacle(lmp)) return reason;
  if (library_calls_back) return nullptr;
  // It was linked with -Bsymbolic. GALE then outlasts `clear` by way of the plugin path, if at all.
  load(lmp, /*after_each_clear=*/false);
  if (lammps_config_has_package("PLUGIN") == 0) {
    lammps_command(lmp,
                   "print 'GALE note: with this LAMMPS library, GALE is lost at a clear command'");
  }
  return nullptr;
} catch (const std::exception &failure) {
  return kept(failure);
}
