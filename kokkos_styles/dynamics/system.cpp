#include "dynamics/system.h"

#include <algorithm>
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
      : atoms_(work.atoms), peers_(work.peers), queue_(queue), halo_(halo) {}

  void push(const Operation &operation) override { queue_.push(operation); }
  std::array<double, 6> kinetic(const KineticSum &sum) override {
    const Link::Turn turn(peers_);
    return queue_.kinetic(sum);
  }
  void set_regulator(const void *owner, const RegulatorState &state) override {
    queue_.set_regulator(owner, state);
  }
  void regulate(const Regulation &regulation) override { queue_.regulate(regulation); }
  Regulator regulator(const void *owner) override { return queue_.regulator(owner); }
  void keep_forces() override {
    const Link::Turn turn(peers_);
    queue_.flush(false);
  }
  void test_displacements(const Box &box, double distance) override {
    const Link::Turn turn(peers_);
    queue_.test_displacements(box, distance);
  }
  bool test_has_failed() override {
    const Link::Turn turn(peers_);
    return queue_.tests().has_failed();
  }
  Survey survey() override { return find_bounds({}, {}, false); }
  Survey wrap(const Box &box, const Streaming &streaming) override {
    return find_bounds(box, streaming, true);
  }
  // With no wait. It sets the word `unfit` for an atom that the grid or the ghosts' room cannot
  // take.
  void wrap_within(const CellGrid &grid, const Box &box, const Streaming &streaming,
                   Span<int> unfit) {
    Wrap kernel = wrapping(box, streaming, true);
    kernel.irregular = unfit;
    kernel.lowest = grid.lowest;
    kernel.highest = grid.highest;
    launch("gale::wrap_atoms", atoms_.owned, kernel);
  }
  const Bounds &own_bounds() const { return own_bounds_; }  // at the last survey

 private:
  Wrap wrapping(const Box &box, const Streaming &streaming, bool wrap) {
    queue_.flush(true);
    return {atoms_.x.span(),
            atoms_.v.span(),
            atoms_.image.span(),
            atoms_.mask.span(),
            box,
            wrap ? box.edges.inverse() : Triangular{},
            streaming,
            wrap,
            irregular_.span(),
            halo_.anticipate(atoms_, wrap && peers_.alone() ? std::optional(box) : std::nullopt)};
  }

  Survey find_bounds(const Box &box, const Streaming &streaming, bool wrap) {
    const Link::Turn turn(peers_);
    reduce("gale::wrap_atoms", atoms_.owned, bounds_, wrapping(box, streaming, wrap));
    const auto most = bounds_.read();
    halo_.note_count(most[Wrap::ghost_count]);
    own_bounds_ = bounds_from(most);
    std::vector<double> all(most.begin(), most.begin() + Wrap::ghost_count);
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
  Link &peers_;
  Bounds own_bounds_{};
  OperationQueue &queue_;
  Halo &halo_;
  Reduction<Wrap::results, true> bounds_;
  Flag irregular_;
};

class DeviceForces : public Forces {
 public:
  DeviceForces(Workspace &work, OperationQueue &queue, DeviceTransfer &transfer,
               DeviceIntegrator &integrator, Halo &halo)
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

  void set_specials(const Atoms &atoms, const Specials &specials, const ListRules &rules) override {
    if (rules.all_pairs) return work_.all_pairs.build(atoms, specials);
    work_.list.set_specials(specials);
    work_.list.choose_trios(atoms, specials, rules);
  }

