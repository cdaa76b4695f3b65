// Point charges and dipoles, with Lennard-Jones: cut off; with shifted forces, as in Price, Stone
// and Alderton, Mol. Phys. 52, 987 (1984) and Allen and Tildesley (1987); or as the near part of an
// Ewald sum, after Toukmaji et al., J. Chem. Phys. 113, 10913 (2000).

#include "potentials/coulomb.h"
#include "potentials/spread.h"
#include "potentials/sweep.h"

namespace gale {
namespace {

using DipoleForm = DipoleSpec::Form;

template <class Real>
struct alignas(16) Multipole {
  Vec3<Real> dipole;
  Real charge;
};

template <class Real>
struct FindMultipoles {
  Span<const SiteSource> images;
  Span<const Dipole> dipoles;
  Span<const double> charges;
  bool needs_length;  // as in stock, a dipole whose length has not been set is none
  Span<Multipole<Real>> at_sites;

  GALE_INLINE void operator()(int site) const {
    const int atom = images[site].atom;
    const Dipole own = dipoles[atom];
    const Vec3d moment = own.length > 0 || !needs_length ? own.moment : Vec3d{};
    at_sites[site] = {moment.as<Real>(), Real(charges[atom])};
  }
};

// With d from the second to the first, the energy is
//   f0 q1 q2 + f1 (q1 m2.d - q2 m1.d) + f2 m1.m2 - f3 (m1.d) (m2.d)
template <class Real>
struct Couplings {
  Real f[4];
  Real h[4];  // -f' / r

  // The usual ones, which follow from the derivatives of one potential.
  static GALE_INLINE Couplings of(Real b0, Real b1, Real b2, Real b3) {
    return {{b0, b1, b1, b2}, {b1, b2, b2, b3}};
  }
};

template <class Real, DipoleForm form>
struct DipolePass : Pass<Real> {
  static constexpr bool reads_trios = false, light = false;
  static constexpr int extras = 3;  // the field

  Span<const Multipole<Real>> multipoles;
  Span<const DipolePair<Real>> table;
  Span<Vec3d> torque;
  SpecialFactors<Real> special_lj, special_coulomb;
  Real splitting;
  int types;

  struct Center {
    Multipole<Real> own;
    int row;
  };
  GALE_INLINE Center center(int site, int type) const {
    return {multipoles[site], pair_index(types, type, 0)};
  }

  GALE_INLINE Couplings<Real> couplings(const DipolePair<Real> &c, Real factor, Real r,
                                        Real inverse_r) const {
    const Real inverse_rsq = inverse_r * inverse_r;
    if constexpr (form == DipoleForm::ewald) {
      const Real x = splitting * r;
      const Real gaussian = std::exp(-x * x);
      const Real t = 1 / mad(Real(erfc_fit_slope), x, Real(1));
      const Real bump = c.prefactor * Real(M_2_SQRTPI) * splitting * gaussian;
      const Real rise = 2 * splitting * splitting;
      const Real b0 = c.prefactor * (t * gaussian * erfc_fit(t) + (factor - 1)) * inverse_r;
      const Real b1 = (b0 + bump) * inverse_rsq;
      const Real b2 = mad(Real(3), b1, rise * bump) * inverse_rsq;
      return Couplings<Real>::of(b0, b1, b2, mad(Real(5), b2, rise * rise * bump) * inverse_rsq);
    } else {
      const Real b0 = c.prefactor * factor * inverse_r;
      const Real b1 = b0 * inverse_rsq;
      const Real b2 = 3 * b1 * inverse_rsq;
      const Real b3 = 5 * b2 * inverse_rsq;
      if (form == DipoleForm::cut) return Couplings<Real>::of(b0, b1, b2, b3);
      const Real s = r * inverse_sqrt(c.coulomb_cutoff_sq);
      const Real s2 = s * s;
      const Real left_sq = (1 - s) * (1 - s);
      const Real of_dipoles = left_sq * polynomial(s, 1, 2, 3);
      return {
          {b0 * left_sq, b1 * left_sq * mad(Real(2), s, Real(1)), b1 * of_dipoles, b2 * of_dipoles},
          {b1 * (1 - s2), b2 * (1 - s2), b2 * (1 - s2 * s2),
           b3 * mad(s2 * s, mad(Real(0.6), s, Real(-1.6)), Real(1))}};
    }
  }

