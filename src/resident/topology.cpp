#include "resident/topology.h"

#include <algorithm>
#include <array>
#include <list>
#include <stdexcept>

#include "angle.h"
#include "atom.h"
#include "base/scoped.h"
#include "bond.h"
#include "dihedral.h"
#include "force.h"
#include "improper.h"
#include "neighbor.h"
#include "stock/bonded_parts.h"
#include "stock/data.h"
#include "stock/names.h"
#include "team/deal.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// Calls `visit(class, parts)` for each style that is in use.
template <class Visit>
void for_each_style(LAMMPS *lmp, const Visit &visit) {
  if (lmp->atom->molecular == Atom::ATOMIC) return;
  const Force &force = *lmp->force;
  if (force.bond != nullptr) visit(bonds, BondedParts(*force.bond));
  if (force.angle != nullptr) visit(angles, BondedParts(*force.angle));
  if (force.dihedral != nullptr) visit(dihedrals, BondedParts(*force.dihedral));
  if (force.improper != nullptr) visit(impropers, BondedParts(*force.improper));
}

// One class of terms, as the atoms store them and as the host has listed them.
struct Stored {
  const char *command, *style;
  int width, types;
  int *count, **type;
  std::array<tagint **, 4> atoms;  // a bond's first atom is the one that stores it
  int listed, **list;
};

Stored stored(LAMMPS *lmp, BondedClass kind) {
  const Atom &a = *lmp->atom;
  const Force &f = *lmp->force;
  const Neighbor &n = *lmp->neighbor;
  switch (kind) {
    case bonds:
      return {"bond_style", f.bond_style,           2,           a.nbondtypes, a.num_bond,
              a.bond_type,  {nullptr, a.bond_atom}, n.nbondlist, n.bondlist};
    case angles:
      return {"angle_style",
              f.angle_style,
              3,
              a.nangletypes,
              a.num_angle,
              a.angle_type,
              {a.angle_atom1, a.angle_atom2, a.angle_atom3},
              n.nanglelist,
              n.anglelist};
    case dihedrals:
      return {"dihedral_style",
              f.dihedral_style,
              4,
              a.ndihedraltypes,
              a.num_dihedral,
              a.dihedral_type,
              {a.dihedral_atom1, a.dihedral_atom2, a.dihedral_atom3, a.dihedral_atom4},
              n.ndihedrallist,
              n.dihedrallist};
    default:
      return {"improper_style",
              f.improper_style,
              4,
              a.nimpropertypes,
              a.num_improper,
              a.improper_type,
              {a.improper_atom1, a.improper_atom2, a.improper_atom3, a.improper_atom4},
              n.nimproperlist,
              n.improperlist};
  }
}

// At a rebuild the device finds each atom of a term as the nearest image to its second. Where that
// is in doubt from the start, LAMMPS's choice depends on `newton` and on its ghosts.
bool fits_in_box(LAMMPS *lmp, const Stored &terms) {
  const double room = room_for_a_term(lmp);
  const Vec3d *x = rows(lmp->atom->x);
  bool too_long = false;
  for (int n = 0; n < terms.listed; ++n) {
    for (int k = 0; k < terms.width; ++k) {
      const Vec3d d = x[terms.list[n][k]] - x[terms.list[n][1]];
      too_long = too_long || dot(d, d) > room * room;
    }
  }
  return !on_any_rank(lmp->world, too_long);
}

// With the atoms' IDs.
std::vector<BondedTerm> own_terms(LAMMPS *lmp, const Stored &terms,
                                  const std::vector<BondedTerm> &of_type) {
  const Atom &atom = *lmp->atom;
  std::vector<BondedTerm> result;
  for (int i = 0; i < atom.nlocal; ++i) {
    for (int m = 0; m < terms.count[i]; ++m) {
      // Turned off, constrained, or for another sub-style.
      if (terms.type[i][m] <= 0 || of_type[terms.type[i][m]].forms == 0) continue;
      // Without newton_bond, each atom of a term stores it.
      const tagint second = terms.atoms[1][i][m];
      const bool its_keeper = terms.width == 2 ? atom.tag[i] < second : atom.tag[i] == second;
      if (lmp->force->newton_bond == 0 && !its_keeper) continue;

      BondedTerm &term = result.emplace_back(of_type[terms.type[i][m]]);
      for (int k = 0; k < 4; ++k) {
        term.atoms[k] = k >= terms.width            ? second
                        : terms.atoms[k] != nullptr ? terms.atoms[k][i][m]
                                                    : atom.tag[i];
      }
    }
  }
  return result;
}

std::optional<FourSiteWater> water_of(const TermSpec &term) {
  if (const auto *kspace = std::get_if<KSpaceSpec>(&term)) return kspace->water;
  const auto *styles = std::get_if<PairSpecs>(&term);
  if (styles == nullptr) return {};
  for (const auto &[index, style] : *styles) {
    if (const auto *tip4p = std::get_if<Tip4pSpec>(&style.potential)) return tip4p->water;
  }
  return {};
}

