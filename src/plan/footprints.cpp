#include "plan/footprints.h"

#include <link.h>

#include <algorithm>
#include <mutex>
#include <set>
#include <typeinfo>

#include "base/words.h"
#include "compute_pe.h"
#include "compute_pressure.h"
#include "compute_temp.h"
#include "compute_temp_deform.h"
#include "fix.h"
#include "force.h"
#include "modify.h"
#include "resident/device_style.h"
#include "stock/flow.h"
#include "stock/names.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

using column::angmom, column::f, column::omega, column::orientation, column::torque, column::v,
    column::x, field::everything, field::ghosts, field::rounding, column::unwrapped;

constexpr Footprint on_group(Fields reads, Fields writes) {
  return {reads, writes, When::always, Footprint::group_only};
}
constexpr Footprint sampling(int traits, Fields reads = 0) {
  return {reads, 0, When::at_next_sample, traits};
}
constexpr Footprint on_its_steps(When when) { return {everything, everything, when}; }
constexpr Footprint attributes{0, 0, When::always, Footprint::attributes};

// The last `after` of fix adapt/fep counts.
bool acts_after(const Words &words) {
  const auto keyword = std::find(words.rbegin() + 1, words.rend() - 3, "after");
  return keyword != words.rend() - 3 && among(utils::lowercase(keyword[-1]), "yes on true 1");
}

// What depends on the arguments.
void adjust(const std::string &style, Listed &entry) {
  const auto has = [&](const char *word) {
    return std::find(entry.words.begin() + 3, entry.words.end(), word) != entry.words.end();
  };
  Footprint &footprint = entry.footprint;
  if (style == "halt" && has("bondmax")) footprint.reads |= ghosts;
  if (style == "neb") entry.words.push_back("c_" + entry.words[0] + "_pe");
  if (style == "store/state" && has("com")) footprint.reads |= unwrapped;
  if (style == "adapt/fep" && acts_after(entry.words)) footprint.when = When::after_every_nevery;
  if (among(style, "adapt adapt/fep") && has("atom"))
    footprint.writes |= column::charge | column::mass | column::radius;
  if (style == "chunk/atom" && utils::strmatch(entry.words[3], "^bin/"))
    footprint.reads |= has("reduced") ? x | rounding : x;
  if (style == "GROUP") {
    if (has("within") || has("include")) footprint.reads = everything;  // of newer releases
    const auto keyword = std::find(entry.words.begin() + 3, entry.words.end() - 1, "var");
    if (keyword + 1 != entry.words.end()) keyword[1] = "v_" + keyword[1];
  }
}

std::optional<Listed> look_up(const std::map<std::string, Footprint> &table, const Words &words) {
  const std::string style = stock_name(words[2]);
  const auto row = table.find(style);
  if (row == table.end()) return {};
  // With an atom-style variable, its output looks for the atoms in the region.
  if (style == "heat" && utils::strmatch(words[4], "^v_") && words.size() > 5) return {};
  Listed entry{row->second, words};
  adjust(style, entry);
  return entry;
}

template <class Style>
std::optional<Listed> look_up(const std::map<std::string, Footprint> &table,
                              const std::map<std::string, Definition> &recorded,
                              const Style &style) {
  if (const auto *twin = dynamic_cast<const DeviceStyle *>(&style)) {
    return look_up(table, twin->definition());
  }
  const auto found = recorded.find(style.id);
  if (found == recorded.end() || found->second.object != &style ||
      found->second.words[2] != style.style) {
    return {};
  }
  return look_up(table, found->second.words);
}

// The address at which the file with this code is loaded. dladdr() would search all its symbols.
ElfW(Addr) file_of(const void *code) {
  struct Search {
    ElfW(Addr) code, file;
  } search{reinterpret_cast<ElfW(Addr)>(code), 0};
  const auto holds_code = [](dl_phdr_info *file, std::size_t /*size*/, void *data) -> int {
    auto &own = *static_cast<Search *>(data);
    own.file = file->dlpi_addr;
    return static_cast<int>(
        std::any_of(file->dlpi_phdr, file->dlpi_phdr + file->dlpi_phnum, [&](const auto &part) {
          return part.p_type == PT_LOAD && own.code - own.file - part.p_vaddr < part.p_memsz;
        }));
  };
  return dl_iterate_phdr(holds_code, &search) != 0 ? search.file : search.code;
}

// Another plugin may have put a class of its own under a stock name.
bool is_part_of_lammps(void *function) {
  return file_of(function) == file_of(reinterpret_cast<void *>(&utils::getsyserror));
}

