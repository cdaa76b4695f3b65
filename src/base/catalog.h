// The styles that GALE offers. A source adds its own with
//
//   const Offer offer_example([](Catalog &catalog) {
//     catalog.add<Fix, FixExample>("fix", "example/gale");
//   });
#pragma once

#include <string>
#include <vector>

#include "lammps.h"
#include "lammpsplugin.h"

namespace LAMMPS_NS {
class Pair;
}

namespace gale {

struct StyleEntry {
  const char *kind;
  std::string name;
  lammpsplugin_factory1 *plain = nullptr;
  lammpsplugin_factory2 *with_arguments = nullptr;
};

class Catalog {
 public:
  // Never destroyed: LAMMPS points at the names until the process ends.
  static Catalog &all() {
    static auto *const only = new Catalog;
    return *only;
  }

  // `Root` is the LAMMPS class through which the style is used: Pair, Bond, Fix and so on.
  template <class Root, class Style>
  void add(const char *kind, const std::string &name) {
    using LAMMPS_NS::LAMMPS;
    StyleEntry entry{kind, name};
    if constexpr (std::is_constructible_v<Style, LAMMPS *>) {
      entry.plain = [](void *lmp) -> void * {
        if (std::is_same_v<Root, LAMMPS_NS::Pair>) all().before_pair(static_cast<LAMMPS *>(lmp));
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

  // The plugin's entry point sets these. The first does nothing to an instance with the styles.
  void (*install)(LAMMPS_NS::LAMMPS *) = [](LAMMPS_NS::LAMMPS *) {};
  void (*before_pair)(LAMMPS_NS::LAMMPS *) = [](LAMMPS_NS::LAMMPS *) {};
  // For the pair style to call, which hears of every run whatever its loop.
  void (*set_up_run)(LAMMPS_NS::LAMMPS *) = [](LAMMPS_NS::LAMMPS *) {};
  void (*end_run)(LAMMPS_NS::LAMMPS *) = [](LAMMPS_NS::LAMMPS *) {};
  // Gives the instance a /gale version of each of these pair styles.
  void (*offer_tabulated)(LAMMPS_NS::LAMMPS *, const std::vector<std::string> &) =
      [](LAMMPS_NS::LAMMPS *, const std::vector<std::string> &) {};
};

// Adds styles while the module loads.
struct Offer {
  explicit Offer(void (*add)(Catalog &)) noexcept { add(Catalog::all()); }
};

}  // namespace gale
