// fix GROUP/gale, which `group ... dynamic` makes
//
// The device tells which atoms are members. The host keeps the groups, and the loop sends them up.

#include "compute/atom_formulas.h"
#include "fix/twin.h"
#include "fix_group.h"
#include "formulas/actions/program.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixGroupGale : public FixTwin<FixGroup> {
 public:
  FixGroupGale(LAMMPS *lmp, int narg, char **arg) : FixTwin(lmp, narg, arg), formulas_(lmp) {
    if (varflag != 0) formulas_.add(idvar);
  }

  std::string host_only() const override {
    // Each keyword that the device knows has one value.
    for (std::size_t k = 3; k < definition().size(); k += 2) {
      const std::string &keyword = definition()[k];
      if (keyword != "region" && keyword != "var" && keyword != "every") return "with " + keyword;
    }
    return device_knows(region) ? formulas_.host_only() : why_not_on_device(region);
  }
  Words inputs() const override {
    return joined(varflag != 0 ? Words{std::string("v_") + idvar} : Words{}, reference_to(region));
  }

  Columns writes_on_host() const override { return column::mask; }

  void post_force(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr || update->ntimestep % nevery != 0 || !host_only().empty())
      return FixGroup::post_force(vflag);
    const double *condition = varflag != 0 ? evaluate(*system) : nullptr;
    const RegionShape shape = system->shape_of(region);
    system->apply(this, all_atoms,
                  FindMembers{{}, {groupbit, shape}, condition, members_.on(*system)});
    found_.resize(atom->nlocal);
    members_.download(*system, found_.data());
    formulas_.check(*system);
    int *mask = atom->mask;
    const int bit = gbit;
    const char *member = found_.data();
    for (std::size_t i = 0, count = found_.size(); i < count; ++i)
      mask[i] = (mask[i] & ~bit) | (member[i] != 0 ? bit : 0);
  }

 private:
  const double *evaluate(ResidentSystem &system) {
    modify->clearstep_compute();
    formulas_.evaluate(system, igroup, fmt::format("group {}", id + sizeof "GROUP"));
    modify->addstep_compute(update->ntimestep + nevery);
    return formulas_.result(idvar);
  }

  AtomFormulas formulas_;
  AtomArray<char> members_{"members of a group"};
  std::vector<char> found_;
};

const Offer offer_dynamic_group([](Catalog &catalog) {
  catalog.add<Fix, FixGroupGale>("fix", "GROUP/gale");
});

}  // namespace
}  // namespace gale
