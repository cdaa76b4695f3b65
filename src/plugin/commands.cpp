#include "plugin/commands.h"

#include <algorithm>
#include <list>

#include "balance.h"
#include "base/catalog.h"
#include "base/instance.h"
#include "base/scoped.h"
#include "comm.h"
#include "compute/dump_formulas.h"
#include "domain.h"
#include "force.h"
#include "input.h"
#include "integrate.h"
#include "min.h"
#include "minimize.h"
#include "output/text_dumps.h"
#include "pair/driver.h"
#include "pair/no_pair.h"
#include "read_data.h"
#include "resident/pair_parts.h"
#include "run.h"
#include "stock/hybrid_view.h"
#include "stock/names.h"
#include "stock/pair_lists.h"
#include "stock/reneighbor.h"
#include "update.h"
#include "velocity.h"
#include "write_data.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

// A GALE pair style speaks for itself.
void say_if_nothing_is_accelerated(LAMMPS *lmp, bool minimizes, bigint steps) {
  const Force &force = *lmp->force;
  const std::vector<Pair *> styles = HybridView::styles_of(force.pair);
  if (!gale_is_asked_for(lmp) || lmp->domain->box_exist == 0 || lmp->comm->me != 0 ||
      std::any_of(styles.begin(), styles.end(), PairDriver::of)) {
    return;
  }
  const std::string style = force.pair_style;
  std::string reason = fmt::format("GALE has no pair style {}", style);
  if (gives_no_forces(force.pair))
    reason = "a run without pair forces needs the suffix gale, and verlet or a resident min_style";
  if (styles.size() > 1 || (styles.size() == 1 && styles[0] != force.pair))
    reason = "none of its sub-styles is GALE's";
  if (force.pair_map->count(style + "/gale") > 0) {
    reason = fmt::format("the suffix gale was not in force at pair_style; use {}/gale", style);
    const std::vector<std::string> &named = settings_of(lmp).tabulate;
    if (std::count(named.begin(), named.end(), style) > 0) {
      reason = "'gale tabulate' and the suffix gale have to come before pair_style";
    }
  }
  const std::string line =
      fmt::format("GALE: {} on stock, double, not accelerated: {}\n", style, reason);
  utils::logmesg(lmp, instance_of(lmp).repeated.of_run(line, minimizes, steps));
}

// A GALE pair style hears of each run from LAMMPS. Without pair forces, this does its part. `loop`
// is the member of Update that holds the run style or the minimizer.
template <class Loop, class Steps>
void take_steps(LAMMPS *lmp, Loop *const &loop, bigint count, const Steps &steps) {
  const bool without_pair = gives_no_forces(lmp->force->pair) && suffix_is_in_force(lmp);
  if (without_pair) Catalog::all().before_pair(lmp);
  NoPair &no_pair = NoPair::of(lmp);
  const Scoped<bool> asked(no_pair.asked,
                           without_pair && dynamic_cast<DeviceLoop *>(loop) != nullptr);
  if (!no_pair.asked) {
    no_pair.leave_to_stock(NoPair::not_set_up);
    say_if_nothing_is_accelerated(lmp, std::is_same_v<Loop, Min>, count);
  }
  show_stock_names(lmp, /*for_a_run=*/true);
  steps();
  if (no_pair.wanted()) Catalog::all().end_run(lmp);
}

struct RunGale : Run {
  using Run::Run;
  void command(int narg, char **arg) override {
    const Words words(arg, std::find(arg, arg + narg, std::string("every")));
    const auto post = std::find(words.begin(), words.end(), "post");
    const bool quiet = words.end() - post > 1 && utils::logical(FLERR, post[1], false, lmp) == 0;
    const Scoped<bool> summary(instance_of(lmp).wants_summary, !quiet);
    const Scoped<bool> running(instance_of(lmp).in_run_command, true);
    bigint count = narg > 0 ? std::strtoll(arg[0], nullptr, 10) : 0;  // LAMMPS checks it
    if (std::find(words.begin(), words.end(), "upto") != words.end()) count -= update->ntimestep;
    take_steps(lmp, update->integrate, count, [&] { Run::command(narg, arg); });
  }
};

struct MinimizeGale : Minimize {
  using Minimize::Minimize;
  void command(int narg, char **arg) override {
    take_steps(lmp, update->minimize, 0, [&] { Minimize::command(narg, arg); });
  }
};

// Data files name the stock styles, so that they read the same with GALE and without.
class StockNames {
 public:
  explicit StockNames(Force &f) {
    for (char **style :
         {&f.pair_style, &f.bond_style, &f.angle_style, &f.dihedral_style, &f.improper_style}) {
      names_.push_back(stock_name(*style));
      if (names_.back() != *style) renamed_.emplace_back(*style, names_.back().data());
    }
  }
  bool differ() const { return !renamed_.empty(); }

 private:
  std::list<std::string> names_;
  std::list<Scoped<char *>> renamed_;
};

struct ReadDataGale : ReadData {
  using ReadData::ReadData;
  void command(int narg, char **arg) override {
    const StockNames names(*force);
    ReadData::command(narg, arg);
  }
};

// Computes and fixes find the styles by their full names in init(), so that has to come first.
struct WriteDataGale : WriteData {
  using WriteData::WriteData;
  void command(int narg, char **arg) override {
    if (narg == 0 || domain->box_exist == 0 || !StockNames(*force).differ())
      return WriteData::command(narg, arg);
    std::string noinit = "noinit";
    std::vector<char *> words(arg, arg + narg);
    if (std::count(words.begin() + 1, words.end(), noinit) == 0) {
      lmp->init();
      exchange_atoms(lmp);
      words.insert(words.begin() + 1, noinit.data());
    }
    const StockNames names(*force);
    WriteData::command(static_cast<int>(words.size()), words.data());
  }
};

struct BalanceGale : Balance {
  using Balance::Balance;
  void command(int narg, char **arg) override {
    const bool counts_pairs = std::count(arg, arg + narg, std::string("neigh")) > 0;
    if (counts_pairs && domain->box_exist != 0) {
      if (parked_lists_lack_bins(lmp)) {
        lmp->init();
        reneighbor_host(lmp);
      }
      build_parked_lists(lmp);
    }
    Balance::command(narg, arg);
  }
};

// It makes the ghosts for a temperature named temp/cs.
struct VelocityGale : Velocity {
  using Velocity::Velocity;
  void command(int narg, char **arg) override {
    show_stock_names(lmp, /*for_a_run=*/false);
    Velocity::command(narg, arg);
  }
};

template <class Wrapped>
Command *make(LAMMPS *lmp) {
  return new Wrapped(lmp);
}

}  // namespace

bool gale_is_asked_for(LAMMPS *lmp) {
  bool &seen = instance_of(lmp).suffix_seen;
  return seen = seen || suffix_is_set(lmp);
}

void wrap_commands(LAMMPS *lmp) {
  auto &commands = *lmp->input->command_map;
  commands["run"] = make<RunGale>;
  commands["minimize"] = make<MinimizeGale>;
  commands["write_data"] = make<WriteDataGale>;
  commands["read_data"] = make<ReadDataGale>;
  commands["balance"] = make<BalanceGale>;
  commands["velocity"] = make<VelocityGale>;
  take_over_text_dumps(lmp);
  take_over_dumps_with_variables(lmp);
}

}  // namespace gale
