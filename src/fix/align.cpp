// fix align: a field that turns an axis of each ellipsoid, with the energy -h (u . n)^2.

#include <array>

#include "atom.h"
#include "atom_vec_ellipsoid.h"
#include "compute/axis_keyword.h"
#include "domain.h"
#include "fix/formula_twin.h"
#include "force.h"
#include "formulas/actions/alignment.h"
#include "region.h"
#include "stock/data.h"
#include "stock/internals.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// On the host's atoms.
class FixAlign : public Fix {
 public:
  FixAlign(LAMMPS *lmp, int narg, char **arg) : Fix(lmp, narg, arg) {
    if (narg < 7) utils::missing_cmd_args(FLERR, "fix align", error);
    for (int k = 0; k < 4; ++k) {
      const bool varies = utils::strmatch(arg[3 + k], "^v_");
      names[k] = varies ? arg[3 + k] + 2 : "";
      values[k] = varies ? 1 : utils::numeric(FLERR, arg[3 + k], false, lmp);
    }
    if (!(vector_at(&values[1]) != Vec3d{}))
      error->all(FLERR, "Fix align needs a direction that is not zero");
    axis = read_axis(lmp, "Fix align", "auto");
    for (int k = 7; k < narg; k += 2) {
      const std::string keyword = arg[k];
      if (keyword != "axis" && keyword != "region")
        error->all(FLERR, "Unknown fix align keyword: {}", keyword);
      if (k + 1 == narg) utils::missing_cmd_args(FLERR, "fix align " + keyword, error);
      if (keyword == "axis") axis = read_axis(lmp, "Fix align", arg[k + 1]);
      if (keyword == "region") region_id_ = arg[k + 1];
    }
    find_region();
    scalar_flag = vector_flag = extscalar = extvector = global_freq = 1;
    size_vector = 3;
    energy_global_flag = energy_peratom_flag = dynamic_group_allow = 1;
  }

  int setmask() override { return FixConst::POST_FORCE | FixConst::MIN_POST_FORCE; }

  void init() override {
    if (utils::strmatch(update->integrate_style, "^respa"))
      error->all(FLERR, "Fix align does not take run_style respa");
    find_region();
    for (const std::string &name : names) {
      const int index = name.empty() ? 0 : input->variable->find(name.c_str());
      if (index < 0) error->all(FLERR, "Variable {} for fix align does not exist", name);
      if (!name.empty() &&
          input->variable->equalstyle(index) + input->variable->atomstyle(index) == 0)
        error->all(FLERR, "Variable {} for fix align is neither equal-style nor atom-style", name);
    }
  }

  void setup(int vflag) override { post_force(vflag); }
  void min_setup(int vflag) override { post_force(vflag); }
  void min_post_force(int vflag) override { post_force(vflag); }

  void post_force(int /*vflag*/) override {
    std::array<std::vector<double>, 4> of_atoms;
    evaluate(&of_atoms);
    const auto setting = [&](int k) {
      return PerAtom{values[k], of_atoms[k].empty() ? nullptr : of_atoms[k].data()};
    };
    const AlignAxes field{{}, axis, setting(0), {setting(1), setting(2), setting(3)}};
    const bool tallies = thermo_energy != 0 && update->eflag_atom == update->ntimestep;
    ev_init(tallies ? ENERGY_ATOM : 0, 0);
    const auto *bonus = dynamic_cast<AtomVecEllipsoid *>(atom->style_match("ellipsoid"))->bonus;
    own_sums = {};
    for (int i = 0; i < atom->nlocal; ++i) {
      const double *x = atom->x[i];
      if ((atom->mask[i] & groupbit) == 0 || atom->ellipsoid[i] < 0 ||
          (region != nullptr && region->match(x[0], x[1], x[2]) == 0))
        continue;
      const double *q = bonus[atom->ellipsoid[i]].quat;
      const double before = own_sums[0];
      field.add(vector_at(bonus[atom->ellipsoid[i]].shape), {q[0], q[1], q[2], q[3]}, i,
                rows(atom->torque)[i], own_sums.data());
      if (tallies) eatom[i] = own_sums[0] - before;
    }
  }

  double compute_scalar() override { return total(0); }
  double compute_vector(int k) override { return total(1 + k); }

  void *extract(const char *name, int &rank) override {
    rank = 0;
    return std::string(name) == "aligned_axis" ? &axis : nullptr;
  }

 protected:
  // The atom-style variables too, unless that is null.
  void evaluate(std::array<std::vector<double>, 4> *of_atoms) {
    if (region != nullptr) region->prematch();
    if (names == decltype(names){}) return;
    modify->clearstep_compute();
    for (int k = 0; k < 4; ++k) {
      if (names[k].empty()) continue;
      const int index = input->variable->find(names[k].c_str());
      if (input->variable->equalstyle(index) != 0) {
        values[k] = input->variable->compute_equal(index);
      } else if (of_atoms != nullptr) {
        (*of_atoms)[k].resize(atom->nlocal + 1);
        input->variable->compute_atom(index, igroup, (*of_atoms)[k].data(), 1, 0);
      }
    }
    modify->addstep_compute(update->ntimestep + 1);
  }

  std::array<std::string, 4> names;  // of the variables for h and n; empty for a number
  std::array<double, 4> values{}, own_sums{};
  BodyAxis axis{};
  Region *region = nullptr;

 private:
  void find_region() {
    if (region_id_.empty()) return;
    region = domain->get_region_by_id(region_id_);
    if (region == nullptr) error->all(FLERR, "Region {} for fix align does not exist", region_id_);
  }

  double total(int k) const {
    double sum = 0;
    MPI_Allreduce(&own_sums[k], &sum, 1, MPI_DOUBLE, MPI_SUM, world);
    return sum;
  }

  std::string region_id_;
};

class FixAlignGale : public FormulaTwin<FixAlign> {
 public:
  using FormulaTwin::FormulaTwin;

  std::string host_only() const override { return host_only_in(region); }
  Words inputs() const override { return inputs_with(region); }

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixAlign::post_force(vflag);
    without_members(*system, [&] { evaluate(nullptr); });
    const auto by_atom = [&](const std::string &name) {
      return !name.empty() && is_atom_style(lmp, name);
    };
    if (std::any_of(names.begin(), names.end(), by_atom)) follow_formulas(*system);
    const auto setting = [&](int k) {
      return per_atom(by_atom(names[k]) ? names[k].c_str() : nullptr, values[k]);
    };
    act(*system, {groupbit, system->shape_of(region, false)},
        AlignAxes{{}, axis, setting(0), {setting(1), setting(2), setting(3)}});
  }

 private:
  void collect(const std::vector<double> &sums) override {
    std::copy(sums.begin(), sums.end(), own_sums.begin());
  }
};

const Offer offer_align([](Catalog &catalog) {
  catalog.add<Fix, FixAlignGale>("fix", "align");
  catalog.add<Fix, FixAlignGale>("fix", "align/gale");
});

}  // namespace
}  // namespace gale
