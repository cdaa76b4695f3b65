// fix indent/gale

#include <array>
#include <map>
#include <optional>
#include <tuple>

#include "domain.h"
#include "fix/twin.h"
#include "fix_indent.h"
#include "formulas/actions/indenter.h"
#include "resident/late_error.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixIndentGale : public FixTwin<FixIndent> {
 public:
  FixIndentGale(LAMMPS *lmp, int narg, char **arg) : FixTwin(lmp, narg, arg) {
    const std::map<std::string, Indent::Shape> shapes{{"sphere", Indent::sphere},
                                                      {"cylinder", Indent::cylinder},
                                                      {"cone", Indent::cone},
                                                      {"plane", Indent::plane}};
    shape_ = shapes.at(words[4]);
  }

  // From outside, stock measures the distance to a cone with an end of no radius to the wrong part.
  std::string host_only() const override {
    const bool funnel =
        shape_ == Indent::cone && side == inside &&
        ((rlostr == nullptr && rlovalue == 0) || (rhistr == nullptr && rhivalue == 0));
    return funnel ? "with a pointed cone and side in" : FixTwin::host_only();
  }

  void init() override {
    FixIndent::init();
    corrected_ = shape_ == Indent::cone &&
                 correct_stock(lmp, "the energy of a conical indenter has the sign of the others'");
  }

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) {
      FixIndent::post_force(vflag);
      if (corrected_) indenter[0] = std::copysign(indenter[0], k);
      return;
    }
    follow_variables(*system, vflag);
    Indent indent = present_indenter();
    indent.too_far = too_far_.arm(*system, update->ntimestep);
    act(*system, groupbit, indent);
  }

  void check(ResidentSystem &system) override {
    if (const auto step = too_far_.take(system)) {
      error->one(FLERR, "Atoms have moved too far apart (fix {}, step {}) for minimum image", id,
                 *step);
    }
  }

 private:
  static constexpr int inside = 0;  // stock's value of `side`

  // The stock hook keeps no variable's value, and a random one can be asked only once. So this
  // evaluates them, and the hook checks them as if they were constants.
  void follow_variables(const ResidentSystem &system, int vflag) {
    const std::array parameters{
        std::tie(xstr, xvar, xvalue),       std::tie(ystr, yvar, yvalue),
        std::tie(zstr, zvar, zvalue),       std::tie(rstr, rvar, rvalue),
        std::tie(rlostr, rlovar, rlovalue), std::tie(rhistr, rhivar, rhivalue),
        std::tie(lostr, lovar, lovalue),    std::tie(histr, hivar, hivalue),
        std::tie(pstr, pvar, pvalue)};
    std::array<std::optional<Scoped<char *>>, std::tuple_size_v<decltype(parameters)>> hidden;
    without_members(system, [&] {
      collect({0, 0, 0, 0});
      if (varflag != 0) modify->clearstep_compute();
      for (std::size_t p = 0; p < parameters.size(); ++p) {
        const auto &[name, index, value] = parameters[p];
        if (name == nullptr) continue;
        value = input->variable->compute_equal(index);
        hidden[p].emplace(name, nullptr);
      }
      if (varflag != 0) modify->addstep_compute(update->ntimestep + 1);
    });
    const Scoped<int> constant(varflag, 0);
    without_atoms(lmp, [&] { FixIndent::post_force(vflag); });
  }

  Indent present_indenter() const {
    Indent indent{};
    indent.shape = shape_;
    indent.axis = shape_ == Indent::sphere ? 0 : cdim;
    indent.stiffness = k;
    if (shape_ == Indent::plane) {
      indent.outward = -planeside;
      indent.center = {pvalue, pvalue, pvalue};
      return indent;
    }
    indent.outward = side == inside ? -1 : 1;
    indent.radius = rvalue;
    std::array center{xvalue, yvalue, zvalue};
    if (shape_ == Indent::cylinder) center[cdim] = domain->boxlo[cdim];
    if (shape_ == Indent::cone) {
      center[cdim] = (lovalue + hivalue) / 2;
      indent.half_height = (hivalue - lovalue) / 2;
      indent.radius = rlovalue;
      indent.upper_radius = rhivalue;
    }
    domain->remap(center.data());
    indent.center = {center[0], center[1], center[2]};
    indent.periodic = box_of(lmp).periodic;
    return indent;
  }

  void collect(const std::vector<double> &sums) override {
    std::copy_n(sums.begin(), 4, indenter);
    indenter_flag = 0;
  }

  Indent::Shape shape_;
  LateError too_far_;
  bool corrected_ = false;
};

const Offer offer_indent([](Catalog &catalog) {
  catalog.add<Fix, FixIndentGale>("fix", "indent/gale");
});

}  // namespace
}  // namespace gale
