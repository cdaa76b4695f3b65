// The k-space styles. The stock classes choose the mesh or the waves, and the splitting.

#ifdef GALE_HAS_KSPACE

#include <climits>
#include <cmath>

#include "base/catalog.h"
#include "base/scoped.h"
#include "domain.h"
#include "ewald.h"
#include "ewald_dipole.h"
#include "interface/math.h"
#include "kspace/kspace_gale.h"
#include "neighbor.h"
#include "pppm.h"
#include "pppm_cg.h"
#include "pppm_tip4p.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

template <class Stock>
class Mesh : public KSpaceGale<Stock> {
 public:
  using KSpaceGale<Stock>::KSpaceGale;

  // A barostat calls this at every step, and the stock code goes through the whole mesh.
  void setup() override {
    setup_is_due_ = this->on_engine();
    if (!setup_is_due_) Stock::setup();
  }

  void init() override {
    KSpaceGale<Stock>::init();
    find_reach();
  }
  void reset_grid() override {
    Stock::reset_grid();
    find_reach();
  }

 protected:
  void compute_on_host(int eflag, int vflag) override {
    if (std::exchange(setup_is_due_, false)) Stock::setup();
    KSpaceGale<Stock>::compute_on_host(eflag, vflag);
  }

 private:
  // Of all ranks' parts of the mesh together. Stock's may end just half a skin beyond the box,
  // which an atom of a sound run can pass before the next check. The device's is whole, so along a
  // periodic axis it goes on for as far again.
  void find_reach() {
    lowest_ = {this->nxlo_out, this->nylo_out, this->nzlo_out};
    highest_ = {this->nxhi_out, this->nyhi_out, this->nzhi_out};
    MPI_Allreduce(MPI_IN_PLACE, &lowest_.x, 3, MPI_INT, MPI_MIN, this->world);
    MPI_Allreduce(MPI_IN_PLACE, &highest_.x, 3, MPI_INT, MPI_MAX, this->world);
    const auto more = [&](int axis, int points) {
      const double spacing = this->domain->prd[axis] / points;
      return this->domain->periodicity[axis] *
             static_cast<int>(std::ceil(this->neighbor->skin / 2 / spacing));
    };
    const Vec3<int> margin{more(0, this->nx_pppm), more(1, this->ny_pppm), more(2, this->nz_pppm)};
    lowest_ = lowest_ - margin;
    highest_ = highest_ + margin;
  }

  std::string uncovered(Backend &module) const override {
    // There LAMMPS takes the slope along z over the box, and not over the stretched mesh.
    if (this->slabflag != 0 && this->differentiation_flag != 0) return "for a slab with diff ad";
    if (1.0 * this->nx_pppm * this->ny_pppm * this->nz_pppm > INT_MAX / 4) {
      return "with so large a mesh";
    }
    const std::string obstacle = module.fft_obstacle();
    return obstacle.empty() ? obstacle : "without cuFFT (" + obstacle + ")";
  }

  void describe(KSpaceSpec &spec) const override {
    const Vec3<int> points{this->nx_pppm, this->ny_pppm, this->nz_pppm};
    const bool analytic = this->differentiation_flag == 1;
    spec.method = MeshSpec{points,  this->order, analytic, analytic ? Vec3<int>{} : aliases(points),
                           lowest_, highest_};
    if (this->tip4pflag != 0) spec.water = FourSiteWater{this->typeO, this->typeH, this->alpha};
  }

  // As many as LAMMPS sums, which is none on any but a coarse mesh.
  Vec3<int> aliases(const Vec3<int> &points) const {
    const Triangular edges = box_of(this->lmp).edges;
    const double reach = this->g_ewald * std::pow(-std::log(1e-7), 0.25) / M_PI;
    const Vec3d s{reach / points.x, reach / points.y, reach / points.z};
    const Vec3d counts{edges.xx * s.x, std::abs(edges.xy) * s.x + edges.yy * s.y,
                       std::abs(edges.xz) * s.x + std::abs(edges.yz) * s.y +
                           edges.zz * this->slab_volfactor * s.z};
    // A box that has blown up must reach its error, and not sum for ever.
    const auto whole = [](double count) { return static_cast<int>(clamp(count, 0.0, 50.0)); };
    return {whole(counts.x), whole(counts.y), whole(counts.z)};
  }

  bool setup_is_due_ = false;
  Vec3<int> lowest_{}, highest_{};
};

class SparseMesh : public Mesh<PPPMCG> {
 public:
  using Mesh::Mesh;

 private:
  double faint_charge() const override { return smallq; }

