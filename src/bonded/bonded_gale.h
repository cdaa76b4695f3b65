// A bonded style. Offloaded, it is the inherited code; resident, it hands over its forms.
#pragma once

#include <cstdio>
#include <type_traits>
#include <utility>
#include <vector>

#include "angle_hybrid.h"
#include "bond_hybrid.h"
#include "dihedral_hybrid.h"
#include "force.h"
#include "improper_hybrid.h"
#include "resident/device_style.h"
#include "stock/names.h"

namespace gale {

using Forms = std::vector<BondedForm>;

template <class Stock>
class BondedGale : public Stock, public DeviceBonded {
 public:
  using Stock::Stock;

  void settings(int narg, char **arg) override {
    drop_added_suffix(this->lmp, whole().second);
    Stock::settings(narg, arg);
  }

  void read_restart(FILE *file) override {
    drop_added_suffix(this->lmp, whole().second);
    Stock::read_restart(file);
  }

  void write_restart(FILE *file) override {
    overwrite_with_stock_name(this->lmp, file,
                              LAMMPS_NS::utils::strip_style_suffix(whole().second, this->lmp));
    Stock::write_restart(file);
  }

  void write_restart_settings(FILE *file) override {
    const auto *hybrid = whole().first;
    for (int k = 0; hybrid != nullptr && k < hybrid->nstyles; ++k) {
      if (hybrid->styles[k] == this)
        overwrite_with_stock_name(this->lmp, file, hybrid->keywords[k]);
    }
    Stock::write_restart_settings(file);
  }

 protected:
  // The style of this class that is in force: as a hybrid, if it is one, and by name.
  auto whole() const {
    const LAMMPS_NS::Force &f = *this->force;
    if constexpr (std::is_base_of_v<LAMMPS_NS::Bond, Stock>) {
      return std::pair{dynamic_cast<LAMMPS_NS::BondHybrid *>(f.bond), f.bond_style};
    } else if constexpr (std::is_base_of_v<LAMMPS_NS::Angle, Stock>) {
      return std::pair{dynamic_cast<LAMMPS_NS::AngleHybrid *>(f.angle), f.angle_style};
    } else if constexpr (std::is_base_of_v<LAMMPS_NS::Dihedral, Stock>) {
      return std::pair{dynamic_cast<LAMMPS_NS::DihedralHybrid *>(f.dihedral), f.dihedral_style};
    } else {
      return std::pair{dynamic_cast<LAMMPS_NS::ImproperHybrid *>(f.improper), f.improper_style};
    }
  }
};

}  // namespace gale
