// A LAMMPS plugin whose styles GALE knows nothing of.
//
//   fix ID group stranger HOOK ...   acts at each hook that is named, or at `all`, in dynamics and
//                                    in minimization; its vector tells what each has seen
//   region ID cheating reads|writes  all of space, but it uses the velocities, which no region may
//   region ID stranger ...           a cone, which GALE cannot know for one

#include <array>
#include <cmath>
#include <string>

#include "atom.h"
#include "error.h"
#include "fix.h"
#include "force.h"
#include "lammpsplugin.h"
#include "neigh_list.h"
#include "neighbor.h"
#include "region_cone.h"
#include "version.h"

using namespace LAMMPS_NS;
using namespace FixConst;

namespace {

struct Hook {
  const char *name;
  int mask;
};
constexpr std::array<Hook, 10> hooks{{{"initial_integrate", INITIAL_INTEGRATE},
                                      {"post_integrate", POST_INTEGRATE},
                                      {"pre_exchange", PRE_EXCHANGE | MIN_PRE_EXCHANGE},
                                      {"pre_neighbor", PRE_NEIGHBOR | MIN_PRE_NEIGHBOR},
                                      {"post_neighbor", POST_NEIGHBOR | MIN_POST_NEIGHBOR},
                                      {"pre_force", PRE_FORCE | MIN_PRE_FORCE},
                                      {"pre_reverse", PRE_REVERSE | MIN_PRE_REVERSE},
                                      {"post_force", POST_FORCE | MIN_POST_FORCE},
                                      {"final_integrate", FINAL_INTEGRATE},
                                      {"end_of_step", END_OF_STEP}}};

class FixStranger : public Fix {
 public:
  FixStranger(LAMMPS *lmp, int narg, char **arg) : Fix(lmp, narg, arg) {
    for (int k = 3; k < narg; ++k) {
      const std::string word = arg[k];
      for (const Hook &hook : hooks) mask_ |= word == hook.name || word == "all" ? hook.mask : 0;
    }
    vector_flag = global_freq = 1;
    size_vector = seen_.size();
    extvector = 0;
    nevery = 3;
  }

  int setmask() override { return mask_; }
  void init() override { neighbor->add_request(this); }
  void init_list(int /*id*/, NeighList *list) override { list_ = list; }
  double compute_vector(int k) override { return seen_[k]; }

  void initial_integrate(int /*vflag*/) override { act(0, atom->v, 0.01); }
  void post_integrate() override { act(1, atom->x, 0.002); }
  void pre_exchange() override { act(2, atom->x, 0.001); }
  void pre_neighbor() override { record(3, squares(atom->x, atom->nlocal + atom->nghost)); }
  void post_neighbor() override { record(4, repel(0)); }
  void pre_force(int /*vflag*/) override { record(5, repel(3)); }
  void pre_reverse(int /*eflag*/, int /*vflag*/) override {
    record(6, repel(2) + moment_of_forces());
  }
  void post_force(int /*vflag*/) override { act(7, atom->f, 0.1); }
  void final_integrate() override { act(8, atom->v, 0.02); }
  void end_of_step() override { act(9, atom->v, 0.03); }

  void min_pre_exchange() override { record(2, squares(atom->x, atom->nlocal)); }
  void min_pre_neighbor() override { pre_neighbor(); }
  void min_post_neighbor() override { post_neighbor(); }
  void min_pre_force(int vflag) override { pre_force(vflag); }
  void min_pre_reverse(int eflag, int vflag) override { pre_reverse(eflag, vflag); }
  void min_post_force(int vflag) override { post_force(vflag); }
  void setup_pre_force(int vflag) override { pre_force(vflag); }
  void setup_pre_reverse(int eflag, int vflag) override { pre_reverse(eflag, vflag); }

 private:
  // The last number depends on the order of all calls so far.
  void record(int hook, double value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, world);
    seen_[hook] += value;
    seen_.back() = std::fmod(31 * seen_.back() + hook + 1, 1009);
  }

  static double squares(double **rows, int count) {
    double sum = 0;
    for (int i = 0; i < count; ++i) sum += rows[i][0] * rows[i][0] + rows[i][1] * rows[i][2];
    return sum;
  }

  void act(int hook, double **changed, double amount) {
    const int owned = atom->nlocal;
    record(hook, squares(atom->x, owned) + squares(atom->v, owned) + squares(atom->f, owned));
    for (int i = 0; i < owned; ++i) {
      if ((atom->mask[i] & groupbit) != 0) changed[i][1] += amount * std::sin(atom->tag[i]);
    }
  }

  // It is the same whether a force lies on a ghost or on its owner.
  double moment_of_forces() const {
    const int count = atom->nlocal + (force->newton != 0 ? atom->nghost : 0);
    double sum = 0;
    for (int i = 0; i < count; ++i) sum += atom->f[i][0] * atom->tag[i];
    return sum;
  }

  // Soft springs between near atoms and ghosts. Returns their summed compression.
  double repel(double stiffness) {
    constexpr double reach = 1.4;
    double sum = 0;
    for (int row = 0; row < list_->inum; ++row) {
      const int i = list_->ilist[row];
      for (int n = 0; n < list_->numneigh[i]; ++n) {
        const int j = list_->firstneigh[i][n] & NEIGHMASK;
        std::array<double, 3> d{};
        for (int k = 0; k < 3; ++k) d[k] = atom->x[i][k] - atom->x[j][k];
        const double compression = std::fmax(reach - std::hypot(d[0], d[1], d[2]), 0);
        sum += compression;
        for (int k = 0; k < 3; ++k) {
          atom->f[i][k] += stiffness * compression * d[k];
          if (force->newton_pair != 0 || j < atom->nlocal)
            atom->f[j][k] -= stiffness * compression * d[k];
        }
      }
    }
    return sum;
  }

  int mask_ = 0;
  NeighList *list_ = nullptr;
  std::array<double, hooks.size() + 1> seen_{};
};

class RegionStranger : public RegCone {
 public:
  using RegCone::RegCone;
};

class RegionCheating : public Region {
 public:
  RegionCheating(LAMMPS *lmp, int narg, char **arg)
      : Region(lmp, narg, arg), writes_(std::string(arg[2]) == "writes") {
    options(0, nullptr);
    bboxflag = 0;
  }

  int inside(double /*x*/, double /*y*/, double /*z*/) override {
    double &speed = atom->v[0][0];
    if (writes_) speed = 1;
    if (std::isnan(speed)) error->one(FLERR, "The region has read a poisoned velocity");
    return 1;
  }
  int surface_interior(double * /*x*/, double /*cutoff*/) override { return 0; }
  int surface_exterior(double * /*x*/, double /*cutoff*/) override { return 0; }

 private:
  bool writes_;
};

template <class Base, class Style>
void *make(void *lmp, int narg, char **arg) {
  return static_cast<Base *>(new Style(static_cast<LAMMPS *>(lmp), narg, arg));
}

}  // namespace

extern "C" __attribute__((visibility("default"))) void lammpsplugin_init(void *lmp, void *handle,
                                                                         void *register_style) {
  const auto offer = [&](const char *kind, const char *name, lammpsplugin_factory2 *factory) {
    lammpsplugin_t plugin{LAMMPS_VERSION, kind, name, name, "GALE's tests", {}, handle};
    plugin.creator.v2 = factory;
    reinterpret_cast<lammpsplugin_regfunc>(register_style)(&plugin, lmp);
  };
  offer("fix", "stranger", make<Fix, FixStranger>);
  offer("region", "stranger", make<Region, RegionStranger>);
  offer("region", "cheating", make<Region, RegionCheating>);
}
