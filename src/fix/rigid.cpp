// fix rigid and rigid/small, with their nve, nvt, npt and nph forms. The inherited code finds the
// bodies, sets them up, and keeps the chains and the box.

#ifdef GALE_HAS_RIGID

#include <cmath>
#include <tuple>
#include <utility>

#include "comm.h"
#include "compute/temperature.h"
#include "domain.h"
#include "fix/atom_virials.h"
#include "fix/heat_bath.h"
#include "fix_rigid_nph.h"
#include "fix_rigid_nph_small.h"
#include "fix_rigid_npt.h"
#include "fix_rigid_npt_small.h"
#include "fix_rigid_nve.h"
#include "fix_rigid_nve_small.h"
#include "fix_rigid_nvt.h"
#include "fix_rigid_nvt_small.h"
#include "kspace.h"
#include "resident/bodies.h"
#include "resident/pair_parts.h"
#include "rigid_const.h"
#include "stock/defined.h"
#include "stock/ramp.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// The stock classes do not keep it.
std::uint32_t langevin_seed(const Words &words) {
  std::uint32_t seed = 0;
  for (std::size_t k = 4; k + 4 < words.size(); ++k) {
    if (words[k] == "langevin" && utils::is_double(words[k + 1]) && utils::is_integer(words[k + 4]))
      seed = std::stoul(words[k + 4]);
  }
  return seed;
}

template <class Stock>
class FixRigidGale : public TallyingTwin<Stock>, public HasBodies {
 public:
  FixRigidGale(LAMMPS *lmp, int narg, char **arg)
      : TallyingTwin<Stock>(lmp, narg, StockArguments(narg, arg).data()),
        bodies_(lmp, bodies_of(static_cast<Stock &>(*this))) {
    this->keeps_suffix_ = stock_name(arg[2]) != arg[2];
    delete[] this->style;
    this->style = utils::strdup(arg[2]);
    if (this->langflag != 0) seed_ = langevin_seed(this->definition());
    if constexpr (chained) {
      std::fill_n(this->p_target, 3, 0);  // the scalar adds up all three, set or not
      if (this->tcomputeflag != 0) move_temperature_to_gale(lmp, this->id_temp);
    }
  }

  ResidentBodies &bodies() override { return bodies_; }
  void follow_to_host(ResidentSystem & /*system*/) override { bodies_.fetch(); }
  void follow_ghosts() override {
    if (!alone()) bodies_.stock().relink();
  }
  // The variable of `custom` has done its work by now.
  Words inputs() const override { return {}; }

  std::string host_only() const override {
    const Atom &atoms = *this->atom;
    if (atoms.line_flag != 0 || atoms.tri_flag != 0) return "with lines or triangles";
    if (atoms.quat_flag != 0) return "with spheres that have an orientation";
    for (const Compute *compute : computes_of(*this->modify)) {
      if (compute->pressatomflag == 2 && this->thermo_virial != 0) return "with centroid stresses";
    }
    if constexpr (chained) {
      if (this->pstat_flag != 0)
        return first_on_host(this->lmp, {this->temperature, this->pressure});
    }
    return {};
  }

  // With no engine at work, the noise is LAMMPS's own.
  void init() override {
    bodies_.leave_to_host();
    Stock::init();
    own_noise_ = this->langflag != 0 && host_only().empty() && has_device_pair(this->lmp);
    if (own_noise_) heat_bath_.look_at_atoms(this->lmp);
  }

  void initial_integrate(int vflag) override {
    ResidentSystem *system = this->device();
    // The device goes by the image flags of atom and body, and keeps no difference of the two.
    const bool was_resident = std::exchange(resident_, system != nullptr);
    if (system == nullptr) {
      bodies_.leave_to_host();
      if (was_resident) {
        bodies_.stock().relink();
        this->image_shift();
      }
      return Stock::initial_integrate(vflag);
    }
    bodies_.advance(*system, half_step());
    without_atoms(this->lmp, [&] { this->v_init(vflag); });
    move_box(*system);
    move_atoms(*system, /*with_places=*/true);
    move_box(*system);
    if constexpr (chained) advance_chains(*system);
  }

  // LAMMPS 4 Jul 2026 adds the forces of `langevin` here, before anything has set them.
  void setup(int vflag) override {
    if (own_noise_) bodies_.stock().clear_bath();
    FixTwin<Stock>::setup(vflag);
  }

  void pre_neighbor() override {
    if (ResidentSystem *system = this->device()) return bodies_.wrap(*system);
    bodies_.leave_to_host();
    Stock::pre_neighbor();
  }

