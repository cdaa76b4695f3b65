// `gale` for a LAMMPS that is one program with the PLUGIN package: it becomes that program.

#include <unistd.h>

#include <cstdio>
#include <system_error>

#include "launcher/arguments.h"
#include "launcher/home.h"

int main(int argc, char **argv) try {
  const std::filesystem::path home = gale::launcher_home();
  gale::open_plugin(home);  // LAMMPS would go on without a plugin that it cannot open
  gale::offer_potentials(home);
  std::string path = home / "plugins";
  if (path.find(':') != std::string::npos)
    throw std::runtime_error("LAMMPS cannot load plugins from " + path + ", which holds a colon");
  const char *others = std::getenv("LAMMPS_PLUGIN_PATH");
  if (others != nullptr && *others != 0) (path += ":") += others;
  setenv("LAMMPS_PLUGIN_PATH", path.c_str(), 1);

  std::vector<std::string> words = gale::with_gale_suffix({argv, argv + argc});
  words[0] = std::filesystem::read_symlink(home / "bin/lmp");
  execv(words[0].c_str(), gale::as_argv(words).data());
  throw std::system_error(errno, std::generic_category(), "GALE cannot start " + words[0]);
} catch (const std::exception &failure) {
  std::fprintf(stderr, "ERROR: %s\n", failure.what());
  return 1;
}
