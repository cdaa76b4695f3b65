// compute rdf/gale
//
// Stock counts the pairs of the pair style's list, and the device's list holds the same ones. For
// a longer cutoff, both search anew.

#include "stock/rdf.h"

#include <algorithm>
#include <utility>

#include "atom.h"
#include "compute/neighbor_twin.h"
#include "compute_rdf.h"
#include "domain.h"
#include "force.h"
#include "formulas/actions/histograms.h"
#include "math_const.h"
#include "neighbor.h"
#include "resident/pair_parts.h"
#include "stock/data.h"
#include "stock/pair_lists.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class ComputeRdfGale : public ComputeTwin<ComputeRDF> {
 public:
  using ComputeTwin::ComputeTwin;

  void init() override {
    ComputeTwin::init();
    const std::optional<ListRules> shared = rules_of_whole_list(lmp);
    if (shared && holds_range(*shared)) offer_to_build_late(lmp, *this);
    if (cutflag == 0 || delr == cutoff_user / nbin ||
        !correct_stock(lmp, fmt::format("the bins of compute {} (rdf) span its own cutoff", id))) {
      return;
    }
    delr = cutoff_user / nbin;
    delrinv = 1 / delr;
    for (int bin = 0; bin < nbin; ++bin) array[bin][0] = (bin + 0.5) * delr;
  }

  void compute_array() override {
    ResidentSystem *system = device();
    if (system == nullptr) return ComputeRDF::compute_array();
    invoked_array = update->ntimestep;
    if (std::exchange(natoms_old, atom->natoms) != atom->natoms) dynamic = 1;
    if (dynamic != 0 && counted_.is_new(*system)) init_norm();

    std::vector<int> ranges;
    for (int m = 0; m < npairs; ++m) {
      for (const int *bound : {ilo, ihi, jlo, jhi}) ranges.push_back(bound[m]);
    }
    int skipped = 0;
    for (int level = 1; level <= 3; ++level) {
      if (force->special_lj[level] == 0 && force->special_coul[level] == 0) skipped |= 1 << level;
    }
    const int *types = ranges_.holding(*system, ranges);
    const std::optional<ListRules> own = own_list();
    const Box box = box_of(lmp);
    const auto counts = system->measure(this, groupbit,
                                        PairDistances{{},
                                                      types,
                                                      npairs,
                                                      nbin,
                                                      delrinv,
                                                      skipped,
                                                      own ? &*own : nullptr,
                                                      own ? &box : nullptr});
    for (int m = 0; m < npairs; ++m) normalize(m, &counts[static_cast<std::size_t>(m) * nbin]);
  }

 private:
  std::string obstacle() const override {
    const PairParts parts(lmp);
    if (parts.on_device.empty() || (cutflag == 0 && !rules_of_whole_list(lmp)))
      return "with a neighbor list of the host";
    if (parts.list_rules().all_pairs) return "with a pair style that has no neighbor list";
    return obstacle_in_ghosts(lmp, /*in_present_box=*/own_list().has_value());
  }

  // Nothing, if the pair style's list will do.
  std::optional<ListRules> own_list() const {
    const std::optional<ListRules> shared = rules_of_whole_list(lmp);
    if (cutflag == 0 || (shared && skin_is_watched(lmp) && holds_range(*shared))) return {};
    ListRules rules;
    rules.types = atom->ntypes;
    rules.cutoff.assign(table_size(rules.types), nbin * delr);
    rules.has_type.assign(rules.types + 1, 1);
    add_neighbor_settings(lmp, rules);
    return rules;
  }

  // With `cutoff`, stock has a list of its own, which is complete.
  bool holds_range(const ListRules &rules) const {
    double complete = cutflag != 0 ? cutoff_user : HUGE_VAL;
    for (int i = 1; i <= rules.types; ++i) {
      for (int j = 1; j <= rules.types; ++j) {
        const double listed = rules.cutoff[pair_index(rules.types, i, j)];
        if (nrdfpair[i][j] > 0) complete = std::min(complete, listed - neighbor->skin);
      }
    }
    return nbin * delr <= complete * (1 + 1e-12);
  }

  // Against an ideal gas of the same atoms, in which none is paired with itself.
  void normalize(int m, const double *counts) {
    const double pairs = static_cast<double>(icount[m]) * jcount[m] - duplicates[m];
    const double area = domain->xprd * domain->yprd;
    const auto share_of_box = [&](int bins) {
      const double r = bins * delr;
      return domain->dimension == 3 ? MathConst::MY_4PI3 * r * r * r / (area * domain->zprd)
                                    : MathConst::MY_PI * r * r / area;
    };
    double within = 0;
    for (int bin = 0; bin < nbin; ++bin) {
      within += counts[bin];
      const double ideal = pairs * (share_of_box(bin + 1) - share_of_box(bin));
      array[bin][1 + 2 * m] = ideal != 0 ? counts[bin] / ideal : 0;
      array[bin][2 + 2 * m] = ideal != 0 ? within / central_atoms<ComputeRDF>(*this, m) : 0;
    }
  }

  Revision counted_;
  DeviceArray<int> ranges_{"types of distance histograms"};
};

const Offer offer_rdf([](Catalog &catalog) {
  catalog.add<Compute, ComputeRdfGale>("compute", "rdf/gale");
});

}  // namespace
}  // namespace gale
