// fix langevin/drude/gale. Its noise depends on the fix, the core and the step alone, so a run is
// the same resident and offloaded, on any number of ranks.

#ifdef GALE_HAS_DRUDE

#include <utility>

#include "compute/drude_couples.h"
#include "fix/heat_bath.h"
#include "fix/twin.h"
#include "fix_langevin_drude.h"
#include "resident/pair_parts.h"
#include "stock/data.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixLangevinDrudeGale : public FixTwin<FixLangevinDrude> {
 public:
  FixLangevinDrudeGale(LAMMPS *lmp, int narg, char **arg)
      : FixTwin(lmp, narg, arg),
        core_seed_(utils::inumeric(FLERR, arg[5], false, lmp)),
        drude_seed_(utils::inumeric(FLERR, arg[8], false, lmp)) {}

  std::string host_only() const override {
    return temperature != nullptr && temperature->tempbias != 0 ? "with a bias" : "";
  }

  // With no engine at work, all is LAMMPS's own code.
  void init() override {
    FixLangevinDrude::init();
    own_noise_ = host_only().empty() && has_device_pair(lmp);
    heat_bath_.look_at_atoms(lmp);
  }

  void post_force(int vflag) override {
    if (!own_noise_) return FixLangevinDrude::post_force(vflag);
    const DrudeBaths baths = next_baths();
    ResidentSystem *system = device();
    if (system == nullptr) return thermalize_host(baths);
    const CoupleAction couples =
        couples_.on(lmp, *system, oscillators_of(*atom, *fix_drude, groupbit));
    Vec3d total{};
    if (zero != 0)
      total = vector_at(system->measure(this, all_atoms, DrudeBathTotal{couples, baths}).data());
    system->apply(this, all_atoms, DrudeBathForce{couples, baths, mean_of(total)});
  }

 private:
  Vec3d mean_of(const Vec3d &total) const {
    return zero != 0 && ncore > 0 ? total * (1 / static_cast<double>(ncore)) : Vec3d{};
  }

  double target(const char *name, int variable, double constant, const char *of) {
    if (name == nullptr) return constant;
    modify->clearstep_compute();
    const double value = input->variable->compute_equal(variable);
    if (value < 0)
      error->one(FLERR, "Fix langevin/drude variable returned negative {} temperature", of);
    modify->addstep_compute(update->ntimestep + nevery);
    return value;
  }

  DrudeBaths next_baths() {
    t_target_core = target(tstr_core, tvar_core, t_start_core, "core");
    t_target_drude = target(tstr_drude, tvar_drude, t_start_drude, "drude");
    const bool again = update->ntimestep <= std::exchange(last_step_, update->ntimestep);
    return {heat_bath_.at(lmp, again, core_seed_, t_target_core, t_period_core, 0),
            heat_bath_.at(lmp, false, drude_seed_, t_target_drude, t_period_drude, 0),
            domain->dimension};
  }

  // Calls `visit(i, its core, their oscillator)` for each of this rank's atoms in the baths.
  template <class Visit>
  void for_each_member(const Visit &visit) const {
    const auto mass_of = [&](int i) {
      return atom->rmass != nullptr ? atom->rmass[i] : atom->mass[atom->type[i]];
    };
    for (int i = 0; i < atom->nlocal; ++i) {
      const int kind = fix_drude->drudetype[atom->type[i]];
      const int partner = kind != NOPOL_TYPE ? atom->map(fix_drude->drudeid[i]) : i;
      if (partner < 0) error->one(FLERR, "Drude partner of atom {} not found", atom->tag[i]);
      const auto [core, drude] = kind == DRUDE_TYPE ? std::pair(partner, i) : std::pair(i, partner);
      if ((atom->mask[core] & groupbit) == 0) continue;
      visit(i, core,
            Oscillator(mass_of(core), core != drude ? mass_of(drude) : 0, rows(atom->v)[core],
                       rows(atom->v)[drude]));
    }
  }

  void thermalize_host(const DrudeBaths &baths) {
    Vec3d total{};
    if (zero != 0) {
      for_each_member([&](int i, int core, const Oscillator &o) {
        if (i == core) total += baths.pushes(atom->tag[core], o).on_center;
      });
      MPI_Allreduce(MPI_IN_PLACE, &total.x, 3, MPI_DOUBLE, MPI_SUM, world);
    }
    for_each_member([&](int i, int core, const Oscillator &o) {
      const DrudeBaths::Pushes pushes = baths.pushes(atom->tag[core], o, mean_of(total));
      rows(atom->f)[i] += i == core ? pushes.on_core(o) : pushes.on_drude(o);
    });
  }

  std::uint32_t core_seed_, drude_seed_;
  bool own_noise_ = false;
  bigint last_step_ = -1;
  HeatBath heat_bath_;
  Couples couples_;
};

const Offer offer_langevin_drude([](Catalog &catalog) {
  catalog.add<Fix, FixLangevinDrudeGale>("fix", "langevin/drude/gale");
});

}  // namespace
}  // namespace gale

#endif
