#include "team/team_dynamics.h"

#include <numeric>

namespace gale {
namespace {

// What the four parts share.
struct Member {
  Team &team;
  Routes &routes;
  std::unique_ptr<Dynamics> engine;  // null on a rank that drives none

  // Empty unless some engine has values.
  template <class Ask>
  auto by_atom(const Ask &ask) {
    decltype(ask()) of_engine;
    decltype(ask()) of_rank;
    if (engine) of_engine = ask();
    if (!team.hear([&] { return team.peers().any(!of_engine.empty()); })) return of_rank;
    of_engine.resize(routes.engine_atoms());
    of_rank.resize(routes.rank_atoms());
    routes.to_ranks(of_engine.data(), of_rank.data(), sizeof of_rank[0]);
    return of_rank;
  }
};

class TeamTransfer : public Transfer {
 public:
  explicit TeamTransfer(Member &member) : member_(member) {}

  void set_type_masses(const std::vector<double> &masses) override {
    if (drives()) own().set_type_masses(masses);
  }

  void load(const Atoms &atoms, Columns blank) override {
    lock_pages({}, 0);
    present_ = columns_of_any_rank(member_.team, atoms);
    gather(present_ & ~blank, atoms);
    const Atoms staged = member_.routes.stage(present_);
    if (drives()) own().load(staged, blank);
  }

  void set_partners(const std::vector<Home> &homes) override {
    if (drives()) own().set_partners(homes);
  }

  void set_fetch_order(const std::vector<int> &order) override {
    if (drives()) own().set_fetch_order(order);
  }

  void fetch(Columns columns, const Atoms &atoms, const std::function<void()> &meanwhile) override {
    columns &= present_ | column::energy | column::virial;
    const Atoms staged = member_.routes.stage(columns);
    drives() ? own().fetch(columns, staged, meanwhile) : meanwhile();
    scatter(columns, staged, atoms);
  }

  Columns send(Columns columns, const Atoms &atoms) override {
    const Atoms staged = gather(columns & present_, atoms);
    return member_.team.hear([&] { return own().send(columns & present_, staged); });
  }

  void add_forces(const Atoms &atoms) override {
    const Atoms staged = gather(present_ & (column::f | column::torque), atoms);
    if (drives()) own().add_forces(staged);
  }

  void fetch_listed_positions(Vec3d *x) override {
    const Atoms staged = member_.routes.stage(column::x);
    if (drives()) own().fetch_listed_positions(staged.x);
    Atoms atoms;
    atoms.x = x;
    scatter(column::x, staged, atoms);
  }

  void choose(Key subset, const std::vector<int> &members) override {
    if (drives()) own().choose(subset, members);
  }
  Atoms fetch_chosen(Key subset, Columns columns) override {
    return drives() ? own().fetch_chosen(subset, columns) : Atoms{};
  }
  void send_chosen(Key subset, Columns columns) override {
    if (drives()) own().send_chosen(subset, columns);
  }
  void add_chosen_forces(Key subset, const std::vector<Vec3d> &forces) override {
    if (drives()) own().add_chosen_forces(subset, forces);
  }

  // It is the staged arrays that travel.
  void lock_pages(const Atoms &atoms, int /*capacity*/) override {
    if (!drives()) return;
    own().lock_pages(atoms.x != nullptr ? member_.routes.stage(present_) : Atoms{},
                     member_.routes.engine_atoms());
  }

 private:
  bool drives() const { return member_.engine != nullptr; }
  Transfer &own() { return member_.engine->transfer(); }

  Atoms gather(Columns columns, const Atoms &atoms) {
    const Atoms staged = member_.routes.stage(columns);
    for_each_column(
        columns,
        [&](Columns, const auto *from, auto *to) {
          member_.routes.to_engine(from, to, sizeof *to);
        },
        atoms, staged);
    return staged;
  }

  void scatter(Columns columns, const Atoms &staged, const Atoms &atoms) {
    member_.team.hear([] { return true; });  // the others wait patiently for the device
    for_each_column(
        columns,
        [&](Columns, const auto *from, auto *to) { member_.routes.deliver(from, to, sizeof *to); },
        staged, atoms);
  }

  Member &member_;
  Columns present_ = 0;
};

class TeamIntegrator : public Integrator {
 public:
  explicit TeamIntegrator(Member &member) : member_(member), team_(member.team) {}

  void push(const Operation &operation) override {
    if (member_.engine) own().push(operation);
  }
  std::array<double, 6> kinetic(const KineticSum &sum) override {
    return team_.hear([&] { return own().kinetic(sum); });
  }
  void keep_forces() override {
    if (member_.engine) own().keep_forces();
  }
  void set_regulator(const void *owner, const RegulatorState &state) override {
    if (member_.engine) own().set_regulator(owner, state);
  }
  void regulate(const Regulation &regulation) override {
    if (member_.engine) own().regulate(regulation);
  }
  Regulator regulator(const void *owner) override {
    return team_.hear([&] { return own().regulator(owner); });
  }
  void test_displacements(const Box &box, double distance) override {
    if (member_.engine) own().test_displacements(box, distance);
  }
  bool test_has_failed() override {
    return team_.hear([&] { return own().test_has_failed(); });
  }
  Survey survey() override {
    return team_.hear([&] { return own().survey(); });
  }
  Survey wrap(const Box &box, const Streaming &streaming) override {
    return team_.hear([&] { return own().wrap(box, streaming); });
  }

 private:
  Integrator &own() { return member_.engine->integrator(); }

  Member &member_;
  Team &team_;
};

class TeamForces : public Forces {
 public:
  explicit TeamForces(Member &member) : member_(member), team_(member.team) {}

