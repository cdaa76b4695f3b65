#include <utility>

#include "base/catalog.h"

#ifdef GALE_HAS_MANYBODY

#include "atom.h"
#include "comm.h"
#include "compute.h"
#include "memory.h"
#include "modify.h"
#include "pair/pair_gale.h"
#include "pair/single_pairs.h"
#include "pair/stock_splines.h"
#include "pair/tables/arc_fit.h"
#include "pair_eam.h"
#include "pair_eam_alloy.h"
#include "pair_eam_fs.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// Past its last interval, a spline keeps its end value and slope.
std::pair<double, double> value_and_slope(const Cubics &spline, double per_unit, double x) {
  const double at = x * per_unit;
  const auto last = static_cast<double>(spline.size() - 1);
  const int interval = at > 0 ? static_cast<int>(std::min(at, last)) : 0;
  const double p = std::min(at - interval, 1.0);
  const auto &[a, b, c, d] = spline[interval];
  return {((a * p + b) * p + c) * p + d, ((3 * a * p + 2 * b) * p + c) * per_unit};
}

void add_arcs(EamSpec::Tables &tables) {
  std::vector<std::function<double(double)>> densities;
  std::vector<std::function<double(double)>> forces;
  const double per_length = tables.inverse_dr;
  for (const Cubics &spline : tables.density) {
    densities.emplace_back([&](double r) { return value_and_slope(spline, per_length, r).first; });
    forces.emplace_back(
        [&](double r) { return value_and_slope(spline, per_length, r).second / r; });
  }
  for (const Cubics &spline : tables.pair) {
    forces.emplace_back([&](double r) {
      const auto [value, slope] = value_and_slope(spline, per_length, r);
      return (slope - value / r) / (r * r);
    });
  }
  tables.density_arcs = fit_arcs(densities, tables.cutoff_sq, 1 / per_length);
  tables.force_arcs = fit_arcs(forces, tables.cutoff_sq, 1 / per_length);
}

// In LAMMPS 4 Feb 2025 PairEAM is a virtual base of the alloy styles, so the twin has to construct
// it.
template <class Stock, class = void>
constexpr bool has_virtual_root = true;
template <class Stock>
constexpr bool has_virtual_root<
    Stock, std::void_t<decltype(static_cast<Stock *>(std::declval<PairEAM *>()))>> = false;

template <class Stock>
class PairEamGale : public PairGale<Stock> {
 public:
  template <class S = Stock, std::enable_if_t<has_virtual_root<S>, int> = 0>
  explicit PairEamGale(LAMMPS *lmp) : PairEAM(lmp), PairGale<Stock>(lmp) {}
  template <class S = Stock, std::enable_if_t<!has_virtual_root<S>, int> = 0>
  explicit PairEamGale(LAMMPS *lmp) : PairGale<Stock>(lmp) {}

  PairTraits traits() const override {
    PairTraits traits;
    traits.atoms_for_gpu = 128;
    traits.many_body = true;
    return traits;
  }

  std::string uncovered() override {
    // single() shares an atom's embedding energy among its pairs in stock's half list.
    for (const char *pattern : {"^pair/local", "^stress/mop", "^stress/cartesian",
                                "^stress/cylinder", "^stress/spherical"}) {
      const auto users = this->modify->get_compute_by_style(pattern);
      if (!users.empty()) return fmt::format("compute {} needs the stock code", users[0]->style);
    }
    for (const Compute *compute : this->modify->get_compute_by_style("^group/group")) {
      if (dynamic_cast<const DeviceStyle *>(compute) == nullptr ||
          may_act_between_groups(*this, *compute, this->lmp))
        return "compute group/group needs the stock code";
    }
    // Only its twin fetches the densities.
    for (const Fix *fix : this->modify->get_fix_by_style("^sgcmc")) {
      const auto *twin = dynamic_cast<const DeviceFix *>(fix);
      if (twin == nullptr) return "fix sgcmc needs the stock code; use sgcmc/gale or -sf gale";
      const Words &words = twin->definition();
      if (std::count(words.begin(), words.end(), "atomic/energy") > 0)
        return "fix sgcmc with atomic/energy needs the stock code";
    }
    return {};
  }

  void init_style() override {
    fill_host_arrays();  // pair_write initializes first, and reads them after
    tables_are_current_ = false;
    PairGale<Stock>::init_style();
  }