  void post_force(int vflag) override {
    ResidentSystem *system = this->device();
    if (system == nullptr && !own_noise_) return Stock::post_force(vflag);
    if (this->langflag != 0) bath_ = next_bath();
    if (system == nullptr) bodies_.stock().bathe(bath_);
    if (this->earlyflag == 0) return;
    system != nullptr ? kick(*system, true, false) : this->compute_forces_and_torques();
  }

  void final_integrate() override {
    ResidentSystem *system = this->device();
    if (system == nullptr) return Stock::final_integrate();
    kick(*system, this->earlyflag == 0, true);
    move_atoms(*system, /*with_places=*/false);
    if constexpr (chained) drive_barostat(*system);
  }

  // Whoever changes the box calls this before and after.
  void deform(int after) override {
    if (this->device() == nullptr || !bodies_.on_device()) {
      bodies_.leave_to_host();
      return Stock::deform(after);
    }
    const Box before = std::exchange(box_, box_of(this->lmp));
    if (after != 0) bodies_.follow_box(before, box_);
  }

  void zero_momentum() override {
    bodies_.leave_to_host();
    Stock::zero_momentum();
  }
  void zero_rotation() override {
    bodies_.leave_to_host();
    Stock::zero_rotation();
  }

  // Shown no bodies, the inherited code gives the energy of the chains and the box.
  double compute_scalar() override {
    ResidentSystem *system = this->device();
    if (system == nullptr || !bodies_.on_device()) {
      bodies_.fetch();
      return FixTwin<Stock>::compute_scalar();
    }
    const double of_bodies = scalar_of(bodies_.energies(*system));
    const Scoped<int> none(bodies_.stock().count(), 0);
    return of_bodies + FixTwin<Stock>::compute_scalar();
  }

  double compute_array(int i, int j) override {
    bodies_.fetch();
    return Stock::compute_array(i, j);
  }

  // A resident run remakes the host's ghosts without a word to the fixes. On one rank no atom
  // refers to a ghost's copy of a body, so rigid/small goes without those.
  int pack_forward_comm(int n, int *list, double *buffer, int wraps, int *shifts) override {
    return alone() ? 0 : Stock::pack_forward_comm(n, list, buffer, wraps, shifts);
  }
  void unpack_forward_comm(int n, int first, double *buffer) override {
    if (!alone()) Stock::unpack_forward_comm(n, first, buffer);
  }
  int pack_reverse_comm(int n, int first, double *buffer) override {
    return alone() ? 0 : Stock::pack_reverse_comm(n, first, buffer);
  }
  void unpack_reverse_comm(int n, int *list, double *buffer) override {
    if (!alone()) Stock::unpack_reverse_comm(n, list, buffer);
  }

 private:
  static constexpr bool small = std::is_base_of_v<FixRigidSmall, Stock>;
  static constexpr bool chained =
      std::is_base_of_v<FixRigidNH, Stock> || std::is_base_of_v<FixRigidNHSmall, Stock>;

  bool alone() const { return this->comm->nprocs == 1; }

  BodyStep half_step() {
    const double dt = this->dtv;
    BodyStep step{dt, this->dtf, chained, {dt, dt, dt}, {1, 1, 1}, 1};
    if constexpr (chained) {
      const auto decay = [&](double rate) { return std::exp(-dt / 2 * rate); };
      if (this->tstat_flag != 0) {
        step.damping = step.damping * decay(this->eta_dot_t[0]);
        step.spin_damping = decay(this->eta_dot_r[0]);
      }
      if (this->pstat_flag == 0) return step;
      const double *rate = this->epsilon_dot;
      const auto slowed = [&](int k) { return decay(rate[k] + this->mtk_term2); };
      // The drift in an expanding box: dt exp(y) sinh(y) / y, with y half the strain.
      const auto stride = [&](int k) {
        return dt * decay(-rate[k]) * this->maclaurin_series(dt / 2 * rate[k]);
      };
      step.damping = componentwise(step.damping, {slowed(0), slowed(1), slowed(2)});
      step.spin_damping *= decay(this->pdim * this->mtk_term2);
      step.stride = {stride(0), stride(1), stride(2)};
    }
    return step;
  }

  void kick(ResidentSystem &system, bool gathers, bool kicks) {
    const double *g = this->id_gravity != nullptr ? this->gvec : nullptr;
    const Vec3d gravity = g != nullptr ? Vec3d{g[0], g[1], g[2]} : Vec3d{};
    bodies_.kick(system, {{}, gathers, kicks, this->langflag != 0, half_step(), gravity, bath_});
  }

