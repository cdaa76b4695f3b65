// compute temp/com, temp/partial, temp/region and temp/profile, each with /gale

#include <cmath>

#include "atom.h"
#include "compute/temperature.h"
#include "compute_temp_com.h"
#include "compute_temp_partial.h"
#include "compute_temp_profile.h"
#include "compute_temp_region.h"
#include "domain.h"
#include "memory.h"
#include "stock/data.h"
#include "stock/regions.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class ComputeTempComGale : public TemperatureTwin<ComputeTempCOM> {
 public:
  using TemperatureTwin::TemperatureTwin;

  Bias bias(ResidentSystem &system) override {
    Bias made;
    made.constant = drift_[holder(system)];
    return made;
  }

  void follow_to_host(ResidentSystem & /*system*/) override {
    if (std::exchange(found_on_device_, false)) put(vbias, drift_[last_asker_]);
  }

 protected:
  void find_bias(ResidentSystem &system, bool /*for_tensor*/) override {
    found_on_device_ = true;
    const std::vector<double> p = system.measure({this, 2}, groupbit, GroupMomentum{});
    if (dynamic != 0) masstotal = p[3];
    drift_[asker(system)] = Vec3d{p[0], p[1], p[2]} * (masstotal > 0 ? 1 / masstotal : 1);
  }
  void take_bias_from_host() override { drift_[acting_fix] = {vbias[0], vbias[1], vbias[2]}; }

 private:
  std::array<Vec3d, askers> drift_{};
  bool found_on_device_ = false;
};

class ComputeTempPartialGale : public TemperatureTwin<ComputeTempPartial> {
 public:
  using TemperatureTwin::TemperatureTwin;

  Bias bias(ResidentSystem & /*system*/) override { return {{xflag != 0, yflag != 0, zflag != 0}}; }
};

class ComputeTempRegionGale : public TemperatureTwin<ComputeTempRegion> {
 public:
  using TemperatureTwin::TemperatureTwin;

  std::string host_only() const override { return why_not_on_device(region); }
  Words inputs() const override { return {"region", region->id}; }
  bool has_fixed_freedom() const override { return false; }

  Bias bias(ResidentSystem &system) override {
    Bias made;
    made.region = system.shape_of(region, /*update=*/false);
    return made;
  }

 protected:
  void find_bias(ResidentSystem & /*system*/, bool /*for_tensor*/) override { region->prematch(); }
  double count_freedom(ResidentSystem & /*system*/, double in_region) override {
    dof = domain->dimension * in_region - extra_dof;
    return in_region;
  }
};

// An atom stays in the bin where it was found until the temperature is next asked for.
class ComputeTempProfileGale : public TemperatureTwin<ComputeTempProfile> {
 public:
  using TemperatureTwin::TemperatureTwin;

  std::string host_only() const override { return array_flag != 0 ? "with out bin" : ""; }

  // After a minimization, `run ... pre no` goes on with the last run's bins, in a new system.
  void init() override {
    TemperatureTwin::init();
    if (!on_any_rank(world, bin == nullptr || maxatom < atom->nlocal)) take_bias_from_host();
  }

  Bias bias(ResidentSystem &system) override {
    Bias made;
    const AtomArray<int> &bins = bins_[holder(system)];
    made.bin_of = bins.on(system);
    if (holder(system) == acting_fix && host_bins_) {
      host_bins_->resize(atom->nlocal);
      bins.upload(system, host_bins_->data());
      host_bins_.reset();
    }
    std::vector<Vec3d> &flow = flow_[holder(system)];
    flow.resize(nbins);
    made.bin_flow = device_flow_.upload(system, flow);
    return made;
  }

