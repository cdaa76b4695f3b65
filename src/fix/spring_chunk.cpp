// fix spring/chunk/gale

#include "atom.h"
#include "compute/chunks.h"
#include "compute_com_chunk.h"
#include "fix/twin.h"
#include "fix_spring_chunk.h"
#include "formulas/actions/biases.h"
#include "plan/needs.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixSpringChunkGale : public FixTwin<FixSpringChunk> {
 public:
  using FixTwin::FixTwin;

  std::string host_only() const override {
    return is_device_twin(*ccom) ? "" : "with " + title_of(*ccom);
  }
  Words inputs() const override { return DeviceChunks::inputs(*cchunk); }

  void init() override {
    FixSpringChunk::init();
    corrected_ = correct_stock(lmp, "the force of fix spring/chunk grows with the distance");
  }

  // The set-up has found the anchors, on the host.
  void post_force(int vflag) override {
    if (!corrected_) return FixSpringChunk::post_force(vflag);
    ResidentSystem *system = device();
    if (system == nullptr) return pull_on_host(vflag);
    ccom->compute_array();
    const Vec3d *pulls = pulls_.upload(*system, stretch());
    system->apply(this, all_atoms, PullChunks{{}, chunks_.assign(*system, *cchunk).bin_of, pulls});
  }

 private:
  // Sets the energy, and gives each chunk's force over its mass.
  std::vector<Vec3d> stretch() {
    std::vector<Vec3d> pulls(nchunk);
    esprings = 0;
    for (int k = 0; k < nchunk; ++k) {
      if (ccom->masstotal[k] == 0) continue;
      const Vec3d back = vector_at(com0[k]) - vector_at(ccom->array[k]);
      pulls[k] = back * (k_spring / ccom->masstotal[k]);
      esprings += k_spring * dot(back, back) / 2;
    }
    return pulls;
  }

  void pull_on_host(int vflag) {
    {
      const Scoped<double> slack(k_spring, 0);
      FixSpringChunk::post_force(vflag);
    }
    const std::vector<Vec3d> pulls = stretch();
    for (int i = 0; i < atom->nlocal; ++i) {
      const int chunk = cchunk->ichunk[i] - 1;
      const double mass = atom->rmass != nullptr ? atom->rmass[i] : atom->mass[atom->type[i]];
      if (chunk >= 0) put(atom->f[i], vector_at(atom->f[i]) + pulls[chunk] * mass);
    }
  }

  DeviceChunks chunks_;
  DeviceArray<Vec3d> pulls_{"forces on chunks"};
  bool corrected_ = false;
};

const Offer offer_spring_chunk([](Catalog &catalog) {
  catalog.add<Fix, FixSpringChunkGale>("fix", "spring/chunk/gale");
});

}  // namespace
}  // namespace gale
