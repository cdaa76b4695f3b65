// Polak and Ribiere's conjugate gradients, and steepest descent.
//
// Where the device cannot decide (run/driven_min.h), LAMMPS's own line searches do. They ask
// three things of the atoms: how far the fastest coordinate moves, the slope of the energy, and the
// energy. So they are shown that one coordinate, with the force on it that gives the true slope,
// while the atoms stay on the device.

#include <type_traits>

#include "fix/box_relax.h"
#include "fix_minimize.h"
#include "formulas/line_search.h"
#include "min_cg.h"
#include "min_sd.h"
#include "resident/operations.h"
#include "run/driven_min.h"
#include "run/minimizers.h"
#include "stock/data.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

template <class Stock>
class LineSearchMin : public DrivenMin<Stock>, public SearchVectors {
 public:
  using DrivenMin<Stock>::DrivenMin;

  bool relaxes_with(const Fix &fix) const override {
    const auto *twin = dynamic_cast<const DeviceFix *>(&fix);
    return twin != nullptr && twin->host_only().empty();
  }

  void offer(Atoms &atoms) override {
    const auto vector = [&](int index) {
      return reinterpret_cast<Vec3d *>(this->fix_minimize->request_vector(index));
    };
    atoms.start = vector(0);
    atoms.last_force = vector(1);
    atoms.direction = vector(2);
  }
  void follow_reneighboring() override { this->fix_minimize->reset_coords(); }

 private:
  using ResidentLoop::system;
  using Stock::fextra, Stock::gextra, Stock::hextra, Stock::nextra_global;

  static constexpr bool conjugates = std::is_same_v<Stock, MinCG>;

  struct Coordinate {
    double x, start, direction, force;
    int evaluations;  // LAMMPS counts one for each move

    double step() const { return direction > 0 ? x / direction : 0; }
  };

  SearchVectors *search_vectors() override { return this; }

  void show_slope(Coordinate &shown, double slope) const {
    shown.force = shown.direction > 0 ? system().share({slope})[0] / shown.direction : 0;
  }

  std::optional<Descent> start_for_device() const {
    if (!this->device_may_decide() || this->linestyle == Min::FORCEZERO) return {};
    const auto box = nextra_global > 0 ? box_relaxation_of(this->lmp) : BoxRelaxation{};
    if (!box || box->freedoms != nextra_global) return {};
    Descent start = this->present_descent();
    start.rules.conjugates = conjugates;
    start.rules.fits_parabola = this->linestyle == Min::QUADRATIC;
    start.rules.box = *box;
    std::copy_n(fextra, nextra_global, start.box_force);
    return start;
  }

  void take_sums_for_device(bool /*first*/) override {
    system().apply(this, all_atoms, ProductsForRegulator{});
  }

  void follow_decision(const Descent &now) override {
    if (!now.begins) return;
    start_edges_ = now.start.edges;
    this->fix_minimize->store_box();
  }

  int descend(int last) override {
    const Scoped<bool> searching(descending_, true);
    if (const auto start = start_for_device()) return this->follow_device(*start, last);
    std::fill_n(hextra, nextra_global, 0.0);
    std::fill_n(gextra, nextra_global, 0.0);
    system().apply(this, all_atoms, ForceProducts{});
    read_products();
    SearchProducts all = with_box();
    double beta = 0;
    while (this->niter < last) {
      this->require_finite(all.force_sq);
      if (!this->begin_iteration()) return Min::TIMEOUT;
      this->eprevious = this->ecurrent;
      const int failure = search_line(beta);
      const SearchProducts before = std::exchange(all, with_box());
      this->require_finite(all.force_sq);
      if (failure != 0) return failure;
      if (this->neval >= this->update->max_eval) return Min::MAXEVAL;
      if (this->energy_has_settled()) return Min::ETOL;
      if (this->forces_have_vanished(all.force_sq)) return Min::FTOL;
      const bool restarts = (this->niter + 1) % this->ndoftotal == 0;
      if (conjugates) beta = all.conjugate_share(before.force_sq, restarts);
      this->write_due_output();
    }
    return Min::MAXITER;
  }

  // Returns the largest component of the new direction. Two of the searches ask only whether that
  // is over dmax, so a bound that is not saves the wait for it.
  double steer(double beta) {
    const double bound = atoms_.bound_with(beta);
    const bool suffices = this->linestyle != Min::FORCEZERO && bound < this->dmax;
    const double fastest = suffices ? bound : this->largest({Extreme::direction, beta});
    system().push(along_search(Operation::steer, beta));
    return fastest;
  }

  // Returns zero, or a reason to stop.
  int search_line(double beta) {
    for (int k = 0; k < nextra_global; ++k) {
      gextra[k] = fextra[k];
      hextra[k] = fextra[k] + beta * hextra[k];
    }
    const double fastest = steer(beta);
    start_edges_ = box_of(this->lmp).edges;
    Coordinate shown{0, 0, fastest, 0, this->neval};
    show_slope(shown, atoms_.products.force_sq + beta * atoms_.products.along);

    const Scoped<Coordinate *> searching(shown_, &shown);
    const Scoped<int> count(this->nvec, 1);
    const Scoped<double *> x(this->xvec, &shown.x);
    const Scoped<double *> start(this->x0, &shown.start);
    const Scoped<double *> direction(this->h, &shown.direction);
    const Scoped<double *> pull(this->fvec, &shown.force);
    return (this->*(this->linemin))(this->ecurrent, this->alpha_final);
  }

  double energy_force(int reset) override {
    if (shown_ == nullptr) return ResidentMin<Stock>::energy_force(reset);
    // Fix box/relax has already put the atoms at the start, in the new box.
    if (std::exchange(shown_->evaluations, this->neval) != this->neval) {
      if (nextra_global == 0) system().push(operation(Operation::return_to_start, all_atoms));
      system().push(along_search(Operation::move_along, shown_->step()));
    }
    const double energy = this->evaluate([&] { system().apply(this, all_atoms, ForceProducts{}); });
    read_products();
    show_slope(*shown_, atoms_.products.along);
    return energy;
  }

  // As in FixMinimize, the periods have the lengths of the search's start and the present tilts.
  void follow_rebuild() override {
    if (!descending_) return;
    Box box = box_of(this->lmp);
    const Triangular &now = box.edges;
    box.edges = {start_edges_.xx, start_edges_.yy, start_edges_.zz, now.yz, now.xz, now.xy};
    system().apply(this, all_atoms, WrapStart{{}, Periods(box)});
  }

  void read_products() {
    const std::vector<double> sums = system().sums(this);
    atoms_ = {{sums[0], sums[1], sums[2]}, sums[3], sums[4]};
  }

  SearchProducts with_box() const {
    return atoms_.products.with_box(nextra_global, fextra, hextra, gextra);
  }

  SearchSums atoms_{};
  bool descending_ = false;
  Triangular start_edges_{};     // of the present search
  Coordinate *shown_ = nullptr;  // during one of LAMMPS's searches
};

}  // namespace

Min *make_cg(LAMMPS *lmp) { return new LineSearchMin<MinCG>(lmp); }
Min *make_sd(LAMMPS *lmp) { return new LineSearchMin<MinSD>(lmp); }

}  // namespace gale
