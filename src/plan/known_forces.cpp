#include "plan/known_forces.h"

#include <algorithm>
#include <map>
#include <string>

#include "angle.h"
#include "bond.h"
#include "dihedral.h"
#include "force.h"
#include "improper.h"
#include "kspace.h"
#include "stock/bonded_parts.h"
#include "stock/names.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// Besides those that have a twin.
bool goes_by_positions(const std::string &command, const std::string &style) {
  static const std::map<std::string, std::string> known{
      {"bond", "fene/nm gaussian gromos harmonic/shift harmonic/shift/cut mm3 nonlinear"},
      {"angle",
       "class2/p6 cosine/shift cosine/shift/exp cosine/squared/restricted fourier "
       "fourier/simple gaussian mm3 quartic spica"},
      {"dihedral",
       "cosine/shift/exp cosine/squared/restricted helix quadratic "
       "spherical table/cut"},
      {"improper", "cossq distance distharm fourier ring sqdistharm umbrella"},
      {"kspace", "ewald/disp msm msm/cg pppm/disp pppm/disp/tip4p pppm/stagger"}};
  const std::vector<std::string> names = utils::split_words(known.at(command));
  return std::count(names.begin(), names.end(), style) > 0;
}

template <class Creators>
bool is_known(const std::string &command, const std::string &style, const Creators &creators) {
  return creators.count(stock_name(style) + "/gale") > 0 || goes_by_positions(command, style);
}

template <class Style, class Creators>
bool is_known(const std::string &command, Style *whole, const char *name,
              const Creators &creators) {
  if (whole == nullptr) return true;
  const BondedParts<Style> parts(*whole);
  const std::vector<std::string> names =
      parts.is_hybrid() ? parts.keywords : std::vector<std::string>{name};
  return std::all_of(names.begin(), names.end(),
                     [&](const std::string &style) { return is_known(command, style, creators); });
}

}  // namespace

bool has_unknown_forces(LAMMPS *lmp) {
  const Force &f = *lmp->force;
  return !(is_known("bond", f.bond, f.bond_style, *f.bond_map) &&
           is_known("angle", f.angle, f.angle_style, *f.angle_map) &&
           is_known("dihedral", f.dihedral, f.dihedral_style, *f.dihedral_map) &&
           is_known("improper", f.improper, f.improper_style, *f.improper_map) &&
           (f.kspace == nullptr || f.kspace->compute_flag == 0 ||
            is_known("kspace", f.kspace_style, *f.kspace_map)));
}

}  // namespace gale
