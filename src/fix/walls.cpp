// The /gale twins of the flat walls and of fix wall/reflect.

#include "formulas/actions/walls.h"

#include "atom.h"
#include "fix/atom_virials.h"
#include "fix_wall_harmonic.h"
#include "fix_wall_lj1043.h"
#include "fix_wall_lj126.h"
#include "fix_wall_lj93.h"
#include "fix_wall_morse.h"
#include "fix_wall_reflect.h"
#include "resident/late_error.h"
#include "update.h"
#ifdef GALE_HAS_EXTRA_FIX
#include "fix_wall_ees.h"
#endif

using namespace LAMMPS_NS;

namespace gale {
namespace {

// The stock hook places the walls, and hands them to wall_particle() one by one.
template <class Stock, WallPotential::Form form, class Walls = PointWalls>
class FixFlatWalls : public TallyingTwin<Stock> {
 public:
  using TallyingTwin<Stock>::TallyingTwin;

  std::string host_only() const override {
    return this->fldflag != 0 ? "with fld" : FixTwin<Stock>::host_only();
  }

  void init() override {
    Stock::init();
    LAMMPS *lmp = this->lmp;
    corrected_ = corrects_stock(lmp);
    if (ellipsoids && this->thermo_virial != 0) correct_stock(lmp, "fix wall/ees has a virial");
    for (int m = 0; m < this->nwall; ++m) {
      if (has_variable_alpha(m) &&
          correct_stock(lmp, "fix wall/morse evaluates a variable for alpha"))
        this->varflag = 1;
    }
  }

  void post_force(int vflag) override {
    ResidentSystem *system = this->device();
    if (system == nullptr) return Stock::post_force(vflag);
    this->without_members(*system, [&] { Stock::post_force(vflag); });
    walls_.breach = breach_.arm(*system, this->update->ntimestep);
    walls_.virials = this->virials_.begin(*system);
    this->act(*system, this->groupbit, walls_);
    if (this->vflag_global != 0) this->settle();
  }

  void wall_particle(int m, int face, double position) override {
    if (!corrected_) return Stock::wall_particle(m, face, position);
    if (has_variable_alpha(m)) renew_alpha(m);
    if (this->device() == nullptr) return push_host_atoms(m, face, position);
    const WallPotential potential{form, this->epsilon[m], this->sigma[m],
                                  form == WallPotential::morse ? this->alpha[m] : 0,
                                  this->cutoff[m]};
    walls_.faces[face] = {true, position, potential.shifted()};
  }

  void check(ResidentSystem &system) override {
    if (const auto step = breach_.take(system)) {
      this->error->one(FLERR, "Particle on or inside fix wall surface (fix {}, step {})", this->id,
                       *step);
    }
  }

 private:
  static constexpr bool ellipsoids = std::is_same_v<Walls, EllipsoidWalls>;

  bool has_variable_alpha(int m) const {
    return form == WallPotential::morse && this->astyle[m] == Stock::VARIABLE;
  }

  void renew_alpha(int m) {
    Variable &variables = *this->input->variable;
    const int index = variables.find(this->astr[m]);
    if (index < 0 || variables.equalstyle(index) == 0)
      this->error->all(FLERR, "Variable {} for fix wall/morse is not an equal-style variable",
                       this->astr[m]);
    this->alpha[m] = variables.compute_equal(index);
    this->precompute(m);
  }

  // Stock's wall/lj1043 lets atoms be behind it, and its wall/ees tallies nothing.
  void push_host_atoms(int m, int face, double position) {
    const Atom &atoms = *this->atom;
    const int axis = face / 2;
    const bool tallies = ellipsoids && this->evflag != 0;
    const std::vector<Vec3d> before(rows(atoms.f), rows(atoms.f) + (tallies ? atoms.nlocal : 0));
    Stock::wall_particle(m, face, position);
    for (int i = 0; (tallies || form == WallPotential::lj1043) && i < atoms.nlocal; ++i) {
      if ((atoms.mask[i] & this->groupbit) == 0) continue;
      const double arm = atoms.x[i][axis] - position;
      if (inward_sign(face) * arm <= 0)
        this->error->one(FLERR, "Particle on or inside fix wall surface");
      if (tallies) this->v_tally(axis, i, (atoms.f[i][axis] - before[i][axis]) * arm);
    }
  }

  void collect(const std::vector<double> &sums) override {
    this->ewall[0] = sums[0];
    for (int m = 0; m < this->nwall; ++m) {
      this->ewall[m + 1] = sums[Walls::first_force + this->wallwhich[m]];
    }
    this->eflag = 0;
    if (this->vflag_global != 0) std::copy_n(&sums[Walls::first_virial], 3, this->virial);
  }

  Walls walls_{};
  bool corrected_ = false;
  LateError breach_;
};

class FixWallReflectGale : public FixTwin<FixWallReflect> {
 public:
  using FixTwin::FixTwin;

  void post_integrate() override {
    FixWallReflect::post_integrate();
    reflect_.count = nwall;
    if (ResidentSystem *system = device()) act(*system, groupbit, reflect_);
  }

 private:
  void wall_particle(int m, int face, double position) override {
    if (device() == nullptr) return FixWallReflect::wall_particle(m, face, position);
    reflect_.mirrors[m] = {face, position};
  }

  Reflect reflect_{};
};

const Offer offer_walls([](Catalog &catalog) {
  using Form = WallPotential::Form;
  catalog.add<Fix, FixFlatWalls<FixWallLJ93, Form::lj93>>("fix", "wall/lj93/gale");
  catalog.add<Fix, FixFlatWalls<FixWallLJ126, Form::lj126>>("fix", "wall/lj126/gale");
  catalog.add<Fix, FixFlatWalls<FixWallLJ1043, Form::lj1043>>("fix", "wall/lj1043/gale");
  catalog.add<Fix, FixFlatWalls<FixWallHarmonic, Form::harmonic>>("fix", "wall/harmonic/gale");
  catalog.add<Fix, FixFlatWalls<FixWallMorse, Form::morse>>("fix", "wall/morse/gale");
#ifdef GALE_HAS_EXTRA_FIX
  catalog.add<Fix, FixFlatWalls<FixWallEES, Form::lj126, EllipsoidWalls>>("fix", "wall/ees/gale");
#endif
  catalog.add<Fix, FixWallReflectGale>("fix", "wall/reflect/gale");
});

}  // namespace
}  // namespace gale
