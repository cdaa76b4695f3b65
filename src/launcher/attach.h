// Loads GALE into a shared LAMMPS library, whether or not that has the PLUGIN package.
//
// This code must come before the library in the process, as it does when it is linked to it. The
// launcher and the Python module both hold it.
#pragma once

// Each returns why it failed, or null.
extern "C" {
// Call this before making an instance. `home` is the folder that holds plugins/.
[[gnu::visibility("default")]] const char *gale_prepare(const char *home);
// Gives `keep` each of lmp's arguments, with the suffix gale put in force among them.
[[gnu::visibility("default")]] const char *gale_arguments(int argc, char **argv,
                                                          void (*keep)(const char *));
// Call this with the new instance.
[[gnu::visibility("default")]] const char *gale_attach(void *lmp);
}
