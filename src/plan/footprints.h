// What the stock fixes and computes are known to need. Any other gets everything.
//
// A wrong entry is a silent error, so each has a case in unittest/cases/needs/ that runs under
// `gale audit on`.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "base/instance.h"
#include "resident/fields.h"

namespace LAMMPS_NS {
class Compute;
class Fix;
}  // namespace LAMMPS_NS

namespace gale {

enum class When : std::uint8_t {
  always,
  every_nevery,
  after_every_nevery,  // one step later, and on step 0
  at_next_sample,
  at_next_reneighbor,
};

// Besides these, a style needs whatever its arguments refer to: computes, fixes, variables,
// regions.
struct Footprint {
  enum Trait : std::uint8_t {
    group_only = 1,  // it sees no atom outside its group, and keeps nothing by an atom's index
    attributes = 2,  // words such as x or vx among its arguments are read
    text = 4,        // `$` among its arguments is substituted
    by_ids = 8,      // it sees just the atoms of stock/named_atoms.h
    one_place = 16,  // and needs them all on one rank
  };

  Fields reads = 0, writes = 0;
  When when = When::always;
  int traits = 0;

  bool has(Trait trait) const { return (traits & trait) != 0; }
};

const std::map<std::string, Footprint> &fix_footprints();
const std::map<std::string, Footprint> &compute_footprints();

// A style of LAMMPS's own that is in the tables, with the words that made it.
struct Listed {
  Footprint footprint;
  Words words;
};
std::optional<Listed> listed(LAMMPS_NS::LAMMPS *lmp, const LAMMPS_NS::Fix &fix);
std::optional<Listed> listed(LAMMPS_NS::LAMMPS *lmp, const LAMMPS_NS::Compute &compute);

// The name that a pair or bonded style has now, if the word names one with or without the suffix.
std::string present_name(LAMMPS_NS::LAMMPS *lmp, const std::string &word);

// Has the instance keep the arguments of those styles, which most do not keep themselves.
void record_definitions(LAMMPS_NS::LAMMPS *lmp);

}  // namespace gale
