// The evaluation of k-space forces on atoms that the caller owns.

#include "kspace/term.h"
#include "offload/engine.h"

namespace gale {
namespace {

class OffloadedKSpace : public KSpaceEngine {
 public:
  KSpaceResults evaluate(const KSpaceSpec &spec, const Atoms &atoms, const Box &box,
                         const Request &request) override {
    term_.set(spec, work_);
    work_.atoms.upload(atoms);
    work_.request = request;
    work_.atoms.f.zeroed(atoms.owned);
    work_.atoms.torque.zeroed(atoms.dipole != nullptr ? atoms.owned : 0);
    term_.add_forces(work_, box);
    torque_.resize(work_.atoms.torque.size());
    work_.atoms.torque.download(torque_.data());
    force_.resize(atoms.owned);
    work_.atoms.f.download(force_.data());
    std::vector<BondedTally> tallies(request.per_atom ? atoms.owned : 0);
    runtime::copy(tallies.data(), term_.own_tallies(), tallies.size() * sizeof(BondedTally));
    return {term_.totals(work_)[0], work_.take_alarms(), force_.data(), torque_.data(),
            std::move(tallies)};
  }

 private:
  Workspace work_;
  KSpaceTerm term_;
  Pinned<Vec3d> force_{"forces"}, torque_{"torques"};
};

}  // namespace

std::unique_ptr<KSpaceEngine> make_kspace_engine() { return std::make_unique<OffloadedKSpace>(); }

}  // namespace gale