  void rebuild(const Box &box, const ListRules &rules) override {
    const Link::Turn turn(work_.peers);
    Particles &atoms = work_.atoms;
    begin_rebuild(box);
    all_pairs_ = rules.all_pairs;
    Bounds bounds = integrator_.own_bounds();
    if (rules.all_pairs) {
      work_.sites.keep_order(atoms, bounds);
      atoms.listed.resize(atoms.total);
    } else {
      bounds.gaps = work_.guests.invite(box, rules.longest_cutoff());
      const Ghosts ghosts = halo_.make(atoms, box, rules.longest_cutoff());
      work_.sort_sites(ghosts, box, rules, bounds);
      transfer_.reorder(work_.sites.renumber(atoms, ghosts), {});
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

  // A list with long rows is laid out anew each time.
  bool try_quick_rebuild(const Box &box, const Streaming &streaming,
                         const ListRules &rules) override {
    Particles &atoms = work_.atoms;
    const bool roomy = box.least_height() * max_images > rules.longest_cutoff();
    if (!work_.peers.alone() || all_pairs_ || atoms.owned == 0 || !rules.parts.empty() ||
        !work_.list.store().is_even() || !roomy)
      return false;
    runtime::count(&Usage::quick_rebuilds);
    queue_.flush(true);
    int *const word = queue_.tests().word();
    const Span<int> unfit{word, 1};
    const Span<const int> halt{word, 1};
    integrator_.wrap_within(work_.sites.grid(), box, streaming, unfit);
    begin_rebuild(box);
    const Ghosts ghosts = halo_.take_as_made();
    work_.sites.sort_again(atoms, ghosts, box, halt);
    transfer_.reorder(work_.sites.renumber(atoms, ghosts), halt);
    for (const auto &term : terms_) term->follow(work_, box);
    work_.list.build(atoms, work_.sites, box, rules, unfit);
    if (work_.sites.search_serves_forces()) queue_.trust_sites(box);
    queue_.tests().open();
    return true;
  }

  std::int64_t guests() override {
    const Link::Turn turn(work_.peers);
    std::array count{static_cast<double>(work_.atoms.total - work_.atoms.owned)};
    work_.peers.join(count);
    return static_cast<std::int64_t>(count[0]);
  }

  void start(const Box &box, const Request &request, const Sequel &sequel) override {
    const Link::Turn turn(work_.peers);
    const Arithmetic &arithmetic = request.arithmetic;
    if (work_.sites.use(arithmetic)) queue_.distrust_sites();
    if (queue_.box_is_unheard() && (!queue_.places_sites_blindly() || pair().reads_box(arithmetic)))
      return;
    add_pair_forces(box, request, sequel);
    for (started_ = 1; started_ < terms_.size() && terms_[started_]->may_sit_out(work_);
         ++started_) {
      terms_[started_]->add_forces(work_, box);
    }
    replay::submit();
  }

  void compute(const Box &box, const Request &request, const Sequel &sequel) override {
    const Link::Turn turn(work_.peers);
    if (!request.arithmetic.trial) runtime::count(&Usage::resident_evaluations);
    kept_request_.reset();
    const std::size_t started = std::exchange(started_, 0);
    if (started == 0) add_pair_forces(box, request, sequel);
    place_images(box);
    for (auto k = std::max<std::size_t>(started, 1); k < terms_.size(); ++k)
      terms_[k]->add_forces(work_, box);
    replay::submit();
    queue_.follow(sequel, epilogue_, gone_on_);
  }

  std::vector<Totals> totals(int term) override {
    const Link::Turn turn(work_.peers);
    if (kept_request_) return kept_totals(term);
    for (const auto &virial : work_.virials) virial.first->send();
    return terms_.at(term)->totals(work_);
  }

  // Of all that has totals, start() touches only the request and the pair sweeps' tallies.
  void keep_results(const std::vector<KineticSum> &sums) override {
    runtime::count(&Usage::late_samples);
    queue_.keep_kinetic(sums);
    kept_request_ = work_.request;
    kept_tallies_.swap(work_.tallies);
    runtime::mark();
  }

  std::array<double, 6> kept_kinetic(int which) override {
    std::array<double, 6> tensor{};
    runtime::as_of_mark([&] { tensor = queue_.kept_kinetic(which); });
    return tensor;
  }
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
  std::vector<Totals> kept_totals(int term) {
    const auto trade = [&] {
      std::swap(work_.request, *kept_request_);
      kept_tallies_.swap(work_.tallies);
    };
    std::vector<Totals> totals;
    trade();
    runtime::as_of_mark([&] { totals = terms_.at(term)->totals(work_); });
    trade();
    return totals;
  }

  void begin_rebuild(const Box &box) {
    queue_.clear();
    started_ = 0;
    place_images(box);
  }

  void place_images(const Box &box) {
    work_.evaluated_in = box.edges;
    work_.moved = false;
    work_.held.resize(0);
  }

  void add_pair_forces(const Box &box, const Request &request, const Sequel &sequel) {
    const Arithmetic &arithmetic = request.arithmetic;
    if (work_.sites.use(arithmetic)) queue_.distrust_sites();
    queue_.place_sites(box);
    if (all_pairs_) queue_.tests().tell();
    // The others do not know this engine's verdict yet, and count on its messages.
    if (!work_.peers.alone()) queue_.tests().stand_aside();
    work_.begin(request);
    for (const auto &term : terms_) term->note_positions(work_);
    work_.guests.send_for_forces(/*exactly=*/!arithmetic.mixed() || arithmetic.exact_within,
                                 request.reads, work_.sites.writer(work_.atoms, box));
    const bool pairs_alone = std::all_of(terms_.begin() + 1, terms_.end(),
                                         [](const auto &term) { return term->is_empty(); });
    // A pair style that reads the box places its sites anew between its sweeps.
    const bool one_sweep = pairs_alone && request.weights.empty() && !work_.guests.any_partners() &&
                           !all_pairs_ && !pair().reads_box(arithmetic);
    work_.epilogue = epilogue_ =
        one_sweep && !request.tally ? queue_.epilogue_for(sequel, box) : Epilogue{};
    pair().add_forces(work_, box);
    work_.guests.await();
    work_.suits_epilogue = work_.suits_epilogue && one_sweep;
    if (std::exchange(work_.epilogue, {}).v) epilogue_ = {};  // no sweep has taken it
    work_.guests.foresee(epilogue_.packer);
    gone_on_ = queue_.go_on(sequel, epilogue_, box);
  }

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
  DeviceIntegrator &integrator_;
  Halo &halo_;
  std::vector<std::unique_ptr<ForceTerm>> terms_;
  std::vector<std::size_t> kinds_;  // of their specs
  std::size_t started_ = 0;         // how many terms start() has queued
  bool gone_on_ = false, all_pairs_ = false;
  Epilogue epilogue_{};  // that the sweep has done
  std::optional<Request> kept_request_;
  decltype(Workspace::tallies) kept_tallies_;
};

class DeviceSystem : public Dynamics {
 public:
  explicit DeviceSystem(Peers &peers) : link_(peers) {}

  Transfer &transfer() override { return transfer_; }
  Integrator &integrator() override { return integrator_; }
  Forces &forces() override { return forces_; }
  Actions &actions() override { return actions_; }

 private:
  Link link_;
  Workspace work_{link_};
  OperationQueue queue_{work_};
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
