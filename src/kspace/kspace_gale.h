// Turns a stock k-space style into its GALE twin. The twin supplies describe().
#pragma once

#include <array>
#include <cmath>
#include <utility>

#include "atom.h"
#include "base/backends.h"
#include "domain.h"
#include "force.h"
#include "kspace/placement.h"
#include "plan/plan.h"
#include "resident/pair_parts.h"
#include "stock/data.h"
#include "stock/names.h"

namespace gale {

template <class Stock>
class KSpaceGale : public Stock, public DeviceKSpace {
 public:
  explicit KSpaceGale(LAMMPS_NS::LAMMPS *lmp) : Stock(lmp), placement_(lmp) {}

  void settings(int narg, char **arg) override {
    drop_added_suffix(this->lmp, this->force->kspace_style);
    Stock::settings(narg, arg);
  }

  void init() override {
    placement_.forget();
    announced_ = false;
    Stock::init();
  }

  void compute(int eflag, int vflag) override {
    if (!instance_of(this->lmp).arithmetic.trial && !std::exchange(announced_, true)) announce();
    if (!offloads()) return compute_on_host(eflag, vflag);
    Request request;
    if (has_device_pair(this->lmp))
      request.arithmetic = instance_of(this->lmp).offloaded_arithmetic();
    request.tally = eflag != 0 || vflag != 0;
    request.per_atom =
        (eflag & LAMMPS_NS::ENERGY_ATOM) != 0 || (vflag & LAMMPS_NS::VIRIAL_ATOM) != 0;
    const KSpaceResults results = guarded(this->lmp, [&] {
      return engine().evaluate(spec(std::nullopt), charged_atoms(), box_of(this->lmp), request);
    });
    if (!request.arithmetic.trial) raise_errors(this->lmp, results.alarms);
    Vec3d *f = rows(this->atom->f);
    for (int i = 0; i < this->atom->nlocal; ++i) f[i] += results.force[i];
    for (int i = 0; results.torque != nullptr && i < this->atom->nlocal; ++i)
      rows(this->atom->torque)[i] += results.torque[i];
    take_tallies(results.tallies, eflag, vflag);
    if (request.tally) publish(results.totals);
  }

  // The stock code relies on what its last compute() has left behind.
  void compute_group_group(int first, int second, int within) override {
    if (!host_has_computed_) {
      Vec3d *f = rows(this->atom->f);
      const std::vector<Vec3d> kept(f, f + this->atom->nlocal + this->atom->nghost);
      compute_on_host(0, 0);
      std::copy(kept.begin(), kept.end(), f);
    }
    Stock::compute_group_group(first, second, within);
  }

  bool on_engine() override { return module() != nullptr && host_only().empty(); }
  bool offloads() override { return on_engine() && this->comm->nprocs == 1; }

  std::string host_only() override {
    if (module() == nullptr) return {};
    if (this->slabflag > 2) return "with this kind of slab";
    if (this->slabflag != 0 && this->domain->triclinic != 0) return "for a slab in a triclinic box";
    return uncovered(*module());
  }

  KSpaceSpec spec(std::optional<std::int64_t> revision) override {
    const LAMMPS_NS::Atom &atoms = *this->atom;
    if (std::exchange(this->natoms_original, atoms.natoms) != atoms.natoms) recount();
    if (std::exchange(summed_at_, revision) != revision || !revision) sum_charges();
    host_has_computed_ = false;
    KSpaceSpec spec;
    spec.splitting = this->g_ewald;
    spec.prefactor = this->qqrd2e * this->scale;
    spec.net_charge = this->qsum;
    spec.squared_charges = this->qsqsum;
    spec.absolute_charges = absolute_charges_;
    spec.faint_charge = has_faint_charges_ ? faint_charge() : 0;
    spec.atoms = atoms.natoms;
    spec.slab = static_cast<KSpaceSpec::Slab>(this->slabflag);
    spec.stretch = this->slab_volfactor;
    describe(spec);
    return spec;
  }

  void publish(const Totals &totals) override {
    this->energy = totals.energy[coulomb];
    std::copy(totals.virial.begin(), totals.virial.end(), this->virial);
  }

  void take_tallies(const std::vector<BondedTally> &tallies, int eflag, int vflag) override {
    this->ev_init(eflag, vflag);
    for (std::size_t i = 0; i < tallies.size(); ++i) {
      if (this->vflag_atom != 0) std::copy_n(tallies[i].value, 6, this->vatom[i]);
      if (this->eflag_atom != 0) this->eatom[i] = tallies[i].value[6];
    }
  }

 protected:
  // Sets the method, and whatever else is the style's own.
  virtual void describe(KSpaceSpec &spec) const = 0;
  // The style passes over charges up to this size.
  virtual double faint_charge() const { return 0; }
  virtual void recount() { this->qsum_qsq(); }  // for another number of atoms
  // As host_only().
  virtual std::string uncovered(Backend & /*module*/) const { return {}; }

  virtual void compute_on_host(int eflag, int vflag) {
    Stock::compute(eflag, vflag);
    host_has_computed_ = true;
  }

 private:
  Backend *module() {
    return guarded(this->lmp, [&] { return placement_.module(); });
  }

  void sum_charges() {
    const double faint = faint_charge();
    std::array<double, 2> sums{};  // of all, and of the faint ones
    for (int i = 0; this->atom->q != nullptr && i < this->atom->nlocal; ++i) {
      const double size = std::abs(this->atom->q[i]);
      sums[0] += size;
      if (size <= faint) sums[1] += size;
    }
    MPI_Allreduce(MPI_IN_PLACE, sums.data(), 2, MPI_DOUBLE, MPI_SUM, this->world);
    absolute_charges_ = sums[0];
    has_faint_charges_ = sums[1] > 0;
  }

  KSpaceEngine &engine() {
    Backend *wanted = module();
    if (!engine_ || engine_for_ != wanted) {
      engine_ = wanted->make_kspace_engine();
      engine_for_ = wanted;
    }
    return *engine_;
  }

  void release_engine() override { engine_.reset(); }

  Atoms charged_atoms() const {
    Atoms atoms = atoms_of(this->lmp, /*with_ghosts=*/false);
    atoms.mask = atoms.molecule = nullptr;
    if (this->tip4pflag == 0) atoms.type = atoms.tag = nullptr;
    if (this->dipoleflag != 0) atoms.dipole = dipoles_of(*this->atom);
    return atoms;
  }

  // The plan of a resident run says its own.
  void announce() {
    const std::string title = "kspace_style " + stock_name(this->force->kspace_style);
    const std::string why = on_engine() && !offloads() ? "on several MPI ranks" : host_only();
    const auto &plan = instance_of(this->lmp).plan;
    const bool resident = has_device_pair(this->lmp) && plan && plan->resident();
    if (!why.empty()) {
      if (!resident) note(this->lmp, title + " runs LAMMPS's own code " + why);
    } else if (const std::optional<Device> device = placement_.alone()) {
      note(this->lmp, fmt::format("{} runs on {}, in double", title, name_of(*device)));
    }
  }

  KSpacePlacement placement_;
  std::unique_ptr<KSpaceEngine> engine_;
  Backend *engine_for_ = nullptr;
  std::optional<std::int64_t> summed_at_;  // the revision of the charges below
  double absolute_charges_ = 0;
  bool has_faint_charges_ = false;
  bool announced_ = false, host_has_computed_ = false;
};

}  // namespace gale
