// fix nve/gale and nve/asphere/gale

#include "fix/operations.h"
#include "fix_nve.h"
#include "plugin/registry.h"
#include "run/resident_loop.h"
#include "run/resident_style.h"
#ifdef GALE_HAS_ASPHERE
#include "fix_nve_asphere.h"
#endif

using namespace LAMMPS_NS;

namespace gale {
namespace {

template <class Stock, bool spin>
class FixNveGale : public Stock, public ResidentFix {
 public:
  using Stock::Stock;

  void initial_integrate(int vflag) override {
    ResidentSystem *system = ResidentLoop::device(this->lmp);
    if (system == nullptr) return Stock::initial_integrate(vflag);
    system->dynamics().push(advance(Operation::kick, this->groupbit, spin, this->dtf));
    system->dynamics().push(advance(Operation::drift, this->groupbit, spin, this->dtv));
  }

  void final_integrate() override {
    ResidentSystem *system = ResidentLoop::device(this->lmp);
    if (system == nullptr) return Stock::final_integrate();
    system->dynamics().push(advance(Operation::kick, this->groupbit, spin, this->dtf));
  }
};

}  // namespace

void add_nve(Catalog &catalog) {
  catalog.add<Fix, FixNveGale<FixNVE, false>>("fix", "nve/gale");
#ifdef GALE_HAS_ASPHERE
  catalog.add<Fix, FixNveGale<FixNVEAsphere, true>>("fix", "nve/asphere/gale");
#endif
}

}  // namespace gale
