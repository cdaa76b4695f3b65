// fix electron/stopping/gale

#ifdef GALE_HAS_EXTRA_FIX

#include "error.h"
#include "fix/twin.h"
#include "fix_electron_stopping.h"
#include "force.h"
#include "formulas/actions/fields.h"
#include "resident/late_error.h"
#include "resident/pair_parts.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixElectronStoppingGale : public FixTwin<FixElectronStopping> {
 public:
  using FixTwin::FixTwin;

  std::string host_only() const override {
    const std::optional<ListRules> rules = rules_of_whole_list(lmp);
    const bool has_list = rules && !rules->all_pairs;
    return minneigh > 0 && !has_list ? "with minneigh and no neighbor list" : host_only_in(region);
  }
  Words inputs() const override { return inputs_with(region); }

  void init() override {
    FixElectronStopping::init();
    corrected_ = region != nullptr && region->dynamic_check() != 0 &&
                 correct_stock(lmp, "fix electron/stopping follows a region that moves or changes");
  }

  void post_force(int vflag) override {
    if (corrected_) region->prematch();
    ResidentSystem *system = device();
    if (system == nullptr) return FixElectronStopping::post_force(vflag);
    const std::size_t size = static_cast<std::size_t>(maxlines) * (atom->ntypes + 1);
    act(*system, groupbit,
        ElectronicStopping{{},
                           table_.holding(*system, elstop_ranges[0], size),
                           table_entries,
                           maxlines,
                           Ecut,
                           force->mvv2e / 2,
                           update->dt,
                           minneigh,
                           system->shape_of(region, false),
                           losses_.on(*system),
                           excesses_.on(*system),
                           beyond_table_.arm(*system, update->ntimestep)});
    has_losses_ = true;
  }

  // Each atom adds up its own loss, so that no step has to wait for a sum.
  void settle() override {
    ResidentSystem *system = instance_.resident;
    if (!std::exchange(has_losses_, false) || system == nullptr) return;
    SeLoss += system->share(
        system->measure({this, 1}, all_atoms, TakeLosses{{}, losses_.on(*system)}))[0];
    SeLoss_sync_flag = 0;
  }

  void check(ResidentSystem &system) override {
    const auto step = beyond_table_.take(system);
    if (!step) return;
    const Atoms atoms = system.engine_labels();
    double *excesses = excesses_.on(system);
    const std::vector<double> energy = download(system, excesses, atoms.owned);
    system.upload(excesses, std::vector<double>(energy.size()).data(),
                  energy.size() * sizeof(double));
    const auto first = std::find_if(energy.begin(), energy.end(), [](double e) { return e > 0; });
    error->one(
        FLERR, "Fix electron/stopping: kinetic energy too high for atom {}: {} vs {} (step {})",
        atoms.tag[first - energy.begin()], *first, elstop_ranges[0][table_entries - 1], *step);
  }

 private:
  DeviceArray<double> table_{"stopping powers"};
  AtomArray<double> losses_{"electronic losses"}, excesses_{"energies beyond the table"};
  bool has_losses_ = false, corrected_ = false;
  LateError beyond_table_;
};

const Offer offer_electron_stopping([](Catalog &catalog) {
  catalog.add<Fix, FixElectronStoppingGale>("fix", "electron/stopping/gale");
});

}  // namespace
}  // namespace gale

#endif
