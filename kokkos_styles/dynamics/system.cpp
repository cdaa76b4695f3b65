#include "dynamics/system.h"

#include "bonded/forces.h"
#include "dynamics/actions.h"
#include "dynamics/operation_queue.h"
#include "dynamics/pair_forces.h"
#include "dynamics/transfer.h"
#include "dynamics/wrap.h"
#include "kspace/term.h"
#include "neighbors/halo.h"

namespace gale {
namespace {

class DeviceIntegrator : public Integrator {
 public:
  DeviceIntegrator(Workspace &work, OperationQueue &queue, Halo &halo)
      : atoms_(work.atoms), peers_(work.peers), moved_(work.moved), queue_(queue), halo_(halo) {}

  void push(const Operation &operation) override {
    queue_.push(operation);
    moved_ = moved_ || operation.kind == Operation::drift;
  }
  std::array<double, 6> kinetic(const KineticSum &sum) override { return queue_.kinetic(sum); }
  void keep_forces() override { queue_.flush(false); }
  bool moved_beyond(const Box &box, double distance,
                    const std::function<void()> &meanwhile) override {
    return queue_.moved_beyond(box, distance, meanwhile);
  }
  Survey survey() override { return find_bounds({}, {}, false); }
  Survey wrap(const Box &box, const Streaming &streaming) override {
    return find_bounds(box, streaming, true);
  }
  const Bounds &own_bounds() const { return own_bounds_; }  // at the last survey

 private:
  Survey find_bounds(const Box &box, const Streaming &streaming, bool wrap) {
    queue_.flush(true);
    reduce("gale::wrap_atoms", atoms_.owned, bounds_,
           Wrap{atoms_.x.span(), atoms_.v.span(), atoms_.image.span(), atoms_.mask.span(), box,
                wrap ? box.edges.inverse() : Triangular{}, streaming, wrap, irregular_.span()});
    halo_.anticipate(atoms_, wrap && peers_.alone() ? std::optional(box) : std::nullopt);
    const auto most = bounds_.read();
    own_bounds_ = bounds_from(most);
    std::vector<double> all(most.begin(), most.end());
    all.push_back(irregular_.take() ? 1 : 0);
    peers_.join(all, /*maxima=*/true);
    const Bounds whole = bounds_from(all);
    return {all.back() == 0, whole.lo, whole.hi};
  }

  template <class Maxima>
  static Bounds bounds_from(const Maxima &most) {
    if (most[0] == -HUGE_VAL) return {};
    return {{-most[0], -most[1], -most[2]}, {most[3], most[4], most[5]}};
  }

  Particles &atoms_;
  Peers &peers_;
  bool &moved_;
  Bounds own_bounds_{};
  OperationQueue &queue_;
  Halo &halo_;
  Reduction<6, true> bounds_;
  Flag irregular_;
};

class DeviceForces : public Forces {
 public:
  DeviceForces(Workspace &work, OperationQueue &queue, DeviceTransfer &transfer,
               const DeviceIntegrator &integrator, Halo &halo)
      : work_(work), queue_(queue), transfer_(transfer), integrator_(integrator), halo_(halo) {}

  void set_term(int term, const TermSpec &spec) override {
    if (term == static_cast<int>(terms_.size())) terms_.emplace_back();
    kinds_.resize(terms_.size());
    if (std::exchange(kinds_.at(term), spec.index()) != spec.index() || !terms_[term]) {
      terms_[term] = std::visit([&](const auto &kind) { return make_term(kind); }, spec);
    }
    terms_.at(term)->set(spec, work_);
  }

  void keep_terms(int count) override {
    terms_.resize(std::min<std::size_t>(terms_.size(), count));
  }

  void set_specials(const Atoms &atoms, const Specials &specials, bool all_pairs) override {
    all_pairs ? work_.all_pairs.build(atoms, specials) : work_.list.set_specials(specials);
  }

  void rebuild(const Box &box, const ListRules &rules) override {
    Particles &atoms = work_.atoms;
    queue_.clear();
    started_ = false;
    work_.evaluated_in = box.edges;
    work_.moved = false;
    Bounds bounds = integrator_.own_bounds();
    if (rules.all_pairs) {
      work_.sites.keep_order(atoms, bounds);
      atoms.listed.resize(atoms.total);
    } else {
      bounds.gaps = work_.guests.invite(box, rules.longest_cutoff());
      work_.sort_sites(halo_.make(atoms, box, rules.longest_cutoff()), box, rules, bounds);
      transfer_.reorder(work_.sites.renumber());
      work_.guests.settle_in();
    }
    for (const auto &term : terms_) term->follow(work_, box);
    const int unlisted = rules.all_pairs ? 0 : atoms.owned;  // reorder() has done the others
    runtime::copy(atoms.listed.data() + unlisted, atoms.x.data() + unlisted,
                  (atoms.total - unlisted) * sizeof(Vec3d));
    if (rules.all_pairs) return;
    work_.list.build(atoms, work_.sites, box, rules);
    if (!rules.parts.empty()) pair().share_list(work_, rules);
    if (work_.sites.search_serves_forces()) queue_.trust_sites(box);
  }

