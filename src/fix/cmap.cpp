// fix cmap/gale

#ifdef GALE_HAS_MOLECULE

#include "formulas/actions/cmap.h"

#include <numeric>

#include "atom.h"
#include "comm.h"
#include "error.h"
#include "fix/cmap_maps.h"
#include "fix/twin.h"
#include "resident/terms.h"
#include "resident/topology.h"
#include "stock/data.h"
#include "team/deal.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixCmapGale : public FixTwin<FixCmapOfManyMaps> {
 public:
  FixCmapGale(LAMMPS *lmp, int narg, char **arg) : FixTwin(lmp, narg, arg) {
    keeps_suffix_ = false;  // a restart file finds the atoms' terms by this name
  }

  // The device takes the nearest image of each bond. In a box this small, stock may take others.
  std::string host_only() const override {
    const Periods periods(box_of(lmp));
    const double room = room_for_a_term(lmp);
    bool too_long = false;
    for (const CrossTerm &term : own_terms()) {
      std::array<Vec3d, CrossTerms::width> chain{};
      for (int k = 0; k < CrossTerms::width; ++k) {
        const int i = atom->map(term.atoms[k]);
        if (i < 0) refuse(term);
        chain[k] = k > 0 ? periods.image_near(rows(atom->x)[i], chain[k - 1]) : rows(atom->x)[i];
        for (int m = 0; m < k; ++m) {
          const Vec3d d = chain[k] - chain[m];
          too_long = too_long || dot(d, d) > room * room;
        }
      }
    }
    return on_any_rank(world, too_long) ? "with a term that spans nearly half of the box" : "";
  }

  void pre_neighbor() override {
    if (device() == nullptr) FixCMAP::pre_neighbor();
  }

  void post_force(int vflag) override {
    // A resident run renumbers the host's ghosts when it likes.
    const bool outdated = std::exchange(was_resident_, instance_.resident != nullptr);
    ResidentSystem *system = device();
    if (system == nullptr) {
      settle();
      if (outdated || was_resident_) FixCMAP::pre_neighbor();
      return FixCmapOfManyMaps::post_force(vflag);
    }
    Routes &routes = system->routes();
    if (dealt_.is_new(*system)) {
      terms_ = deal(routes, own_terms(), [this](const CrossTerm &term) { refuse(term); });
      atoms_named_ = -1;
    }
    // Its kernel meets the partners of other fixes too.
    if (std::exchange(atoms_named_, routes.named_atoms()) != routes.named_atoms())
      send_terms(*system);
    // The atoms must not change ranks under their tallies.
    if (tallies_by_atom(thermo_energy != 0 ? eflag_caller : 0, thermo_virial != 0 ? vflag : 0))
      system->settle_ranks();
    ev_init(eflag_caller, vflag);
    ecmap = 0;

    const bool by_atom = eflag_atom != 0 || vflag_atom != 0;
    auto *tallies = by_atom ? reinterpret_cast<double *>(tallies_.on(*system)) : nullptr;
    system->apply({this, 1}, all_atoms, PlaceCorners{{}, on_device_});
    act(*system, all_atoms, CrossTermForces{{}, on_device_, Periods(box_of(lmp)), tallies});
    if (vflag_global != 0) std::copy_n(system->share(system->sums(this)).begin() + 1, 6, virial);
    if (by_atom) take_tallies(*system);
  }

 private:
  using Tally = std::array<double, CrossTerms::tally_size>;
  struct CrossTerm {
    int map;
    int atoms[CrossTerms::width];
  };

  void collect(const std::vector<double> &sums) override { ecmap = sums[0]; }

  void refuse(const CrossTerm &term) const {
    const int *id = term.atoms;
    error->one(FLERR, "CMAP atoms {} {} {} {} {} missing on proc {} at step {}", id[0], id[1],
               id[2], id[3], id[4], comm->me, update->ntimestep);
  }

  // With the atoms' IDs. Each of its atoms stores a term, and the middle one speaks for it.
  std::vector<CrossTerm> own_terms() const {
    const std::array ids{crossterm_atom1, crossterm_atom2, crossterm_atom3, crossterm_atom4,
                         crossterm_atom5};
    std::vector<CrossTerm> terms;
    for (int i = 0; i < atom->nlocal; ++i) {
      for (int m = 0; m < num_crossterm[i]; ++m) {
        CrossTerm term{crossterm_type[i][m] - 1, {}};
        for (int k = 0; k < CrossTerms::width; ++k) term.atoms[k] = ids[k][i][m];
        if (term.atoms[2] == atom->tag[i] && term.map >= 0 && term.map < maps())
          terms.push_back(term);
      }
    }
    return terms;
  }

  // The stock class fits each cell to the values and the slopes at its corners.
  std::vector<double> fitted_maps() {
    constexpr int n = CrossTerms::cells;
    std::vector<double> cells;
    for (int cell = 0; cell < maps() * n * n; ++cell) {
      const auto around = [&](double ***grids, int turn) {
        const auto at = [&](int right, int up) {
          return grids[cell / (n * n)][(cell / n + turn + right) % n][(cell + turn + up) % n];
        };
        return std::array{at(0, 0), at(1, 0), at(1, 1), at(0, 1)};
      };
      // The values start at -180 degrees, and the slopes at zero.
      bc_coeff(around(cmapgrid, 0).data(), around(d1cmapgrid, n / 2).data(),
               around(d2cmapgrid, n / 2).data(), around(d12cmapgrid, n / 2).data());
      for (const auto &row : cij) cells.insert(cells.end(), std::begin(row), std::end(row));
    }
    return cells;
  }

  void send_terms(ResidentSystem &system) {
    std::vector<int> next(atoms_named_ + 1);
    std::vector<int> map_of;
    for (const CrossTerm &term : terms_) {
      for (const int i : term.atoms) ++next[i + 1];
      map_of.push_back(term.map);
    }
    std::partial_sum(next.begin(), next.end(), next.begin());
    const std::vector<int> start = next;
    std::vector<int> memberships(next.back());
    int corner = 0;
    for (const CrossTerm &term : terms_) {
      for (const int i : term.atoms) memberships[next[i]++] = corner++;
    }

    on_device_ = {start_.upload(system, start), memberships_.upload(system, memberships),
                  map_of_.upload(system, map_of), maps_.upload(system, fitted_maps()),
                  corners_.on(system, memberships.size())};
  }

  void take_tallies(ResidentSystem &system) {
    std::vector<Tally> tallies(atom->nlocal);
    tallies_.download(system, tallies.data());
    for (int i = 0; i < atom->nlocal; ++i) {
      if (eflag_atom != 0) eatom[i] = tallies[i][0];
      if (vflag_atom != 0) std::copy_n(&tallies[i][1], 6, vatom[i]);
    }
  }

  std::vector<CrossTerm> terms_;
  CrossTerms on_device_{};
  Revision dealt_;
  DeviceArray<int> start_{"starts of CMAP memberships"}, memberships_{"CMAP memberships"},
      map_of_{"maps of CMAP terms"};
  DeviceArray<double> maps_{"CMAP maps"};
  DeviceArray<Vec3d> corners_{"CMAP corners"};
  AtomArray<Tally> tallies_{"CMAP tallies"};
  int atoms_named_ = 0;
  bool was_resident_ = false;
};

const Offer offer_cmap([](Catalog &catalog) { catalog.add<Fix, FixCmapGale>("fix", "cmap/gale"); });

}  // namespace
}  // namespace gale

#endif
