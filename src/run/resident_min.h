// What the resident minimizers share: the life of the system, an evaluation of the forces, and the
// rules for stopping.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "atom.h"
#include "base/backends.h"
#include "base/scoped.h"
#include "comm.h"
#include "compute.h"
#include "error.h"
#include "force.h"
#include "formulas/actions/descent.h"
#include "formulas/descent.h"
#include "modify.h"
#include "output.h"
#include "pair/driver.h"
#include "plan/needs.h"
#include "run/decisions.h"
#include "run/resident_loop.h"
#include "run/run_log.h"
#include "run/set_up.h"
#include "run/stepper.h"
#include "thermo.h"
#include "timer.h"

namespace gale {

template <class Stock>
class ResidentMin : public Stock, public ResidentLoop {
 public:
  using Stock::Stock;

  // These commands work on the host's atoms between their many short minimizations.
  std::string host_only() const override {
    if (update->restrict_output != 0) return "prd, tad and hyper minimize on the host";
    return atom->natoms == 0 ? "there are no atoms" : "";
  }

  void init() override {
    begin_init(lmp);
    Stock::init();
  }

  // Stock's serves what only the host can minimize, and refuses what no one can.
  void setup(int flag) override {
    residence_.reset();
    if (!has_device_pair(lmp) || lmp->kokkos != nullptr || this->nextra_atom > 0 ||
        !SetUp::may_be_resident(lmp))
      return Stock::setup(flag);
    print_heading(lmp, fmt::format("{} style minimization", update->minimize_style), flag != 0);
    count_freedoms();
    SetUp set_up(lmp);
    if (set_up.on_device()) {
      this->ev_set(update->ntimestep);
      residence_ = set_up.finish(this->eflag, this->vflag, flag, search_vectors());
    } else {
      Stock::setup_minimal(0);
      const Scoped<int> unfinished(update->setupflag, 1);
      output->setup(flag);
    }
    this->reset_vectors();
    this->einitial = this->ecurrent = per_atom_if_asked(total_energy());
    this->fnorm2_init = std::sqrt(this->fnorm_sqr());
    this->fnorminf_init = std::sqrt(this->fnorm_inf());
  }

  void setup_minimal(int flag) override {
    residence_.reset();
    Stock::setup_minimal(flag);
  }

  void run(int iterations) override {
    if (!has_device_pair(lmp)) return Stock::run(iterations);
    const auto &plan = instance_of(lmp).plan;
    if (plan && plan->resident()) return run_resident(iterations);
    Stock::run(iterations);
    if (this->niter > 0) require_finite(Stock::fnorm_sqr());
  }

  int iterate(int iterations) override {
    return stepper_ != nullptr ? descend(this->niter + iterations) : Stock::iterate(iterations);
  }

 protected:
  using Stock::atom, Stock::force, Stock::lmp, Stock::output, Stock::timer, Stock::update;

  // Iterates until `niter` is `last`, and returns why it has stopped.
  virtual int descend(int last) = 0;
  virtual SearchVectors *search_vectors() { return nullptr; }
  virtual void follow_rebuild() {}

  void force_clear() override {
    before_host_forces(lmp);
    Stock::force_clear();
  }

  // After an early stop, Min::run evaluates the forces once more and then writes all output.
  double energy_force(int reset) override {
    if (stepper_ == nullptr) return Stock::energy_force(reset);
    const double energy = evaluate([] {});
    residence_->coherence().come_home(/*with_ghosts=*/true);
    residence_->caller() = Caller::stock();
    return energy;
  }

  // Returns the energy. The sums that `take_sums` asks for arrive with it, in the same wait.
  template <class Code>
  double evaluate(const Code &take_sums) {
    this->ev_set(update->ntimestep);
    if (find_forces()) follow_rebuild();
    finish_forces();
    take_sums();
    return read_energy();
  }

  // The parts of that. The first returns whether the lists were rebuilt.
  bool find_forces() {
    timer->stamp();
    return stepper_->reneighbor_and_compute_forces(this->eflag, this->vflag);
  }
  void finish_forces() {
    stepper_->serve(post_force, this->eflag, this->vflag);
    timer->stamp(LAMMPS_NS::Timer::PAIR);
  }
  double read_energy() {
    double energy = 0;
    stepper_->visit(
        energy_, [&] { energy = total_energy(); }, Caller{/*acts=*/true});
    timer->stamp(LAMMPS_NS::Timer::PAIR);
    return per_atom_if_asked(energy);
  }