  void follow_to_host(ResidentSystem &system) override {
    if (!std::exchange(found_on_device_, false)) return;
    maxatom = std::max(maxatom, atom->nmax);
    bins_[last_asker_].download(system, memory->grow(bin, maxatom, "temp/profile:bin"));
    for (int b = 0; b < nbins; ++b) {
      const Vec3d flow = flow_[last_asker_][b];
      if (xflag != 0) binave[b][ivx] = flow.x;
      if (yflag != 0) binave[b][ivy] = flow.y;
      if (zflag != 0) binave[b][ivz] = flow.z;
    }
  }

 protected:
  void find_bias(ResidentSystem &system, bool /*for_tensor*/) override {
    found_on_device_ = true;
    const std::vector<double> most = system.measure({this, 2}, groupbit, LargestMomentum{});
    // A power of two with which no sum can overflow.
    const auto per_unit = [&](double largest) {
      return largest > 0 ? std::exp2(std::floor(
                               std::log2(0x1p62 / (largest * static_cast<double>(atom->natoms)))))
                         : 1;
    };
    const double per_momentum = per_unit(std::max({most[0], most[1], most[2]}));
    const double per_mass = per_unit(most[3]);
    const std::size_t size = std::size_t{4} * nbins;
    std::int64_t *quanta = quanta_.upload(system, std::vector<std::int64_t>(size));
    const Box box = box_of(lmp);
    system.apply({this, 2}, groupbit,
                 BinMomenta{{},
                            box.edges.inverse(),
                            box.lo,
                            box.periodic,
                            {nbinx, nbiny, nbinz},
                            per_momentum,
                            per_mass,
                            bins_[holder(system)].on(system),
                            quanta});
    std::vector<std::int64_t> words = download(system, quanta, size);
    MPI_Allreduce(MPI_IN_PLACE, words.data(), static_cast<int>(words.size()), MPI_LONG_LONG,
                  MPI_SUM, world);

    if (asker(system) == acting_fix) host_bins_.reset();
    set_flow(asker(system), [&](int b) {
      const std::int64_t *sums = &words[std::size_t{4} * b];
      const double scale = sums[3] > 0 ? per_mass / per_momentum / static_cast<double>(sums[3]) : 0;
      return Vec3<std::int64_t>{sums[0], sums[1], sums[2]}.as<double>() * scale;
    });
  }

  void take_bias_from_host() override {
    std::vector<int> &bins = host_bins_.emplace(atom->nlocal);
    for (int i = 0; i < atom->nlocal; ++i) {
      if ((atom->mask[i] & groupbit) != 0) bins[i] = std::clamp(bin[i], 0, nbins - 1);
    }
    set_flow(acting_fix, [&](int b) {
      return Vec3d{binave[b][xflag != 0 ? ivx : 0], binave[b][yflag != 0 ? ivy : 0],
                   binave[b][zflag != 0 ? ivz : 0]};
    });
  }

 private:
  template <class Mean>
  void set_flow(Asker who, const Mean &mean_of) {
    flow_[who].clear();
    for (int b = 0; b < nbins; ++b) {
      flow_[who].push_back(
          componentwise(mean_of(b), Vec3<int>{xflag, yflag, zflag}.as<bool>().as<double>()));
    }
  }

  std::array<std::vector<Vec3d>, askers> flow_;
  std::array<AtomArray<int>, askers> bins_{AtomArray<int>("bins of the output"),
                                           AtomArray<int>("bins of a thermostat")};
  DeviceArray<Vec3d> device_flow_{"flow in the bins"};
  DeviceArray<std::int64_t> quanta_{"momenta in the bins"};
  std::optional<std::vector<int>> host_bins_;  // that the device has yet to get
  bool found_on_device_ = false;
};

const Offer offer_biased_temperatures([](Catalog &catalog) {
  catalog.add<Compute, ComputeTempComGale>("compute", "temp/com/gale");
  catalog.add<Compute, ComputeTempPartialGale>("compute", "temp/partial/gale");
  catalog.add<Compute, ComputeTempRegionGale>("compute", "temp/region/gale");
  catalog.add<Compute, ComputeTempProfileGale>("compute", "temp/profile/gale");
});

}  // namespace
}  // namespace gale
