// Makes GALE's styles known to a LAMMPS instance.

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <set>
#include <string_view>

#include "base/catalog.h"
#include "base/instance.h"
#include "base/modules.h"
#include "force.h"
#include "input.h"
#include "modify.h"
#include "plan/footprints.h"
#include "plugin/commands.h"
#include "run/minimizers.h"
#include "run/verlet_gale.h"
#include "stock/names.h"
#include "update.h"
#include "version.h"

using LAMMPS_NS::LAMMPS;

namespace gale {
namespace {

// Calls `use` with the instance's map of the styles of this entry's kind, and the entry's factory.
template <class Use>
void with_map(LAMMPS *lmp, const StyleEntry &entry, const Use &use) {
  const std::string_view kind = entry.kind;
  if (kind == "pair") use(*lmp->force->pair_map, entry.plain);
  if (kind == "bond") use(*lmp->force->bond_map, entry.plain);
  if (kind == "angle") use(*lmp->force->angle_map, entry.plain);
  if (kind == "dihedral") use(*lmp->force->dihedral_map, entry.plain);
  if (kind == "improper") use(*lmp->force->improper_map, entry.plain);
  if (kind == "kspace") use(*lmp->force->kspace_map, entry.plain);
  if (kind == "command") use(*lmp->input->command_map, entry.plain);
  if (kind == "fix") use(*lmp->modify->fix_map, entry.with_arguments);
  if (kind == "compute") use(*lmp->modify->compute_map, entry.with_arguments);
}

// LAMMPS keeps one list of plugins for the process, and ignores a style that an earlier instance
// has registered, so each instance's maps are written here.
void write_maps(LAMMPS *lmp) {
  for (const StyleEntry &entry : Catalog::all().entries) {
    with_map(lmp, entry, [&](auto &map, auto *factory) {
      map[entry.name] = reinterpret_cast<std::decay_t<decltype(map[entry.name])>>(factory);
    });
  }
}

// A /gale style is the twin of one of LAMMPS's, or of one that GALE itself brings.
void drop_styles_without_twins(LAMMPS *lmp) {
  std::vector<StyleEntry> &entries = Catalog::all().entries;
  std::set<std::string> own;
  for (const StyleEntry &entry : entries) own.insert(entry.name);
  const auto is_alone = [&](const StyleEntry &entry) {
    const std::string twin = stock_name(entry.name);
    bool found = own.count(twin) > 0;
    with_map(lmp, entry, [&](auto &map, auto *) { found = found || map.count(twin) > 0; });
    return !found;
  };
  entries.erase(std::remove_if(entries.begin(), entries.end(), is_alone), entries.end());
}

// An instance that lacks the styles is taken to be new or cleared.
void install(LAMMPS *lmp) {
  if (lmp->update->integrate_map->count("verlet/gale") > 0) return;
  write_maps(lmp);
  register_verlet(lmp);
  register_minimizers(lmp);
  record_definitions(lmp);
  wrap_commands(lmp);
  reset_instance(lmp);
}

// The loops stay LAMMPS's own until a GALE pair style exists.
void take_over_loops(LAMMPS *lmp) {
  install(lmp);
  take_over_verlet(lmp);
  take_over_minimizers(lmp);
}

void add_to_plugin_list(LAMMPS *lmp, void *handle, lammpsplugin_regfunc add) {
  for (const StyleEntry &entry : Catalog::all().entries) {
    // At `clear`, LAMMPS deletes a plugin's computes ahead of the stock fixes that own them, which
    // then fail. Commands outlast it, and LAMMPS would warn that the plugin overrides them.
    const std::string_view kind = entry.kind;
    if (kind == "compute" || kind == "command") continue;
    lammpsplugin_t plugin{LAMMPS_VERSION,
                          entry.kind,
                          entry.name.c_str(),
                          entry.name.c_str(),
                          "the GALE developers",
                          {},
                          handle};
    if (entry.plain != nullptr) {
      plugin.creator.v1 = entry.plain;
    } else {
      plugin.creator.v2 = entry.with_arguments;
    }
    add(&plugin, lmp);
  }
}

// `clear` unloads all plugins, and loads those on the path again. With the suffix still in force,
// the script would go on without GALE and without a word.
void survive_clear() {
  if (is_on_plugin_path()) return;
  const char *path = std::getenv("LAMMPS_PLUGIN_PATH");
  const std::string others = path != nullptr && *path != 0 ? std::string(path) + ":" : "";
  setenv("LAMMPS_PLUGIN_PATH", (others + module_folder().string()).c_str(), 1);
}

const Offer entry_points([](Catalog &catalog) {
  catalog.install = install;
  catalog.before_pair = take_over_loops;
});

}  // namespace
}  // namespace gale

// With no `callback`, the caller comes again after each `clear`. GALE then keeps off the list of
// plugins, of which newer releases print every entry at each one.
extern "C" __attribute__((visibility("default"))) void gale_register_styles(void *instance,
                                                                            void *handle,
                                                                            void *callback) {
  auto *lmp = static_cast<LAMMPS *>(instance);
  if (callback != nullptr)
    gale::add_to_plugin_list(lmp, handle, reinterpret_cast<lammpsplugin_regfunc>(callback));
  gale::write_maps(lmp);
  gale::install(lmp);
  if (gale::gale_is_asked_for(lmp) && callback != nullptr) gale::survive_clear();
}

// The same, for a LAMMPS that lacks some of the packages that the styles were built for.
extern "C" __attribute__((visibility("default"))) void gale_register_some_styles(void *instance,
                                                                                 void *handle,
                                                                                 void *callback) {
  static std::once_flag once;
  std::call_once(once, gale::drop_styles_without_twins, static_cast<LAMMPS *>(instance));
  gale_register_styles(instance, handle, callback);
}