// These take the name of a pair or bonded style, which the script may write with the suffix or
// without.
const Words naming_styles{"adapt", "adapt/fep", "fep", "pair", "pressure", "ti"};

template <class Style, std::map<std::string, Definition> Instance::*recorded>
struct Recorder {
  using Creator = Style *(*)(LAMMPS *, int, char **);

  // The stock creators are the same in every instance.
  static Creator &original(const std::string &style) {
    static std::mutex guard;
    static auto *const all = new std::map<std::string, Creator>;
    const std::lock_guard<std::mutex> lock(guard);
    return (*all)[style];
  }

  static Style *create(LAMMPS *lmp, int narg, char **arg) {
    Words words(arg, arg + narg);  // constructors may write to their arguments
    Words given = words;
    show_stock_names(lmp, /*for_a_run=*/false);
    if (std::count(naming_styles.begin(), naming_styles.end(), words[2]) > 0) {
      for (std::size_t k = 3; k < given.size(); ++k) given[k] = present_name(lmp, given[k]);
    }
    std::vector<char *> pointers;
    for (std::string &word : given) pointers.push_back(word.data());
    Style *made = original(arg[2])(lmp, narg, given == words ? arg : pointers.data());
    (instance_of(lmp).*recorded)[made->id] = {made, std::move(words)};
    return made;
  }

  template <class Map>
  static void wrap(Map &creators, const std::map<std::string, Footprint> &table) {
    std::set<std::string> styles(naming_styles.begin(), naming_styles.end());
    for (const auto &[style, footprint] : table) styles.insert(style);
    for (const std::string &style : styles) {
      const auto found = creators.find(style);
      if (found == creators.end()) continue;
      if (original(style) == nullptr && is_part_of_lammps(reinterpret_cast<void *>(found->second)))
        original(style) = found->second;
      if (original(style) == found->second) found->second = create;
    }
  }
};

}  // namespace

// The outputs of all these are numbers that they have stored.
const std::map<std::string, Footprint> &fix_footprints() {
  static const std::map<std::string, Footprint> table{
      {"ave/time", sampling(0)},
      {"ave/correlate", sampling(0)},
      {"ave/correlate/long", sampling(0)},
      {"ave/atom", sampling(Footprint::attributes)},
      {"ave/chunk", sampling(Footprint::attributes)},
      {"ave/grid", sampling(Footprint::attributes, x | rounding)},
      {"ave/histo", sampling(Footprint::attributes)},
      {"ave/histo/weight", sampling(Footprint::attributes)},
      {"print", sampling(Footprint::text)},
      {"vector", sampling(0)},
      {"halt", {}},
      {"controller", {}},
      {"store/state", attributes},
      {"store/force", {f}},
      {"property/atom", {}},
      {"drude", {}},

      {"lineforce", on_group(f, f)},
      {"planeforce", on_group(f, f)},
      {"drag", on_group(x, f)},
      {"addtorque", on_group(unwrapped | v, f)},
      {"addtorque/group", on_group(unwrapped | v, f)},
      {"spring/rg", on_group(unwrapped, f)},
      {"viscous/sphere", on_group(omega, torque)},
      {"nve/noforce", on_group(v, x)},
      {"oneway", on_group(x, v)},
      {"heat", on_group(0, v)},
      {"viscosity", on_group(x, v)},
      {"thermal/conductivity", on_group(x, v)},
      {"flow/gauss", on_group(v, f)},
      {"colvars", {unwrapped, f, When::always, Footprint::by_ids}},
      {"restrain", {x, f, When::always, Footprint::by_ids | Footprint::one_place}},
      {"smd", {unwrapped, f}},
      {"ti/spring", {unwrapped, f}},
      {"neb", {x | f | ghosts, f}},

      {"adapt", {0, field::coefficients, When::every_nevery}},
      {"adapt/fep", {0, field::coefficients, When::every_nevery}},
      {"GROUP", {0, column::mask, When::every_nevery}},
      {"bond/break", on_its_steps(When::every_nevery)},
      {"bond/create", on_its_steps(When::every_nevery)},
      {"bond/create/angle", on_its_steps(When::every_nevery)},
      {"deposit", on_its_steps(When::at_next_reneighbor)},
      {"evaporate", on_its_steps(When::at_next_reneighbor)},

      {"atom/swap", on_its_steps(When::at_next_reneighbor)},
      {"mol/swap", on_its_steps(When::at_next_reneighbor)},
      {"gcmc", on_its_steps(When::at_next_reneighbor)},
      {"widom", on_its_steps(When::at_next_reneighbor)},
      {"charge/regulation", on_its_steps(When::at_next_reneighbor)},
      {"bond/swap", on_its_steps(When::every_nevery)},
      {"sgcmc", on_its_steps(When::every_nevery)},
  };
  return table;
}

