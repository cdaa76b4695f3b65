#include "formulas/actions/perturbation.h"

#include "actions/runner.h"
#include "actions/second_list.h"
#include "dynamics/pair_forces.h"
#include "kspace/term.h"

namespace gale {
namespace {

struct AddCharges {
  Span<const double> by_type;
  Span<const int> type, mask;
  int group_bit;
  Span<double> charge;

  GALE_INLINE void operator()(int i) const {
    if (group_bit == all_atoms || (mask[i] & group_bit) != 0) charge[i] += by_type[type[i]];
  }
};

class PerturbationRunner : public Runner {
 public:
  Columns writes() const override { return 0; }
  std::vector<double> sums() override { return energies_; }

  void run(const void *action, const Selection &selection, const AtomView & /*atoms*/,
           Workspace &run) override {
    const auto &asked = *static_cast<const Perturbation *>(action);
    if (!list_) list_.emplace(run.peers);
    Workspace &work = list_->build(run, asked.box, *asked.rules);
    pair_.set(asked.before->pairs, work);
    if (!asked.rules->parts.empty()) pair_.share_list(work, *asked.rules);
    const double before = energy_of(asked, *asked.before, work);

    pair_.set(asked.after->pairs, work);
    if (!asked.added_charges->empty()) {
      const Particles &atoms = work.atoms;
      added_.upload(*asked.added_charges);
      launch("gale::add_charges", atoms.total,
             AddCharges{added_.view(), atoms.type.view(), atoms.mask.view(), selection.group_bit,
                        atoms.charge.span()});
    }
    const double after = energy_of(asked, *asked.after, work);
    // They are already those of all engines.
    energies_ = run.peers.self() == 0 ? std::vector{before, after} : std::vector{0.0, 0.0};
  }

 private:
  double energy_of(const Perturbation &asked, const Perturbation::State &state, Workspace &work) {
    const Request &request = *asked.request;
    work.sites.use(request.arithmetic);
    work.sites.refresh(work.atoms, asked.box);
    work.begin(request);
    pair_.add_forces(work, asked.box);
    if (state.kspace) {
      kspace_.set(*state.kspace, work);
      kspace_.add_forces(work, asked.box);
    }
    const std::vector<Totals> parts = pair_.totals(work);
    double energy = state.kspace ? kspace_.totals(work)[0].energy[coulomb] : 0;
    for (std::size_t k = 0; k < parts.size(); ++k) {
      const double scale = request.weights.empty() ? 1 : request.weights[k].scale;
      energy += scale * (parts[k].energy[van_der_waals] + parts[k].energy[coulomb]);
    }
    return energy;
  }

  std::optional<SecondList> list_;
  PairForces pair_;
  KSpaceTerm kspace_;
  Buffer<double> added_{"perturbations of charges"};
  std::vector<double> energies_;
};

}  // namespace

GALE_RUNNER(Perturbation, PerturbationRunner);

}  // namespace gale