  template <class Sum>
  GALE_INLINE void pair(const Center &me, const Neighbor<Real> &other, Sum &sum) const {
    const DipolePair<Real> c = table[me.row + other.type];
    const Vec3<Real> &d = other.d;
    const Real inverse_r = inverse_sqrt(other.rsq);
    if (const Real factor = special_lj[other.level]; other.rsq < c.cutoff_sq && factor != 0) {
      const Real inverse_rsq = inverse_r * inverse_r;
      const Real inverse_r6 = inverse_rsq * inverse_rsq * inverse_rsq;
      const Real push = c.c12 * inverse_r6;
      sum.add_central(factor * mad(6 * (2 * push - c.c6) * inverse_r6, inverse_rsq, -2 * c.bowl),
                      d);
      sum.add_pair_energy(van_der_waals,
                          factor * mad(push - c.c6, inverse_r6, mad(c.bowl, other.rsq, -c.offset)));
    }
    const Real factor = special_coulomb[other.level];
    if (!(other.rsq < c.coulomb_cutoff_sq) || (form != DipoleForm::ewald && factor == 0)) return;

    const Multipole<Real> &a = me.own;
    const Multipole<Real> b = multipoles[other.site];
    const Couplings<Real> k = couplings(c, factor, other.rsq * inverse_r, inverse_r);
    const Real along_a = dot(a.dipole, d);
    const Real along_b = dot(b.dipole, d);
    const Real products[4] = {a.charge * b.charge, mad(a.charge, along_b, -b.charge * along_a),
                              dot(a.dipole, b.dipole), -along_a * along_b};
    const auto weighed = [&](const Real(&by)[4]) {
      return mad(by[0], products[0],
                 mad(by[1], products[1], mad(by[2], products[2], by[3] * products[3])));
    };
    const Real from_b = mad(k.f[1], b.charge, k.f[3] * along_b);
    const Real from_a = mad(-k.f[1], a.charge, k.f[3] * along_a);
    sum.add_force(mad(d, weighed(k.h), mad(a.dipole, from_b, b.dipole * from_a)), d);
    sum.add_pair_energy(coulomb, weighed(k.f));
    sum.extra.set(0, mad(d, from_b, mad(b.dipole, -k.f[2], sum.extra.vector(0))));
  }

  template <class Sum>
  GALE_INLINE void finish(const Center &me, int atom, Sum &sum) const {
    torque[atom] = cross(me.own.dipole, sum.extra.vector(0)).template as<double>();
  }
  GALE_INLINE void skip(int /*site*/, int atom) const { torque[atom] = {}; }
};

template <class Real>
class Dipoles : public Potential {
 public:
  void set(int types, const PotentialSpec &any) override {
    const auto &spec = std::get<DipoleSpec>(any);
    types_ = types;
    form_ = spec.form;
    splitting_ = Real(spec.splitting);
    upload_rounded(table_, spec.pairs);
  }

  void evaluate(Workspace &work) override {
    multipoles_.resize(work.sites.count());
    for_each_site("gale::find_multipoles", work,
                  FindMultipoles<Real>{work.sites.images().view(), work.atoms.dipole.view(),
                                       work.atoms.charge.view(), form_ != DipoleForm::ewald,
                                       multipoles_.span()});
    switch (form_) {
      case DipoleForm::cut: return run<DipoleForm::cut>("gale::dipole_cut", work);
      case DipoleForm::shifted_force:
        return run<DipoleForm::shifted_force>("gale::dipole_sf", work);
      case DipoleForm::ewald: return run<DipoleForm::ewald>("gale::dipole_long", work);
    }
  }

  bool has_torque() const override { return true; }

 private:
  template <DipoleForm form>
  void run(const char *label, Workspace &work) {
    sweep(label, work, work.neighbors,
          DipolePass<Real, form>{{},
                                 multipoles_.view(),
                                 table_.view(),
                                 work.atoms.torque.span(),
                                 SpecialFactors<Real>(work.request.special_lj),
                                 SpecialFactors<Real>(work.request.special_coulomb),
                                 splitting_,
                                 types_});
  }

  int types_ = 0;
  DipoleForm form_ = DipoleForm::cut;
  Real splitting_ = 0;
  Buffer<DipolePair<Real>> table_{"dipoles' coefficients"};
  Buffer<Multipole<Real>> multipoles_{"sites' dipoles"};
};

}  // namespace

std::unique_ptr<Potential> make_potential(const DipoleSpec & /*kind*/, Precision precision) {
  return in_precision<Dipoles>(precision);
}

}  // namespace gale