  PotentialSpec coefficients(const TypePairs &pairs) override {
    if (!std::exchange(tables_are_current_, true)) renew_tables();
    EamSpec spec{tables_, std::vector<int>(pairs.types + 1), {}};
    spec.pairs = pairs.table([this](int i, int j) {
      return EamSpec::Pair{this->type2rhor[j][i], this->type2z2r[i][j], this->scale[i][j]};
    });
    for (int i = 1; i <= pairs.types; ++i) {
      spec.embedding[i] = this->type2frho[i];
      // An atom is embedded even where a hybrid gives its own kind to another style.
      if (this->map[i] >= 0) spec.pairs[pair_index(pairs.types, i, i)].scale = this->scale[i][i];
    }
    return spec;
  }

  void warn_beyond_table() override {
    if (std::exchange(this->exceeded_rhomax, 1) != 0) return;
    this->error->warning(FLERR,
                         "An EAM density lies beyond the end of the table, where the embedding "
                         "energy is continued as a straight line");
  }

  double single(int i, int j, int itype, int jtype, double rsq, double factor_coul,
                double factor_lj, double &fforce) override {
    fill_host_arrays();
    return Stock::single(i, j, itype, jtype, rsq, factor_coul, factor_lj, fforce);
  }

  void *extract_peratom(const char *name, int &columns) override {
    fill_host_arrays();
    return Stock::extract_peratom(name, columns);
  }

  void swap_eam(double *replacement, double **held) override {
    fill_host_arrays();
    Stock::swap_eam(replacement, held);
  }

  void follow_to_host() override { fill_host_arrays(/*on_all_ranks=*/true); }

 private:
  // The fit of the arcs takes milliseconds, and each `run` makes the same splines again.
  void renew_tables() {
    EamSpec::Tables made{cubics(this->frho_spline, this->nfrho, this->nrho),
                         cubics(this->rhor_spline, this->nrhor, this->nr),
                         cubics(this->z2r_spline, this->nz2r, this->nr),
                         this->rdr,
                         this->rdrho,
                         this->rhomax,
                         this->cutforcesq};
    const auto content = [](const EamSpec::Tables &t) {
      return std::tie(t.embedding, t.density, t.pair, t.inverse_dr, t.inverse_drho, t.rho_max,
                      t.cutoff_sq);
    };
    if (tables_ && content(*tables_) == content(made)) return;
    add_arcs(made);
    tables_ = std::make_shared<EamSpec::Tables>(std::move(made));
  }

  // Few callers need the densities on the host, so they come down only when asked for.
  void fill_host_arrays(bool on_all_ranks = false) {
    PairDriver &driver = this->driver();
    const bool filled = filled_ == driver.evaluations() && this->nmax >= this->atom->nmax;
    if (driver.device() == Device::stock || filled) return;
    filled_ = driver.evaluations();
    this->embedstep = this->update->ntimestep;
    const std::vector<double> density = driver.quantity(PairQuantity::density);
    const std::vector<double> slope = driver.quantity(PairQuantity::embedding_slope);

    this->nmax = std::max(this->atom->nmax, static_cast<int>(slope.size()));
    this->memory->grow(this->rho, this->nmax, "pair:rho");
    this->memory->grow(this->fp, this->nmax, "pair:fp");
    this->memory->grow(this->numforce, this->nmax, "pair:numforce");
    std::copy(density.begin(), density.end(), this->rho);
    std::copy(slope.begin(), slope.end(), this->fp);
    std::fill_n(this->numforce, this->nmax, 0);
    // Offloaded on several ranks, the ghosts' slopes are among the engine's.
    const bool same_atoms = this->atom->nlocal == static_cast<int>(density.size());
    if (on_all_ranks || (this->comm->nprocs == 1 && same_atoms && this->atom->nghost > 0)) {
      driver.send_to_ghosts(this->fp);
    }
  }

  std::shared_ptr<const EamSpec::Tables> tables_;
  bool tables_are_current_ = false;
  std::int64_t filled_ = 0;
};

const Offer offer_eam([](Catalog &catalog) {
  catalog.add<Pair, PairEamGale<PairEAM>>("pair", "eam/gale");
  catalog.add<Pair, PairEamGale<PairEAMAlloy>>("pair", "eam/alloy/gale");
  catalog.add<Pair, PairEamGale<PairEAMFS>>("pair", "eam/fs/gale");
});

}  // namespace
}  // namespace gale

#endif