const std::map<std::string, Footprint> &compute_footprints() {
  constexpr Fields spin = angmom | orientation;
  static const std::map<std::string, Footprint> table{
      {"pe", {}},
      {"pressure", {}},
      {"pair", {}},
      {"bond", {}},
      {"angle", {}},
      {"dihedral", {}},
      {"improper", {}},
      {"count/type", {}},
      {"slice", {}},
      {"temp", {v}},
      {"temp/com", {v}},
      {"temp/partial", {v}},
      {"temp/region", {v}},
      {"temp/deform", {x | v}},
      {"temp/profile", {x | v | rounding}},
      {"temp/ramp", {x | v}},
      {"temp/rotate", {unwrapped | v}},
      {"temp/chunk", {v}},
      {"temp/sphere", {v | omega}},
      {"temp/asphere", {v | spin}},
      {"ke", {v}},
      {"ke/atom", {v}},
      {"momentum", {v}},
      {"erotate/sphere", {omega}},
      {"erotate/sphere/atom", {omega}},
      {"erotate/asphere", {spin | omega}},
      {"pe/atom", {column::energy}},
      {"stress/atom", {column::virial | v}},
      {"heat/flux", {v}},
      {"com", {unwrapped}},
      {"gyration", {unwrapped}},
      {"gyration/shape", {}},
      {"dipole", {unwrapped | column::dipole}},
      {"dipole/tip4p", {unwrapped | column::dipole | ghosts}},
      {"msd", {unwrapped}},
      {"msd/nongauss", {unwrapped}},
      {"displace/atom", {unwrapped}},
      {"vacf", {v}},
      {"reduce", attributes},
      {"reduce/region", attributes},
      {"property/atom", attributes},
      {"chunk/atom", {}},
      {"com/chunk", {unwrapped}},
      {"gyration/chunk", {unwrapped}},
      {"msd/chunk", {unwrapped}},
      {"vcm/chunk", {v}},
      {"angmom/chunk", {unwrapped | v}},
      {"omega/chunk", {unwrapped | v}},
      {"inertia/chunk", {unwrapped}},
      {"torque/chunk", {unwrapped | f}},
      {"dipole/chunk", {unwrapped | column::dipole}},
      {"property/chunk", {}},
      {"reduce/chunk", {}},
      {"rigid/local", {field::fix_data}},
      {"rdf", {field::pair_lists}},
      {"coord/atom", {field::pair_lists}},
      {"centro/atom", {field::pair_lists}},
      {"cna/atom", {field::pair_lists}},
      {"orientorder/atom", {field::pair_lists}},
      {"hexorder/atom", {field::pair_lists}},
      {"born/matrix", {field::pair_lists}},
  };
  return table;
}

std::optional<Listed> listed(LAMMPS *lmp, const Fix &fix) {
  return look_up(fix_footprints(), instance_of(lmp).fixes, fix);
}

std::optional<Listed> listed(LAMMPS *lmp, const Compute &compute) {
  // Thermo's own are older than any plugin, and their arguments do not matter.
  if (typeid(compute) == typeid(ComputePE) || typeid(compute) == typeid(ComputePressure)) {
    return Listed{{}, {compute.id, "all", compute.style}};
  }
  std::optional<Listed> entry = look_up(compute_footprints(), instance_of(lmp).computes, compute);
  // It takes the flow from the host's velocities, for another compute to see.
  const auto *deform = dynamic_cast<const ComputeTempDeform *>(&compute);
  const Compute *inner = deform != nullptr ? inner_temperature(*deform) : nullptr;
  if (entry && inner != nullptr) {
    if (typeid(*inner) != typeid(ComputeTemp)) return {};
    entry->footprint.reads |= rounding;
  }
  return entry;
}

std::string present_name(LAMMPS *lmp, const std::string &word) {
  Force &force = *lmp->force;
  if (force.pair_match(word, 1, 1) != nullptr || force.bond_match(word) != nullptr ||
      force.angle_match(word) != nullptr) {
    return word;
  }
  const std::string name = stock_name(word);
  if (name + "/gale" == force.pair_style) return force.pair_style;
  return suffix_is_in_force(lmp) ? name : word;
}

void record_definitions(LAMMPS *lmp) {
  Recorder<Fix, &Instance::fixes>::wrap(*lmp->modify->fix_map, fix_footprints());
  Recorder<Compute, &Instance::computes>::wrap(*lmp->modify->compute_map, compute_footprints());
}

}  // namespace gale
