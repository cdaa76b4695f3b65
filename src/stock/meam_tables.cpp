#include "stock/meam_tables.h"

#ifdef GALE_HAS_MEAM

#include <algorithm>

#include "meam.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

MeamElement<double> element_of(const MEAM &meam, int i) {
  MeamElement<double> e{
      {meam.beta0_meam[i], meam.beta1_meam[i], meam.beta2_meam[i], meam.beta3_meam[i]},
      1 / meam.re_meam[i][i],
      meam.rho0_meam[i],
      {meam.t1_meam[i], meam.t2_meam[i], meam.t3_meam[i]},
      {1, 1, 1},
      {1, 1, 1},
      meam.A_meam[i] * meam.Ec_meam[i][i],
      meam.rho_ref_meam[i],
      {},
      1.0 * meam.ibar_meam[i]};
  for (int l = 0; meam.ialloy == 1 && l < 3; ++l) {
    e.angular_weight[l] = e.t[l];
    e.t_norm[l] = e.t[l] * e.t[l];
  }
  const double neighbors = MEAM::get_Zij(meam.lattce_meam[i][i]);
  if (meam.mix_ref_t == 1 || meam.bkgd_dyn == 1) e.background = e.density * neighbors;
  if (meam.mix_ref_t == 1 && e.form > 0) {
    MEAM::get_shpfcn(meam.lattce_meam[i][i], meam.stheta_meam[i][i], meam.ctheta_meam[i][i],
                     e.reference_shape);
    for (double &shape : e.reference_shape) shape /= neighbors * neighbors;
  }
  return e;
}

Cubics pair_term_of(const MEAM &meam, int table) {
  Cubics spline(meam.nrar - 1);
  for (int k = 0; k < meam.nrar - 1; ++k) {
    spline[k] = {meam.phirar3[table][k], meam.phirar2[table][k], meam.phirar1[table][k],
                 meam.phirar[table][k]};
  }
  return spline;
}

}  // namespace

bool has_known_forms(const MEAM &meam) {
  const std::vector<int> forms(meam.ibar_meam, meam.ibar_meam + meam.neltypes);
  return std::all_of(forms.begin(), forms.end(),
                     [](int form) { return form == -5 || (form >= 0 && form <= 4 && form != 2); });
}

MeamSpec tables_of(const MEAM &meam) {
  MeamSpec spec;
  for (int i = 0; i < meam.neltypes; ++i) {
    spec.species.push_back(element_of(meam, i));
    spec.spacing = std::max(spec.spacing, meam.re_meam[i][i]);
    for (int j = 0; j < meam.neltypes; ++j) {
      spec.pairs.push_back(pair_term_of(meam, meam.eltind[i][j]));
      for (int k = 0; k < meam.neltypes; ++k)
        spec.screens.push_back({meam.Cmin_meam[i][j][k], meam.Cmax_meam[i][j][k]});
    }
  }
  spec.inverse_dr = meam.rdrar;
  spec.cutoff = meam.cutforce;
  spec.cutoff_width = meam.delr_meam;
  spec.smoothing = meam.gsmooth_factor;
  spec.averages_t = meam.ialloy != 2;
  spec.linear_below_zero = meam.emb_lin_neg != 0;
  return spec;
}

}  // namespace gale

#endif
