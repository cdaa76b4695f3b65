// fix efield/gale

#include "fix/formula_twin.h"
#include "fix_efield.h"
#include "formulas/actions/fields.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixEfieldGale : public FormulaTwin<FixEfield> {
 public:
  using FormulaTwin::FormulaTwin;

  std::string host_only() const override {
    const bool has_energy = estyle == ATOM || pstyle == ATOM;
    return muflag != 0 && has_energy ? "with dipoles and a variable energy" : host_only_in(region);
  }
  Words inputs() const override { return inputs_with(region); }

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixEfield::post_force(vflag);
    follow_variables(*system, {&xstyle, &ystyle, &zstyle, &estyle, &pstyle},
                     [&] { FixEfield::post_force(vflag); });
    const Selection members{groupbit, system->shape_of(region, false)};
    if (has_formulas()) return act(*system, members, local_field());
    act(*system, members, ElectricField{{}, {ex, ey, ez}, qflag != 0, muflag != 0});
    if (vflag_global != 0) settle();
  }

 private:
  // Stock keeps a uniform component as a force per charge.
  LocalField local_field() const {
    return {{},
            {per_atom(xstr, ex / qe2f), per_atom(ystr, ey / qe2f), per_atom(zstr, ez / qe2f)},
            per_atom(pstr),
            per_atom(pstr == nullptr ? estr : nullptr),
            qe2f};
  }

  void collect(const std::vector<double> &sums) override {
    force_flag = 0;
    if (has_formulas()) return static_cast<void>(std::copy(sums.begin(), sums.end(), fsum));
    const Vec3d moment = vector_at(sums.data());
    put(fsum + 1, Vec3d{ex, ey, ez} * sums[3]);
    if (varflag != CONSTANT) return;  // stock gives a changing field no energy and no virial
    fsum[0] = sums[4] - dot(moment, {ex, ey, ez});
    if (vflag_global == 0) return;
    put(virial, componentwise(moment, {ex, ey, ez}));
    put(virial + 3, {ex * moment.y, ex * moment.z, ey * moment.z});
  }
};

const Offer offer_efield([](Catalog &catalog) {
  catalog.add<Fix, FixEfieldGale>("fix", "efield/gale");
});

}  // namespace
}  // namespace gale