  // Stock lists the charged atoms on the step of a rebuild, and misses any that is charged later.
  void compute_on_host(int eflag, int vflag) override {
    const Scoped<int> ago(neighbor->ago, corrects_stock(lmp) ? 0 : neighbor->ago);
    // Its first call would otherwise print statistics, perhaps into a thermo table.
    if (on_engine()) num_charged = 0;
    Mesh::compute_on_host(eflag, vflag);
  }
};

class WaterMesh : public Mesh<PPPMTIP4P> {
 public:
  using Mesh::Mesh;

  void init() override {
    Mesh::init();
    corrected_ = slabflag == 1 &&
                 correct_stock(lmp, "the energy of pppm/tip4p includes the slab correction");
  }

 private:
  // That of point charges, for those of the water on their sites.
  void slabcorr() override {
    if (!corrected_) return PPPMTIP4P::slabcorr();
    Vec3d *x = rows(atom->x);
    Vec3d *f = rows(atom->f);
    const std::vector<Vec3d> atoms(x, x + atom->nlocal + atom->nghost);
    const std::vector<Vec3d> before(f, f + atom->nlocal);
    const auto for_each_water = [&](const auto &visit) {
      for (int i = 0; i < atom->nlocal; ++i) {
        if (atom->type[i] == typeO)
          visit(i, atom->map(atom->tag[i] + 1), atom->map(atom->tag[i] + 2));
      }
    };
    for_each_water([&](int o, int h1, int h2) {
      x[o].z += alpha * ((atoms[h1].z + atoms[h2].z) / 2 - atoms[o].z);
    });
    PPPM::slabcorr();  // NOLINT(bugprone-parent-virtual-call)
    std::copy(atoms.begin(), atoms.end(), x);
    for_each_water([&](int o, int h1, int h2) {
      const double share = alpha * (f[o].z - before[o].z) / 2;
      f[o].z -= 2 * share;
      f[h1].z += share;
      f[h2].z += share;
    });
  }

  bool corrected_ = false;
};

template <class Stock>
class Waves : public KSpaceGale<Stock> {
 public:
  using KSpaceGale<Stock>::KSpaceGale;

  void setup() override {
    Stock::setup();
    std::vector<Vec3<int>> waves(this->kcount);
    for (int k = 0; k < this->kcount; ++k)
      waves[k] = {this->kxvecs[k], this->kyvecs[k], this->kzvecs[k]};
    const auto same = [](const Vec3<int> &a, const Vec3<int> &b) { return !(a != b); };
    if (waves_ && std::equal(waves.begin(), waves.end(), waves_->begin(), waves_->end(), same)) {
      return;
    }
    waves_ = std::make_shared<const std::vector<Vec3<int>>>(std::move(waves));
  }

 protected:
  void describe(KSpaceSpec &spec) const override { spec.method = WaveSpec{waves_}; }

 private:
  std::shared_ptr<const std::vector<Vec3<int>>> waves_;
};

class DipoleWaves : public Waves<EwaldDipole> {
 public:
  using Waves::Waves;

  void init() override {
    Waves::init();
    joins_ranks_ =
        comm->nprocs > 1 && correct_stock(lmp, "the virial of ewald/dipole is that of all ranks");
  }

 private:
  std::string uncovered(Backend & /*module*/) const override {
    return slabflag != 0 ? "for a slab" : "";
  }
  void recount() override { musum_musq(); }

  void describe(KSpaceSpec &spec) const override {
    Waves::describe(spec);
    spec.squared_dipoles = musqsum;
    spec.net_charge = spec.squared_charges = 0;
  }

  // Stock adds the part that comes from each dipole only for the rank's own.
  void compute_on_host(int eflag, int vflag) override {
    Waves::compute_on_host(eflag, vflag);
    if (!joins_ranks_ || vflag_global == 0 || musqsum == 0) return;
    std::array<double, 6> own{};
    std::array<double, 6> all{};
    for (int k = 0; k < kcount; ++k)
      std::transform(own.begin(), own.end(), vc[k], own.begin(), std::plus<>());
    MPI_Allreduce(own.data(), all.data(), 6, MPI_DOUBLE, MPI_SUM, world);
    for (int c = 0; c < 6; ++c) virial[c] += qqrd2e * scale * (own[c] - all[c]);
  }

  bool joins_ranks_ = false;
};

const Offer offer_styles([](Catalog &catalog) {
  catalog.add<KSpace, Mesh<PPPM>>("kspace", "pppm/gale");
  catalog.add<KSpace, SparseMesh>("kspace", "pppm/cg/gale");
  catalog.add<KSpace, WaterMesh>("kspace", "pppm/tip4p/gale");
  catalog.add<KSpace, Waves<Ewald>>("kspace", "ewald/gale");
  catalog.add<KSpace, DipoleWaves>("kspace", "ewald/dipole/gale");
});

}  // namespace
}  // namespace gale

#endif