  void set_term(int term, const TermSpec &spec) override {
    if (member_.engine) own().set_term(term, spec);
  }
  void keep_terms(int count) override {
    if (member_.engine) own().keep_terms(count);
  }

  void set_specials(const Atoms & /*atoms*/, const Specials &specials,
                    const ListRules &rules) override {
    const Specials gathered = specials.start.empty() ? specials : gather(specials);
    if (member_.engine) own().set_specials(member_.routes.stage(column::tag), gathered, rules);
  }

  void rebuild(const Box &box, const ListRules &rules) override {
    if (member_.engine) own().rebuild(box, rules);
  }
  bool try_quick_rebuild(const Box &box, const Streaming &streaming,
                         const ListRules &rules) override {
    return team_.hear([&] { return own().try_quick_rebuild(box, streaming, rules); });
  }
  std::int64_t guests() override {
    return team_.hear([&] { return own().guests(); });
  }
  void start(const Box &box, const Request &request, const Sequel &sequel) override {
    if (member_.engine) own().start(box, request, sequel);
  }
  void compute(const Box &box, const Request &request, const Sequel &sequel) override {
    if (member_.engine) own().compute(box, request, sequel);
  }
  std::vector<Totals> totals(int term) override {
    return team_.hear([&] { return own().totals(term); });
  }
  void keep_results(const std::vector<KineticSum> &sums) override {
    if (member_.engine) own().keep_results(sums);
  }
  std::array<double, 6> kept_kinetic(int which) override {
    return team_.hear([&] { return own().kept_kinetic(which); });
  }
  std::vector<BondedTally> bonded_tallies(BondedClass kind) override {
    return member_.by_atom([&] { return own().bonded_tallies(kind); });
  }
  std::vector<BondedTally> own_tallies(int term) override {
    return member_.by_atom([&] { return own().own_tallies(term); });
  }
  Alarms alarms() override { return member_.engine ? own().alarms() : Alarms{}; }
  std::vector<double> quantity(PairQuantity which, int style) override {
    return member_.by_atom([&] { return own().quantity(which, style); });
  }
  std::vector<std::vector<ListEntry>> list() override {
    return member_.engine ? own().list() : std::vector<std::vector<ListEntry>>{};
  }

 private:
  Forces &own() { return member_.engine->forces(); }

  Specials gather(const Specials &specials) {
    struct Entry {
      int atom;
      Specials::Partner partner;
    };
    std::vector<std::vector<Entry>> by_rank(team_.ranks());
    for (int i = 0; i < member_.routes.rank_atoms(); ++i) {
      const Home home = member_.routes.home_of(i);
      for (int k = specials.start[i]; k < specials.start[i + 1]; ++k) {
        by_rank[team_.driver_of(home.engine)].push_back({home.index, specials.partners[k]});
      }
    }
    const std::vector<Entry> entries = team_.post(std::move(by_rank));
    Specials all{std::vector<int>(member_.routes.engine_atoms() + 1),
                 std::vector<Specials::Partner>(entries.size())};
    for (const Entry &entry : entries) ++all.start[entry.atom + 1];
    std::partial_sum(all.start.begin(), all.start.end(), all.start.begin());
    std::vector<int> next = all.start;
    for (const Entry &entry : entries) all.partners[next[entry.atom]++] = entry.partner;
    return all;
  }

  Member &member_;
  Team &team_;
};

class TeamActions : public Actions {
 public:
  explicit TeamActions(Member &member) : member_(member) {}

  void apply(Key key, const char *label, const void *action, const Selection &selection,
             const Box &box) override {
    if (member_.engine) own().apply(key, label, action, selection, box);
  }
  std::vector<double> sums(Key key) override {
    return member_.team.hear([&] { return own().sums(key); });
  }
  void *memory(const void *owner, const char *name, std::size_t bytes) override {
    return member_.engine ? own().memory(owner, name, bytes) : nullptr;
  }
  void upload(void *device, const void *host, std::size_t bytes) override {
    if (member_.engine) own().upload(device, host, bytes);
  }
  void download(const void *device, void *host, std::size_t bytes) override {
    if (member_.engine) own().download(device, host, bytes);
  }

 private:
  Actions &own() { return member_.engine->actions(); }

  Member &member_;
};

class TeamDynamics : public Dynamics {
 public:
  TeamDynamics(Team &team, Routes &routes, std::unique_ptr<Dynamics> engine)
      : member_{team, routes, std::move(engine)} {}
  TeamDynamics(const TeamDynamics &) = delete;
  TeamDynamics &operator=(const TeamDynamics &) = delete;
  ~TeamDynamics() override { member_.engine.reset(); }  // while the pages that it has locked exist

  Transfer &transfer() override { return transfer_; }
  Integrator &integrator() override { return integrator_; }
  Forces &forces() override { return forces_; }
  Actions &actions() override { return actions_; }

 private:
  Member member_;
  TeamTransfer transfer_{member_};
  TeamIntegrator integrator_{member_};
  TeamForces forces_{member_};
  TeamActions actions_{member_};
};

}  // namespace

std::unique_ptr<Dynamics> make_team_dynamics(Routes &routes, Backend &module) {
  Team &team = routes.team();
  auto engine = team.drives() ? module.make_dynamics(team.peers()) : nullptr;
  if (team.ranks() == 1) return engine;
  return std::make_unique<TeamDynamics>(team, routes, std::move(engine));
}

Columns columns_of_any_rank(Team &team, const Atoms &atoms) {
  Columns present = 0;
  for_each_column(
      all_columns, [&](Columns bit, const auto *array) { present |= array != nullptr ? bit : 0; },
      atoms);
  return team.unite(present);
}

}  // namespace gale