// CHARMM's pair styles hold the coefficients for the ends of dihedrals.
std::vector<EndPair<double>> end_pairs_of(Pair &pair, int types) {
  int dimensions = 0;
  const auto *c12 = static_cast<double **>(pair.extract("lj14_3", dimensions));
  const auto *c6 = static_cast<double **>(pair.extract("lj14_4", dimensions));
  const auto *implicit = static_cast<int *>(pair.extract("implicit", dimensions));
  if (c12 == nullptr || c6 == nullptr || implicit == nullptr || *implicit != 0) {
    throw std::runtime_error("the pair style has no 1-4 terms that the dihedrals can use");
  }
  std::vector<EndPair<double>> table(table_size(types));
  for (int i = 1; i <= types; ++i) {
    for (int j = 1; j <= types; ++j) table[pair_index(types, i, j)] = {c12[i][j], c6[i][j]};
  }
  return table;
}

void compute_without_forces(LAMMPS *lmp, const std::vector<bool> &classes, int eflag, int vflag) {
  Vec3d *f = rows(lmp->atom->f);
  Vec3d *torque = rows(lmp->atom->torque);
  const std::vector<Vec3d> kept_f(f, f + lmp->atom->nlocal);
  const std::vector<Vec3d> kept_torque(torque, torque + (torque != nullptr ? kept_f.size() : 0));
  compute_bonded_on_host(lmp, classes, eflag, vflag);
  std::copy(kept_f.begin(), kept_f.end(), f);
  std::copy(kept_torque.begin(), kept_torque.end(), torque);
}

template <class Style>
void give(Style &style, const Totals &totals) {
  style.energy = totals.energy[0];
  std::copy(totals.virial.begin(), totals.virial.end(), style.virial);
}

class BondedTerms : public ResidentTerm {
 public:
  BondedTerms(LAMMPS *lmp, Routes &routes, std::vector<bool> classes)
      : lmp_(lmp), routes_(routes), classes_(std::move(classes)) {}

  TermSpec spec(bool with_topology) override {
    BondedSpec spec;
    std::vector<BondedSpec::Section> sections;
    std::vector<int> layout;
    for_each_own([&](BondedClass kind, const auto &parts) {
      const Stored terms = stored(lmp_, kind);
      for (int part = 0; part < static_cast<int>(parts.styles.size()); ++part) {
        sections.push_back({kind, {}});
        if (terms.count == nullptr) continue;
        const auto &style = dynamic_cast<const DeviceBonded &>(*parts.styles[part]);
        std::vector<BondedTerm> of_type(terms.types + 1);
        for (int type = 1; type <= terms.types; ++type) {
          std::vector<BondedForm> forms;
          if (parts.part_of(type) == part) forms = style.forms_of(type);
          for (BondedForm &form : forms) {
            if (form.kind == BondedForm::table) form.a += static_cast<double>(spec.pieces.size());
          }
          of_type[type] = {{}, static_cast<int>(spec.forms.size()), static_cast<int>(forms.size())};
          spec.forms.insert(spec.forms.end(), forms.begin(), forms.end());
          layout.push_back(of_type[type].forms);
        }
        const std::vector<BondedPiece<double>> pieces = style.pieces();
        spec.pieces.insert(spec.pieces.end(), pieces.begin(), pieces.end());
        if (!with_topology) continue;
        // An atom is missing only if `thermo_modify lost/bond` has allowed it.
        sections.back().terms =
            deal(routes_, own_terms(lmp_, terms, of_type), [](const BondedTerm &) {});
      }
    });
    // The device's terms say where their forms are, and how many.
    if (!with_topology && layout != layout_) return this->spec(true);
    layout_ = layout;
    if (with_topology) spec.sections = std::move(sections);

    spec.atom_types = lmp_->atom->ntypes;
    const auto joins_ends = [](const BondedForm &form) {
      return form.kind == BondedForm::end_pair;
    };
    if (std::any_of(spec.forms.begin(), spec.forms.end(), joins_ends)) {
      spec.end_pairs = end_pairs_of(*lmp_->force->pair, spec.atom_types);
    }
    return spec;
  }

  // The pair style has just been given its own totals.
  void publish(const std::vector<Totals> &totals) override {
    std::size_t section = 0;
    for_each_own([&](BondedClass /*kind*/, const auto &parts) {
      Totals sum;
      for (auto *style : parts.styles) {
        give(*style, totals.at(section));
        sum = sum + totals[section++];
      }
      give(parts.whole, sum);
    });
    if (lmp_->force->pair == nullptr) return;
    Pair &pair = *lmp_->force->pair;
    pair.eng_vdwl += totals.back().energy[van_der_waals];
    pair.eng_coul += totals.back().energy[coulomb];
    for (int k = 0; k < 6; ++k) pair.virial[k] += totals.back().virial[k];
  }

