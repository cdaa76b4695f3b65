// fix gjf/gale, in the releases that have it. On the device its noise depends on the fix, the atom
// and the step alone.

#include "base/catalog.h"

#if defined(GALE_HAS_EXTRA_FIX) && __has_include("fix_gjf.h")

#include "fix/heat_bath.h"
#include "fix/twin.h"
#include "fix_gjf.h"
#include "formulas/actions/brownian.h"
#include "stock/data.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixGjfGale : public FixTwin<FixGJF> {
 public:
  using FixTwin::FixTwin;

  std::string host_only() const override {
    if (atom->tag_enable == 0) return "without atom IDs";
    return tbiasflag != 0 ? "with a bias" : FixTwin::host_only();
  }

  void init() override {
    FixGJF::init();
    heat_bath_.look_at_atoms(lmp);
  }

  void initial_integrate(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixGJF::initial_integrate(vflag);
    compute_target();
    run(*system, osflag == 0 && lv_allocated != 0 ? GjfStep::begin_from_other : GjfStep::begin,
        heat_bath_.for_next_step(lmp, seed, t_target, t_period));
  }

  void final_integrate() override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixGJF::final_integrate();
    run(*system, GjfStep::kick);
    lv_allocated = 1;
  }

  void end_of_step() override {
    ResidentSystem *system = device();
    system != nullptr ? run(*system, GjfStep::trade) : FixGJF::end_of_step();
  }

  void follow_to_host(ResidentSystem &system) override { other_.bring(system, rows(lv)); }

 private:
  void run(ResidentSystem &system, GjfStep::Hook hook, const LangevinBath &bath = {}) {
    Vec3d *other = other_.to_write(system, [&] { return rows(lv); });
    act(system, groupbit,
        GjfStep{
            {}, hook, bath, gjfc1, gjfc2, gjfc3, update->dt, update->dt * force->ftm2v / 2, other});
  }

  HeatBath heat_bath_;
  ChangingRows<Vec3d> other_{"other velocities"};
};

const Offer offer_gjf([](Catalog &catalog) { catalog.add<Fix, FixGjfGale>("fix", "gjf/gale"); });

}  // namespace
}  // namespace gale

#endif
