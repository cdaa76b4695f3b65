// fix langevin/gale. Its noise depends on the fix, the atom and the step alone, so a run is the
// same resident and offloaded, on any number of ranks.

#include <utility>

#include "atom_vec_ellipsoid.h"
#include "compute/temperature.h"
#include "error.h"
#include "fix/formula_twin.h"
#include "fix/gjf.h"
#include "fix/heat_bath.h"
#include "fix_langevin.h"
#include "force.h"
#include "formulas/actions/thermal.h"
#include "formulas/rigid_body.h"
#include "group.h"
#include "math_extra.h"
#include "memory.h"
#include "resident/pair_parts.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixLangevinGale : public FormulaTwin<FixLangevin> {
 public:
  FixLangevinGale(LAMMPS *lmp, int narg, char **arg) : FormulaTwin(lmp, narg, arg) {
    keeps_suffix_ = true;
  }

  std::string host_only() const override {
    std::string bias = first_on_host(lmp, {tbiasflag != 0 ? temperature : nullptr});
    if (!bias.empty()) return bias;
    if (oflag != 0 && ascale != 0) return "with both omega and angmom";
    const bool plain = tbiasflag + zeroflag + tallyflag + oflag == 0 && ascale == 0 &&
                       atom->tag_enable != 0 && (tstr == nullptr || !is_atom_style(lmp, tstr));
    return gjf_.is_set() && !plain ? "with gjf and these settings" : FixTwin::host_only();
  }

  // With no engine at work, all is LAMMPS's own code.
  void init() override {
    FixLangevin::init();
    own_noise_ = host_only().empty() && has_device_pair(lmp);
    by_atom_ = tstr != nullptr && is_atom_style(lmp, tstr);
    heat_bath_.look_at_atoms(lmp);
    masses_at_init_.assign(atom->ntypes + 1, 1);
    if (atom->rmass == nullptr)
      std::copy_n(atom->mass + 1, atom->ntypes, masses_at_init_.begin() + 1);
  }

  bool only_queues(ResidentSystem & /*system*/) override {
    return own_noise_ && !gjf_.is_set() && tstr == nullptr &&
           tbiasflag + zeroflag + tallyflag + oflag == 0;
  }

  // Only with gjf.
  void initial_integrate(int vflag) override {
    ResidentSystem *system = device();
    system != nullptr ? gjf_.apply(*system, GjfForces::begin)
                      : FixLangevin::initial_integrate(vflag);
  }

  void post_force(int vflag) override {
    if (!own_noise_ || (gjf_.is_set() && device() == nullptr))
      return FixLangevin::post_force(vflag);
    const LangevinBath bath = next_bath();
    if (gjf_.is_set())
      return gjf_.apply(*device(), GjfForces::thermalize, bath,
                        device_coupling_.holding(*device(), coupling_));
    if (tbiasflag != 0) temperature->compute_scalar();
    if (ResidentSystem *system = device()) {
      thermalize(*system, bath);
    } else {
      thermalize_host(bath);
    }
  }

  void end_of_step() override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixLangevin::end_of_step();
    if (gjf_.is_set()) return gjf_.apply(*system, GjfForces::end);
    energy_onestep =
        system->share(system->measure(this, groupbit, BathPower{{}, tally_on(*system)}))[0];
    energy += energy_onestep * update->dt;
  }

  void check(ResidentSystem &system) override {
    FormulaTwin::check(system);
    if (const auto step = negative_.take(system))
      error->one(FLERR, "Fix langevin variable returned negative temperature (step {})", *step);
  }

  void follow_to_host(ResidentSystem &system) override {
    gjf_.follow_to_host(system);
    if (tallyflag == 0 || update->whichflag != 1) return;
    if (std::exchange(tallied_on_device_, false)) {
      tallies_.download(system, tally_array());
    }
  }

 private:
  Vec3d *tally_on(ResidentSystem &system) const {
    return tallyflag != 0 ? tallies_.on(system) : nullptr;
  }

  // One over the `scale` of each type. As in stock, a new mass counts only from the next set-up.
  void find_coupling() {
    coupling_.resize(atom->ntypes + 1);
    for (int type = 1; type <= atom->ntypes; ++type) {
      coupling_[type] =
          (atom->rmass != nullptr ? 1 : masses_at_init_[type] / atom->mass[type]) / ratio[type];
    }
  }

  // It has the temperature 1 if each atom has its own.
  LangevinBath next_bath() {
    ResidentSystem *system = by_atom_ ? device() : nullptr;
    system != nullptr ? follow_formulas(*system) : compute_target();
    find_coupling();
    // Set-up finds the forces of the step that the last run ended with, noise and all.
    const bigint last = std::exchange(last_step_, update->ntimestep);
    const bool again =
        update->ntimestep < last || (update->ntimestep == last && update->setupflag == 0);
    return heat_bath_.at(lmp, again, static_cast<std::uint32_t>(seed), by_atom_ ? 1 : t_target,
                         t_period, oflag != 0 ? 10.0 / 3 : ascale);
  }

  void count_members() {
    members_ = static_cast<double>(group->count(igroup));
    if (members_ == 0) error->all(FLERR, "Cannot zero Langevin force of 0 atoms");
  }

  Vec3d *tally_array() {
    if (atom->nmax > maxatom1) {
      maxatom1 = atom->nmax;
      memory->grow(flangevin, maxatom1, 3, "langevin:flangevin");
    }
    flangevin_allocated = 1;
    return rows(flangevin);
  }

  void thermalize(ResidentSystem &system, const LangevinBath &bath) {
    const double *coupling = device_coupling_.holding(system, coupling_);
    const bool biased = tbiasflag != 0;
    const BathAction common{
        {},
        bath,
        coupling,
        biased,
        biased ? dynamic_cast<DeviceTemperature &>(*temperature).bias(system) : Bias{},
        by_atom_ ? per_atom(tstr).of_each : nullptr,
        by_atom_ ? negative_.arm(system, update->ntimestep) : Tripwire{}};
    if (zeroflag != 0) {
      if (counted_.is_new(system)) count_members();
      system.apply(this, groupbit, BathNoise{common});
    }
    const double share = zeroflag != 0 ? 1 / members_ : 0;
    tallied_on_device_ = tallyflag != 0;
    if (biased || by_atom_ || oflag != 0) {
      const Spin spin = oflag != 0 ? Spin::sphere : ascale != 0 ? Spin::ellipsoid : Spin::none;
      return system.apply(this, groupbit, BathForce{common, share, tally_on(system), spin});
    }
    Operation push = operation(Operation::langevin, groupbit, ascale != 0);
    push.thermostat = {bath, share, nullptr, coupling, tally_on(system)};
    system.push(push);
  }

  LangevinBath of_atom(const LangevinBath &bath, int i) const {
    return by_atom_ ? bath.warmed_by(tforce[i]) : bath;
  }

  // The thermal velocity of one of the host's atoms, and the noise on it.
  std::pair<Vec3d, Vec3d> motion_of(int i, const LangevinBath &bath, double mass,
                                    double coupling) const {
    Vec3d v = rows(atom->v)[i];
    const Vec3d noise = of_atom(bath, i).random_force(atom->tag[i], mass, coupling);
    if (tbiasflag == 0) return {v, noise};
    temperature->remove_bias(i, &v.x);
    return {v, where_moving(noise, v)};
  }

  template <class Visit>
  void for_each_member(const Visit &visit) const {
    for (int i = 0; i < atom->nlocal; ++i) {
      if ((atom->mask[i] & groupbit) == 0) continue;
      const int type = atom->type[i];
      visit(i, atom->rmass != nullptr ? atom->rmass[i] : atom->mass[type], coupling_[type]);
    }
  }

  void thermalize_host(const LangevinBath &bath) {
    if (atom->tag_enable == 0) error->all(FLERR, "Fix langevin/gale needs atom IDs");
    Vec3d mean{};
    if (zeroflag != 0) {
      count_members();
      Vec3d mine{};
      for_each_member([&](int i, double mass, double coupling) {
        mine += motion_of(i, bath, mass, coupling).second;
      });
      MPI_Allreduce(&mine.x, &mean.x, 3, MPI_DOUBLE, MPI_SUM, world);
      mean = mean * (1 / members_);
    }
    Vec3d *tallied = tallyflag != 0 ? tally_array() : nullptr;
    for_each_member([&](int i, double mass, double coupling) {
      const auto [v, noise] = motion_of(i, bath, mass, coupling);
      const Vec3d push = bath.drag(mass, coupling, v, noise) - mean;
      rows(atom->f)[i] += push;
      if (tallied != nullptr) tallied[i] = push;
      if (oflag != 0) {
        rows(atom->torque)[i] += of_atom(bath, i).torque(
            atom->tag[i], sphere_inertia(mass, atom->radius[i]), coupling, rows(atom->omega)[i]);
      }
      if (ascale == 0) return;
      auto &body = avec->bonus[atom->ellipsoid[i]];
      Vec3d inertia = ellipsoid_inertia(body.shape, mass);
      Vec3d omega{};
      MathExtra::mq_to_omega(atom->angmom[i], body.quat, &inertia.x, &omega.x);
      rows(atom->torque)[i] += of_atom(bath, i).torque(atom->tag[i], inertia, coupling, omega);
    });
  }

  std::vector<double> coupling_, masses_at_init_;
  LateError negative_;
  GjfKeyword<> gjf_{*this};
  bool by_atom_ = false, own_noise_ = false, tallied_on_device_ = false;
  bigint last_step_ = -1;
  HeatBath heat_bath_;
  double members_ = 0;
  Revision counted_;
  DeviceArray<double> device_coupling_{"couplings to the bath"};
  AtomArray<Vec3d> tallies_{"forces of the bath"};
};

const Offer offer_langevin([](Catalog &catalog) {
  catalog.add<Fix, FixLangevinGale>("fix", "langevin/gale");
});

}  // namespace
}  // namespace gale