  std::int64_t fetch_tallies(Dynamics &dynamics, int eflag, int vflag) override {
    if ((vflag & VIRIAL_CENTROID) != 0) {
      // The pair style has had the dihedrals' ends from the device.
      std::list<Scoped<int>> no_tallies;
      if (Pair *pair = lmp_->force->pair) {
        no_tallies.emplace_back(pair->eflag_atom, 0);
        no_tallies.emplace_back(pair->vflag_atom, 0);
      }
      compute_without_forces(lmp_, classes_, eflag, vflag);
      return 0;
    }
    std::size_t bytes = 0;
    for_each_own([&](BondedClass kind, const auto &parts) {
      parts.begin_tally(eflag, vflag);
      const std::vector<BondedTally> tallies = dynamics.forces().bonded_tallies(kind);
      for (std::size_t i = 0; i < tallies.size(); ++i) {
        if ((vflag & VIRIAL_ATOM) != 0) std::copy_n(tallies[i].value, 6, parts.whole.vatom[i]);
        if ((eflag & ENERGY_ATOM) != 0) parts.whole.eatom[i] = tallies[i].value[6];
      }
      bytes += tallies.size() * sizeof(BondedTally);
    });
    return static_cast<std::int64_t>(bytes);
  }

 private:
  template <class Visit>
  void for_each_own(const Visit &visit) const {
    for_each_style(lmp_, [&](BondedClass kind, const auto &parts) {
      if (classes_[kind]) visit(kind, parts);
    });
  }

  LAMMPS *lmp_;
  Routes &routes_;
  std::vector<bool> classes_;
  std::vector<int> layout_;  // the number of forms of each type, as the device's terms have it
};

}  // namespace

double room_for_a_term(LAMMPS *lmp) {
  const Box box = box_of(lmp);
  double room = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis) {
    if (box.periodic[axis]) room = std::min(room, 0.4 * box.heights()[axis]);
  }
  return room;
}

std::array<std::string, bonded_classes> why_bonded_on_host(LAMMPS *lmp) {
  std::array<std::string, bonded_classes> why;
  for_each_style(lmp, [&](BondedClass kind, const auto &parts) {
    const Stored terms = stored(lmp, kind);
    const std::string name = fmt::format("{} {}", terms.command, stock_name(terms.style));
    const auto lacking = std::find_if(parts.styles.begin(), parts.styles.end(), [](auto *style) {
      return dynamic_cast<DeviceBonded *>(style) == nullptr;
    });
    if (lacking != parts.styles.end()) {
      why[kind] = name;
      if (parts.is_hybrid()) why[kind] += " with " + parts.keywords[lacking - parts.styles.begin()];
    } else if (lmp->atom->molecular == Atom::TEMPLATE) {
      why[kind] = name + " with atom_style template";
    } else if (!fits_in_box(lmp, terms)) {
      why[kind] = name + " with a term that spans nearly half of the box";
    }
  });
  return why;
}

std::unique_ptr<ResidentTerm> make_bonded_term(LAMMPS *lmp, Routes &routes,
                                               const std::vector<bool> &on_host) {
  std::vector<bool> classes(bonded_classes);
  for_each_style(lmp,
                 [&](BondedClass kind, const auto & /*parts*/) { classes[kind] = !on_host[kind]; });
  if (std::count(classes.begin(), classes.end(), true) == 0) return nullptr;
  return std::make_unique<BondedTerms>(lmp, routes, classes);
}

void join_four_site_water(LAMMPS *lmp, Routes &routes, const TermSpec &term) {
  const std::optional<FourSiteWater> water = water_of(term);
  if (!water || routes.team().engines() == 1) return;
  struct Molecule {
    int atoms[3];
  };
  const Atom &atom = *lmp->atom;
  std::vector<Molecule> molecules;
  for (int i = 0; i < atom.nlocal; ++i) {
    const int id = atom.tag[i];
    if (atom.type[i] == water->oxygen_type) molecules.push_back({{id, id + 1, id + 2}});
  }
  deal(routes, std::move(molecules), [](const Molecule &) {});  // the engine names the missing
}

void compute_bonded_on_host(LAMMPS *lmp, const std::vector<bool> &classes, int eflag, int vflag) {
  for_each_style(lmp, [&](BondedClass kind, const auto &parts) {
    if (!classes[kind]) return;
    // A hybrid deals out the host's list on the step of a rebuild, and the host may have made that
    // list at any time since.
    const Scoped<int> ago(lmp->neighbor->ago, parts.is_hybrid() ? 0 : lmp->neighbor->ago);
    parts.whole.compute(eflag, vflag);
  });
}

void relist_bonded_hybrids(LAMMPS *lmp) {
  std::vector<bool> hybrids(bonded_classes);
  for_each_style(lmp,
                 [&](BondedClass kind, const auto &parts) { hybrids[kind] = parts.is_hybrid(); });
  compute_without_forces(lmp, hybrids, 0, 0);
}

}  // namespace gale
