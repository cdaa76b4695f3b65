// Making GALE's styles known to a LAMMPS instance.
#pragma once

#include <string>
#include <vector>

#include "lammps.h"
#include "lammpsplugin.h"

namespace gale {

struct StyleEntry {
  const char *kind;
  std::string name;
  lammpsplugin_factory1 *plain = nullptr;
  lammpsplugin_factory2 *with_arguments = nullptr;
};

class Catalog {
 public:
  // `Root` is the LAMMPS class through which the style is used: Pair, Bond, Fix and so on.
  template <class Root, class Style>
  void add(const char *kind, const std::string &name) {
    using LAMMPS_NS::LAMMPS;
    StyleEntry entry{kind, name};
    if constexpr (std::is_constructible_v<Style, LAMMPS *>) {
      entry.plain = [](void *lmp) -> void * {
        return static_cast<Root *>(new Style(static_cast<LAMMPS *>(lmp)));
      };
    } else {
      entry.with_arguments = [](void *lmp, int narg, char **arg) -> void * {
        return static_cast<Root *>(new Style(static_cast<LAMMPS *>(lmp), narg, arg));
      };
    }
    entries.push_back(entry);
  }

  std::vector<StyleEntry> entries;
};

// Each is defined beside its styles.
void add_central_pairs(Catalog &catalog);
void add_gay_berne(Catalog &catalog);
void add_eam(Catalog &catalog);
void add_generalized_born(Catalog &catalog);
void add_bonded(Catalog &catalog);
void add_nve(Catalog &catalog);
void add_nose_hoover(Catalog &catalog);
void add_langevin(Catalog &catalog);
void add_force_fixes(Catalog &catalog);
void add_temperatures(Catalog &catalog);
void add_command(Catalog &catalog);

const Catalog &catalog();

// Puts the styles into an instance that lacks them, which is then taken to be new or cleared.
void install(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
