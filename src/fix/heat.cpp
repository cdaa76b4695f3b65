// fix heat/gale and ehex/gale

#include "formulas/actions/heat.h"

#include <array>
#include <cmath>

#include "fix/twin.h"
#include "fix_heat.h"
#include "force.h"
#include "resident/late_error.h"
#include "stock/data.h"
#include "update.h"
#ifdef GALE_HAS_RIGID
#include "fix_ehex.h"
#endif

using namespace LAMMPS_NS;

namespace gale {
namespace {

template <class Stock>
class FixHeating : public FixTwin<Stock> {
 public:
  using FixTwin<Stock>::FixTwin;

  std::string host_only() const override { return this->host_only_in(this->region); }
  Words inputs() const override { return this->inputs_with(this->region); }

  void check(ResidentSystem &system) override {
    const std::optional<bigint> stamp = impossible_.take(system);
    if (!stamp) return;
    constexpr int faults = HeatedReservoir::faults;
    constexpr std::array<const char *, faults> words{
        "group has no atoms", "kinetic energy went negative",
        "kinetic energy rescaling too large: 100 times or more"};
    this->error->one(FLERR, "Fix {} {} (fix {}, step {})", stock_name(this->style),
                     words[*stamp % faults], this->id, *stamp / faults);
  }

 protected:
  // Takes the sums, and returns the part that the next action is made from.
  HeatedReservoir measure(ResidentSystem &system, bool wraps, double fixed_mass,
                          double kinetic_factor, double most_ratio) {
    heating_ = {this->heat_input * this->force->ftm2v * this->nevery, this->update->dt, fixed_mass,
                kinetic_factor, most_ratio};
    const Box box = box_of(this->lmp);
    const Reservoir reservoir{{},
                              system.shape_of(this->region),
                              wraps,
                              Periods(box),
                              box.lo + box.edges * Vec3d{0.5, 0.5, 0.5}};
    const Tripwire wire =
        impossible_.arm(system, this->update->ntimestep * HeatedReservoir::faults);
    this->act(system, this->groupbit, MeasureReservoir{reservoir});
    return {reservoir, heating_, wire};
  }

 private:
  void collect_totals(const std::vector<double> &sums) override {
    this->scale = std::sqrt(heating_.state(sums.data()).ratio);
  }

  Heating heating_{};
  LateError impossible_;
};

class FixHeatGale : public FixHeating<FixHeat> {
 public:
  using FixHeating::FixHeating;

  void end_of_step() override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixHeat::end_of_step();
    if (hstr != nullptr) {
      modify->clearstep_compute();
      heat_input = input->variable->compute_equal(hvar);
      modify->addstep_compute(update->ntimestep + nevery);
    }
    const HeatedReservoir heat =
        measure(*system, /*wraps=*/false, region == nullptr ? masstotal : 0,
                force->mvv2e * force->ftm2v, HUGE_VAL);
    system->apply({this, 1}, groupbit, HeatReservoir{heat});
  }
};

#ifdef GALE_HAS_RIGID
class FixEhexGale : public FixHeating<FixEHEX> {
 public:
  using FixHeating::FixHeating;

  std::string host_only() const override {
    if (constraints != 0) return "with constrain";
    if (!is_plain(region)) return fmt::format("with the region {} ({})", region->id, region->style);
    return FixHeating::host_only();
  }
  bool moves_atoms_last() const override { return hex == 0; }

  void end_of_step() override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixEHEX::end_of_step();
    constexpr double most_ratio = 100;
    const HeatedReservoir heat = measure(*system, /*wraps=*/true, 0, 1, most_ratio);
    hex != 0 ? system->apply({this, 1}, groupbit, HeatReservoir{heat})
             : system->apply({this, 1}, groupbit, HeatAndShift{heat, force->ftm2v});
  }
};
#endif

const Offer offer_heat([](Catalog &catalog) {
  catalog.add<Fix, FixHeatGale>("fix", "heat/gale");
#ifdef GALE_HAS_RIGID
  catalog.add<Fix, FixEhexGale>("fix", "ehex/gale");
#endif
});

}  // namespace
}  // namespace gale