  void move_atoms(ResidentSystem &system, bool with_places) {
    const bool total = this->evflag != 0 && this->vflag_global != 0;
    Tensor6 *by_atom = with_places ? this->virials_.begin(system) : this->virials_.resume(system);
    bodies_.move_atoms(system, with_places, this->dtf, {total ? this->virial : nullptr, by_atom});
  }

  // By half a step. The inherited code calls deform() on every fix that has bodies.
  void move_box([[maybe_unused]] ResidentSystem &system) {
    if constexpr (chained) {
      if (this->pstat_flag == 0) return;
      change_box(this->lmp, system, this->allremap != 0 ? all_atoms : this->dilate_group_bit,
                 [&] { without_atoms(this->lmp, [&] { this->remap(); }); });
    }
  }

  // The box does not depend on this, so the wait for the sums comes after the atoms' kernel.
  void advance_chains(ResidentSystem &system) {
    if (this->tstat_flag != 0) {
      std::tie(this->akin_t, this->akin_r) = bodies_.kinetic(system);
      this->compute_temp_target();
      if constexpr (small) {
        if (this->dynamic != 0) this->compute_dof();
      }
      this->nhc_temp_integrate();
    }
    if (this->pstat_flag == 0) return;
    this->nhc_press_integrate();
    if (this->kspace_flag != 0) this->force->kspace->setup();
  }

  void drive_barostat(ResidentSystem &system) {
    if (this->pstat_flag == 0) return;
    std::tie(this->akin_t, this->akin_r) = bodies_.kinetic(system);
    const bool isotropic = this->pstyle == RigidConst::ISO;
    if (this->tcomputeflag != 0 && !isotropic) this->temperature->compute_scalar();
    for (Compute *compute : {this->temperature, this->pressure}) {
      isotropic ? static_cast<void>(compute->compute_scalar()) : compute->compute_vector();
    }
    this->couple();
    this->pressure->addstep(this->update->ntimestep + 1);
    this->compute_press_target();
    this->nh_epsilon_dot();
  }

  LangevinBath next_bath() {
    const double target = ramped(*this->update, this->t_start, this->t_stop);
    if constexpr (!small) this->t_target = target;
    return heat_bath_.at(this->lmp, this->update->ntimestep <= bath_.step, seed_, target,
                         this->t_period, 1);
  }

  // The bodies' part of the scalar is a temperature, but in the chained forms of rigid/small.
  double scalar_of(const std::vector<double> &twice) const {
    const double moving = twice[BodyEnergies::translation];
    if constexpr (!small) {
      return twice[BodyEnergies::unconstrained] * this->tfactor;
    } else if constexpr (chained) {
      return (moving + twice[BodyEnergies::conjugate] / 2) * this->force->mvv2e;
    } else {
      const double freedom = 6.0 * this->nbody - this->nlinear;
      return (moving + twice[BodyEnergies::rotation]) * this->force->mvv2e /
             (freedom * this->force->boltz);
    }
  }

  ResidentBodies bodies_;
  bool resident_ = false;  // in the last step
  Box box_{};              // at the last deform()
  bool own_noise_ = false;
  std::uint32_t seed_ = 0;
  HeatBath heat_bath_;
  LangevinBath bath_{};  // of the present step
};

const Offer offer_rigid([](Catalog &catalog) {
  catalog.add<Fix, FixRigidGale<FixRigid>>("fix", "rigid/gale");
  catalog.add<Fix, FixRigidGale<FixRigidNVE>>("fix", "rigid/nve/gale");
  catalog.add<Fix, FixRigidGale<FixRigidNVT>>("fix", "rigid/nvt/gale");
  catalog.add<Fix, FixRigidGale<FixRigidNPT>>("fix", "rigid/npt/gale");
  catalog.add<Fix, FixRigidGale<FixRigidNPH>>("fix", "rigid/nph/gale");
  catalog.add<Fix, FixRigidGale<FixRigidSmall>>("fix", "rigid/small/gale");
  catalog.add<Fix, FixRigidGale<FixRigidNVESmall>>("fix", "rigid/nve/small/gale");
  catalog.add<Fix, FixRigidGale<FixRigidNVTSmall>>("fix", "rigid/nvt/small/gale");
  catalog.add<Fix, FixRigidGale<FixRigidNPTSmall>>("fix", "rigid/npt/small/gale");
  catalog.add<Fix, FixRigidGale<FixRigidNPHSmall>>("fix", "rigid/nph/small/gale");
});

}  // namespace
}  // namespace gale

#endif
