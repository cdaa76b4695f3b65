// The keyword gjf of fix langevin, in the releases that have it.
#pragma once

#include <type_traits>

#include "fix_langevin.h"
#include "force.h"
#include "formulas/actions/brownian.h"
#include "resident/arrays.h"
#include "stock/data.h"
#include "update.h"

namespace gale {

template <class Stock, class = void>
constexpr bool has_gjf_keyword = false;
template <class Stock>
constexpr bool has_gjf_keyword<Stock, std::void_t<decltype(Stock::gjfflag)>> = true;

// The stock fix sets the run up, and its arrays then go to the device.
template <class Stock = LAMMPS_NS::FixLangevin>
class GjfKeyword {
 public:
  explicit GjfKeyword(Stock &fix) : fix_(fix) {}

  bool is_set() const {
    if constexpr (has_gjf_keyword<Stock>) return fix_.gjfflag != 0;
    return false;
  }

  void apply([[maybe_unused]] ResidentSystem &system, [[maybe_unused]] GjfForces::Hook hook,
             [[maybe_unused]] const LangevinBath &bath = {},
             [[maybe_unused]] const double *coupling = nullptr) {
    if constexpr (has_gjf_keyword<Stock>) {
      const double half_step = fix_.update->dt / 2;
      Vec3d *other = other_.to_write(system, [&] { return rows(fix_.lv); });
      Vec3d *noise = noise_.to_write(system, [&] { return rows(fix_.franprev); });
      system.apply(&fix_, fix_.groupbit,
                   GjfForces{{},
                             hook,
                             fix_.osflag != 0,
                             bath,
                             coupling,
                             half_step * fix_.force->ftm2v,
                             half_step / fix_.t_period,
                             other,
                             noise,
                             on_site_.on(system)});
    }
  }

  void follow_to_host([[maybe_unused]] ResidentSystem &system) {
    if constexpr (has_gjf_keyword<Stock>) {
      other_.bring(system, rows(fix_.lv));
      noise_.bring(system, rows(fix_.franprev));
    }
  }

 private:
  Stock &fix_;
  ChangingRows<Vec3d> other_{"other velocities"}, noise_{"last noise"};
  AtomArray<Vec3d> on_site_{"on-site forces of the bath"};
};

}  // namespace gale
