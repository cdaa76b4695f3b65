#include "compute/dump_formulas.h"

#include "atom.h"
#include "base/scoped.h"
#include "compute/atom_formulas.h"
#include "dump_cfg.h"
#include "memory.h"
#include "output/text_dump.h"
#include "resident/device_style.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

template <class Base>
class DumpWithFormulas : public Base, public DeviceStyle {
 public:
  DumpWithFormulas(LAMMPS *lmp, int narg, char **arg)
      : Base(lmp, narg, arg), words_(arg, arg + narg), formulas_(lmp) {}

  const Words &definition() const override { return words_; }
  std::string host_only() const override { return formulas_.host_only(); }

 private:
  void init_style() override {
    Base::init_style();
    for (int k = 0; k < this->nvariable; ++k) formulas_.add(this->id_variable[k]);
  }

  // This is where stock evaluates them, for its thresholds too.
  int count() override {
    ResidentSystem *system = ResidentSystem::of(instance_of(this->lmp));
    if (system == nullptr || this->nvariable == 0 || !host_only().empty()) return Base::count();
    formulas_.evaluate(*system, this->igroup, std::string("dump ") + this->id);
    for (int k = 0; k < this->nvariable; ++k) {
      this->memory->grow(this->vbuf[k], std::max(this->maxlocal, this->atom->nmax), "dump:vbuf");
      const AtomValue value = AtomValue::stored_in(formulas_.result(this->id_variable[k]));
      keep_values(*system, this, this->groupbit, {value}, staged_.on(*system));
      staged_.download(*system, this->vbuf[k]);
    }
    formulas_.check(*system);
    const Scoped<int> evaluated(this->nvariable, 0);
    return Base::count();
  }

  Words words_;
  AtomFormulas formulas_;
  AtomArray<double> staged_{"values of a dump's variable"};
};

}  // namespace

void take_over_dumps_with_variables(LAMMPS *lmp) {
  auto &styles = *lmp->output->dump_map;
  styles["custom"] = make_dump<DumpWithFormulas<TextDumpOf<DumpCustom>>>;
  styles["cfg"] = make_dump<DumpWithFormulas<DumpCFG>>;
}

}  // namespace gale