  bool device_may_decide() const {
    return (this->normstyle == Stock::TWO || update->ftol == 0) &&
           device_has_energy(lmp, *this->pe_compute);
  }
  bool next_step_is_alike() const {
    const auto alike = [&](const auto &computes) { return tally_alike(lmp, computes); };
    return steps_are_quiet(lmp) && alike(this->elist_atom) && alike(this->vlist_atom) &&
           alike(this->cvlist_atom) && (this->nextra_global > 0 || alike(this->vlist_global));
  }

  double per_atom_if_asked(double energy) const {
    return output->thermo->normflag != 0 ? energy / static_cast<double>(atom->natoms) : energy;
  }

  // False if the time is up. Atoms that have already moved cannot stop for that.
  bool begin_iteration(bool has_moved = false) {
    if (!has_moved && timer->check_timeout(this->niter)) return false;
    ++update->ntimestep;
    ++this->niter;
    instance_of(lmp).traffic.count_step();
    return true;
  }

  void write_due_output() {
    if (output->next != update->ntimestep) return;
    timer->stamp();
    stepper_->write_output();
    timer->stamp(LAMMPS_NS::Timer::OUTPUT);
  }

  // Stock stops with these words only once such forces have led to a rebuild of the lists.
  void require_finite(double force_sq) {
    if (std::isfinite(force_sq) && std::isfinite(this->ecurrent)) return;
    this->error->all(FLERR,
                     "Non-numeric atom coords - simulation unstable (the energy or a force is not "
                     "finite on step {} of the minimization)",
                     update->ntimestep);
  }

  bool energy_has_settled() const {
    return has_settled(this->ecurrent, this->eprevious, update->etol);
  }

  // `force_sq` is the square of the 2-norm, with the box's part.
  bool forces_have_vanished(double force_sq) {
    if (update->ftol == 0) return false;
    if (this->normstyle != Stock::TWO) {
      const std::vector<double> most = system().measure({this, -1}, all_atoms, LargestForces{});
      const Scoped<int> box_alone(this->nvec, 0);
      force_sq = this->normstyle == Stock::MAX ? std::max(most[0], this->fnorm_max())
                                               : std::max(most[1], this->fnorm_inf());
    }
    return force_sq < update->ftol * update->ftol;
  }

 private:
  void count_freedoms() {
    update->setupflag = 1;
    const int extra = this->nextra_global = this->modify->min_dof();
    if (extra > 0) this->fextra = new double[extra];  // the stock class deletes it
    if (extra > 0 && this->comm->me == 0) {
      this->error->warning(
          FLERR, "Energy due to {} extra global DOFs will be included in minimizer energies\n",
          extra);
    }
    this->pe_compute = this->modify->get_compute_by_id("thermo_pe");
    if (this->pe_compute == nullptr)
      this->error->all(FLERR, "Minimization could not find thermo_pe compute");
    this->setup_style();
    this->ndoftotal = 3 * atom->natoms + extra;
  }

  double total_energy() {
    const double energy = this->pe_compute->compute_scalar();
    return this->nextra_global != 0 ? energy + this->modify->min_energy(this->fextra) : energy;
  }

  void run_resident(int iterations) {
    // Only `neb` calls again, and between its calls it changes nothing.
    if (!residence_ || !residence_->coherence().fits_host()) {
      release_systems(lmp);
      guarded(lmp, [&] { residence_ = Residence::set_up(lmp, search_vectors()); });
    }
    energy_ = {"minimize", Needs(lmp).add_compute(this->pe_compute).fields()};
    Stepper stepper(lmp, *residence_);
    const Scoped<Stepper *> stepping(stepper_, &stepper);
    stepper.take([&] {
      const Scoped<Caller> until_the_end(residence_->caller(), Caller{});
      Stock::run(iterations);
      residence_->coherence().come_home(/*with_ghosts=*/true);
    });
    this->reset_vectors();  // for the final statistics
  }

  Stepper *stepper_ = nullptr;
  Visitor energy_;
};

}  // namespace gale
