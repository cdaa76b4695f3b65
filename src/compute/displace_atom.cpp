// compute displace/atom/gale

#include "compute/atom_twin.h"
#include "compute_displace_atom.h"
#include "fix_store_atom.h"
#include "stock/data.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class ComputeDisplaceAtomGale : public AtomComputeTwin<ComputeDisplaceAtom> {
 public:
  using AtomComputeTwin::AtomComputeTwin;

  std::string host_only() const override { return refreshflag != 0 ? "with refresh" : ""; }

  std::optional<AtomValue> column(ResidentSystem &system, int k) override {
    const Vec3d *origins = origins_.holding(system, [&] { return rows(fix->astore); });
    AtomValue value = AtomValue::kept_in(reinterpret_cast<const double *>(origins), 3, k);
    value.kind = AtomValue::displacement;
    value.group_bit = groupbit;
    return value;
  }

 private:
  AtomArray<Vec3d> origins_{"reference positions"};
};

const Offer offer_displace_atom([](Catalog &catalog) {
  catalog.add<Compute, ComputeDisplaceAtomGale>("compute", "displace/atom/gale");
});

}  // namespace
}  // namespace gale