  std::int64_t guests() override {
    std::array count{static_cast<double>(work_.atoms.total - work_.atoms.owned)};
    work_.peers.join(count);
    return static_cast<std::int64_t>(count[0]);
  }

  void start(const Box &box, const Request &request) override {
    const Arithmetic &arithmetic = request.arithmetic;
    work_.verdict = queue_.open_verdict();
    if (work_.sites.use(arithmetic)) queue_.distrust_sites();
    queue_.place_sites(box);
    work_.begin(request);
    for (const auto &term : terms_) term->note_positions(work_);
    work_.guests.send_positions(/*exactly=*/!arithmetic.mixed() || arithmetic.exact_within);
    if (work_.guests.on_the_way()) {
      work_.guests.on_arrival([this, box] {
        in_stage(work_.peers, Peers::unpack,
                 [&] { work_.sites.place(work_.atoms, box, work_.atoms.owned); });
      });
    }
    work_.evaluated_in = box.edges;
    work_.moved = false;
    const bool one_style = terms_.size() == 1 && request.weights.empty() && work_.peers.alone();
    const bool may_leap =
        one_style && !request.tally && !arithmetic.trial && !arithmetic.exact_within;
    work_.leap = may_leap ? queue_.offer_leap(box) : Leap{};
    work_.has_leapt = false;
    pair().add_forces(work_, box);
    queue_.note_forces(work_.has_leapt && work_.force_passes == 1);
    started_ = true;
  }

  void compute(const Box &box, const Request &request) override {
    if (!request.arithmetic.trial) runtime::count(&Usage::resident_evaluations);
    if (!started_) start(box, request);
    started_ = false;
    for (std::size_t k = 1; k < terms_.size(); ++k) terms_[k]->add_forces(work_, box);
  }

  std::vector<Totals> totals(int term) override { return terms_.at(term)->totals(work_); }
  Alarms alarms() override { return work_.take_alarms(); }

  std::vector<BondedTally> bonded_tallies(BondedClass kind) override {
    return transfer_.fetch_tallies(work_.bonded_tallies[kind]);
  }

  std::vector<BondedTally> own_tallies(int term) override {
    return transfer_.fetch_tallies(terms_.at(term)->own_tallies());
  }

  std::vector<double> quantity(PairQuantity which, int style) override {
    return pair().quantity(work_, which, style);
  }
  std::vector<std::vector<ListEntry>> list() override {
    return work_.list.rows(work_.atoms, work_.sites);
  }

 private:
  static std::unique_ptr<ForceTerm> make_term(const PairSpecs & /*kind*/) {
    return std::make_unique<PairForces>();
  }
  static std::unique_ptr<ForceTerm> make_term(const BondedSpec & /*kind*/) {
    return std::make_unique<BondedForces>();
  }
  static std::unique_ptr<ForceTerm> make_term(const KSpaceSpec & /*kind*/) {
    return std::make_unique<KSpaceTerm>();
  }
  PairForces &pair() { return static_cast<PairForces &>(*terms_.at(0)); }

  Workspace &work_;
  OperationQueue &queue_;
  DeviceTransfer &transfer_;
  const DeviceIntegrator &integrator_;
  Halo &halo_;
  std::vector<std::unique_ptr<ForceTerm>> terms_;
  std::vector<std::size_t> kinds_;  // of their specs
  bool started_ = false;
};

class DeviceSystem : public Dynamics {
 public:
  explicit DeviceSystem(Peers &peers) : work_(peers) {}

  Transfer &transfer() override { return transfer_; }
  Integrator &integrator() override { return integrator_; }
  Forces &forces() override { return forces_; }
  Actions &actions() override { return actions_; }

 private:
  Workspace work_;
  OperationQueue queue_{work_.atoms, work_.sites, work_.peers};
  DeviceTransfer transfer_{work_, queue_};
  Halo halo_;
  DeviceIntegrator integrator_{work_, queue_, halo_};
  DeviceForces forces_{work_, queue_, transfer_, integrator_, halo_};
  DeviceActions actions_{work_, queue_};
};

}  // namespace

std::unique_ptr<Dynamics> make_dynamics(Peers &peers) {
  return std::make_unique<DeviceSystem>(peers);
}

}  // namespace gale
