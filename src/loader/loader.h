// What galeplugin.so offers a program that loads GALE without LAMMPS's PLUGIN package.
#pragma once

extern "C" {
// Why GALE cannot be loaded into this LAMMPS, as one line; null if it can.
[[gnu::visibility("default")]] const char *gale_obstacle(void *lmp);
// Gives the instance GALE's styles, if there is no obstacle. It may be called again, and
// `after_each_clear` promises that it will be.
[[gnu::visibility("default")]] void gale_load(void *lmp, bool after_each_clear);
}
