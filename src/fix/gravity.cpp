// fix gravity/gale

#include "fix/twin.h"
#include "fix_gravity.h"
#include "formulas/actions/fields.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixGravityGale : public FixTwin<FixGravity> {
 public:
  using FixTwin::FixTwin;

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixGravity::post_force(vflag);
    without_members(*system, [&] { FixGravity::post_force(vflag); });
    if (disable == 0) act(*system, groupbit, Weight{{}, {xacc, yacc, zacc}});
  }

 private:
  void collect(const std::vector<double> &sums) override {
    egrav = sums[0];
    eflag = 0;
  }
};

const Offer offer_gravity([](Catalog &catalog) {
  catalog.add<Fix, FixGravityGale>("fix", "gravity/gale");
});

}  // namespace
}  // namespace gale
