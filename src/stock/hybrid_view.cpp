#include "stock/hybrid_view.h"

#include <list>
#include <typeinfo>

#include "base/scoped.h"
#include "input.h"
#include "pair_hybrid_overlay.h"
#include "pair_hybrid_scaled.h"
#include "stock/names.h"
#include "variable.h"

using namespace LAMMPS_NS;

namespace gale {

bool HybridView::is_known(const Pair &whole) {
  const std::type_info &kind = typeid(whole);
  return kind == typeid(PairHybrid) || kind == typeid(PairHybridOverlay) ||
         kind == typeid(PairHybridScaled);
}

bool HybridView::is_accelerated_otherwise(const Pair &style) { return style.suffix_flag != 0; }

std::string HybridView::name_of(const PairHybrid &whole, int style) {
  const std::string name = stock_name(whole.keywords[style]);
  return whole.multiple[style] == 0 ? name : fmt::format("{} {}", name, whole.multiple[style]);
}

bool HybridView::has_own_factors(const PairHybrid &whole, int style) {
  return whole.special_lj[style] != nullptr || whole.special_coul[style] != nullptr;
}

Request::Weights HybridView::weights_of(const PairHybrid &whole, int style) {
  const auto factors = [](const double *own, const double *common) {
    const double *f = own != nullptr ? own : common;
    return std::array{f[0], f[1], f[2], f[3]};
  };
  const auto *scaled = dynamic_cast<const PairHybridScaled *>(&whole);
  return {scaled != nullptr ? scaled->scaleval[style] : 1,
          factors(whole.special_lj[style], whole.force->special_lj),
          factors(whole.special_coul[style], whole.force->special_coul)};
}

std::vector<std::string> HybridView::scale_variables(const Pair *whole) {
  const auto *scaled = dynamic_cast<const PairHybridScaled *>(whole);
  return scaled != nullptr ? scaled->scalevars : std::vector<std::string>{};
}

void HybridView::renew_scales(PairHybrid &whole) {
  auto *scaled = dynamic_cast<PairHybridScaled *>(&whole);
  if (scaled == nullptr) return;
  std::vector<double> values;
  for (const std::string &name : scaled->scalevars) {
    Variable &variables = *whole.input->variable;
    const int index = variables.find(name.c_str());
    if (index < 0 || variables.equalstyle(index) == 0) {
      whole.error->all(FLERR, "The scale variable '{}' is gone, or is no longer equal-style", name);
    }
    values.push_back(variables.compute_equal(index));
  }
  for (int k = 0; k < whole.nstyles; ++k) {
    if (scaled->scaleidx[k] >= 0) scaled->scaleval[k] = values[scaled->scaleidx[k]];
  }
}

void HybridView::compute_only(PairHybrid &whole, const std::vector<int> &styles, int eflag,
                              int vflag) {
  auto *scaled = dynamic_cast<PairHybridScaled *>(&whole);
  std::vector<std::string> none;
  const Scoped<std::vector<std::string>> kept(scaled != nullptr ? scaled->scalevars : none,
                                              std::vector<std::string>{});
  std::list<Scoped<int>> switched_off;
  // Stock leaves the factors of a sub-style that it passes over in force.
  std::list<Scoped<double *>> no_factors;
  for (int k = 0; k < whole.nstyles; ++k) {
    if (std::count(styles.begin(), styles.end(), k) > 0) continue;
    switched_off.emplace_back(whole.styles[k]->compute_flag, 0);
    no_factors.emplace_back(whole.special_lj[k], nullptr);
    no_factors.emplace_back(whole.special_coul[k], nullptr);
  }
  whole.compute(eflag, vflag);
}

void HybridView::begin_tally(Pair &whole, int eflag, int vflag) { whole.ev_init(eflag, vflag); }

}  // namespace gale
