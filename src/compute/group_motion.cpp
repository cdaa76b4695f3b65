// Where a group is and how it moves: the twins of ke, erotate/asphere, com, gyration, msd and vacf

#include <algorithm>
#include <utility>

#include "atom.h"
#include "base/scoped.h"
#include "compute/twin.h"
#include "compute_com.h"
#include "compute_gyration.h"
#include "compute_ke.h"
#include "compute_msd.h"
#include "compute_vacf.h"
#include "domain.h"
#include "fix_store_atom.h"
#include "formulas/actions/observables.h"
#include "group.h"
#include "resident/on_host.h"
#include "update.h"
#ifdef GALE_HAS_ASPHERE
#include "compute_erotate_asphere.h"
#endif

using namespace LAMMPS_NS;

namespace gale {
namespace {

template <class Stock, bool rotation>
class ComputeEnergyGale : public ComputeTwin<Stock> {
 public:
  using ComputeTwin<Stock>::ComputeTwin;

  std::string host_only() const override {
    const bool others = this->atom->line_flag != 0 || this->atom->tri_flag != 0;
    return rotation && others ? "with lines or triangles" : "";
  }

  double compute_scalar() override {
    ResidentSystem *system = this->device();
    if (system == nullptr) return Stock::compute_scalar();
    this->invoked_scalar = this->update->ntimestep;
    const auto twice = system->kinetic(this->groupbit, !rotation, rotation);
    return this->scalar = (twice[0] + twice[1] + twice[2]) * this->pfactor;
  }
};

// Stock divides by the mass that it has stored, and `reweighs` a dynamic group only in some places.
template <class Style>
Vec3d center_of_mass(ResidentSystem &system, Style &compute, bool reweighs) {
  const auto sums = system.measure(&compute, compute.groupbit, WeighedPositions{});
  if (reweighs && compute.group->dynamic[compute.igroup] != 0) compute.masstotal = sums[3];
  const double mass = compute.masstotal > 0 ? compute.masstotal : 1;
  return {sums[0] / mass, sums[1] / mass, sums[2] / mass};
}

class ComputeComGale : public ComputeTwin<ComputeCOM> {
 public:
  using ComputeTwin::ComputeTwin;

  void compute_vector() override {
    ResidentSystem *system = device();
    if (system == nullptr) return ComputeCOM::compute_vector();
    invoked_vector = update->ntimestep;
    put(vector, center_of_mass(*system, *this, /*reweighs=*/true));
  }
};

class ComputeGyrationGale : public ComputeTwin<ComputeGyration> {
 public:
  using ComputeTwin::ComputeTwin;

  double compute_scalar() override {
    ResidentSystem *system = device();
    if (system == nullptr) return ComputeGyration::compute_scalar();
    invoked_scalar = update->ntimestep;
    const auto squares = tensor(*system, /*reweighs=*/true);
    return scalar = std::sqrt(squares[0] + squares[1] + squares[2]);
  }

  void compute_vector() override {
    ResidentSystem *system = device();
    if (system == nullptr) return ComputeGyration::compute_vector();
    invoked_vector = update->ntimestep;
    std::copy_n(tensor(*system, /*reweighs=*/false).begin(), 6, vector);
  }

 private:
  std::vector<double> tensor(ResidentSystem &system, bool reweighs) {
    const Vec3d center = center_of_mass(system, *this, reweighs);
    std::vector<double> sums = system.measure(this, groupbit, Gyration{{}, center});
    for (double &sum : sums) sum /= masstotal > 0 ? masstotal : 1;
    return sums;
  }
};

// The means along the three axes, and their sum.
void put_means(double *vector, const std::vector<double> &sums, bigint count) {
  put(vector, {sums[0], sums[1], sums[2]});
  vector[3] = sums[0] + sums[1] + sums[2];
  for (int k = 0; k < 4 && count > 0; ++k) vector[k] /= static_cast<double>(count);
}

class ComputeMsdGale : public ComputeTwin<ComputeMSD> {
 public:
  using ComputeTwin::ComputeTwin;

  void init() override {
    ComputeTwin::init();
    device_is_ahead_ = false;
    corrected_ = avflag != 0 && domain->triclinic != 0 &&
                 correct_stock(lmp, "compute msd averages each axis by itself in a triclinic box");
  }

  void compute_vector() override {
    ResidentSystem *system = device();
    if (system == nullptr && avflag != 0) sent_.forget();
    if (system == nullptr && !corrected_) return ComputeMSD::compute_vector();
    invoked_vector = update->ntimestep;
    const std::vector<double> sums = system != nullptr ? sums_on(*system) : sums_on_host();
    put_means(vector, sums, nmsd);
    if (static_cast<bigint>(sums[3]) == nmsd) return;
    // Later releases refuse a group that has changed its size, and stock has the words.
    const Scoped<int> nobody(atom->nlocal, 0);
    const Scoped<int> samples(naverage, naverage);
    ComputeMSD::compute_vector();
    put_means(vector, sums, nmsd);
  }

  void follow_to_host(ResidentSystem &system) override {
    if (std::exchange(device_is_ahead_, false)) reference_.download(system, rows(fix->astore));
  }

 private:
  std::vector<double> sums_on(ResidentSystem &system) {
    const Vec3d center = comflag != 0 ? center_of_mass(system, *this, false) : Vec3d{};
    if (sent_.is_new(system) && !device_is_ahead_) reference_.upload(system, rows(fix->astore));
    device_is_ahead_ = avflag != 0;
    const SquaredDisplacement action{
        {}, reference_.on(system), center, avflag != 0 ? ++naverage : 0};
    return system.measure(this, groupbit, action);
  }

  std::vector<double> sums_on_host() {
    Vec3d center{};
    if (comflag != 0) group->xcm(igroup, masstotal, &center.x);
    std::vector<double> sums = act_on_host(
        host_view(lmp), groupbit, SquaredDisplacement{{}, rows(fix->astore), center, ++naverage});
    MPI_Allreduce(MPI_IN_PLACE, sums.data(), SquaredDisplacement::sums, MPI_DOUBLE, MPI_SUM, world);
    return sums;
  }

  AtomArray<Vec3d> reference_{"reference positions"};
  Revision sent_;
  bool corrected_ = false;
  bool device_is_ahead_ = false;  // its reference positions have taken samples into their average
};

class ComputeVacfGale : public ComputeTwin<ComputeVACF> {
 public:
  using ComputeTwin::ComputeTwin;

  void compute_vector() override {
    ResidentSystem *system = device();
    if (system == nullptr) return ComputeVACF::compute_vector();
    invoked_vector = update->ntimestep;
    const VelocityCorrelation action{
        {}, reference_.holding(*system, [&] { return rows(fix->astore); })};
    put_means(vector, system->measure(this, groupbit, action), nvacf);
  }

 private:
  AtomArray<Vec3d> reference_{"reference velocities"};
};

const Offer offer_group_motion([](Catalog &catalog) {
  catalog.add<Compute, ComputeEnergyGale<ComputeKE, false>>("compute", "ke/gale");
#ifdef GALE_HAS_ASPHERE
  catalog.add<Compute, ComputeEnergyGale<ComputeERotateAsphere, true>>("compute",
                                                                       "erotate/asphere/gale");
#endif
  catalog.add<Compute, ComputeComGale>("compute", "com/gale");
  catalog.add<Compute, ComputeGyrationGale>("compute", "gyration/gale");
  catalog.add<Compute, ComputeMsdGale>("compute", "msd/gale");
  catalog.add<Compute, ComputeVacfGale>("compute", "vacf/gale");
});

}  // namespace
}  // namespace gale
