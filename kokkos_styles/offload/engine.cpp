// The evaluation of pair forces on atoms that the caller owns.

#include "offload/engine.h"

#include <cstring>
#include <stdexcept>

#include "potentials/pair_term.h"

namespace gale {
namespace {

// Sends a host array up through pinned memory, which remembers what the device holds.
template <class T>
class Courier {
 public:
  explicit Courier(const char *label) : staged_(label) {}

  void send(const T *source, int count, Buffer<T> &destination) {
    if (source == nullptr || count == 0) return;
    staged_.resize(count);
    destination.resize(count);
    // In pieces, so that one travels while the next is staged.
    constexpr int piece = (1 << 19) / sizeof(T);
    for (int from = 0; from < count; from += piece) {
      const std::size_t bytes = std::min(piece, count - from) * sizeof(T);
      std::memcpy(staged_.data() + from, source + from, bytes);
      runtime::copy(destination.data() + from, staged_.data() + from, bytes);
    }
  }

  void send_if_changed(const T *source, int count, Buffer<T> &destination) {
    if (source == nullptr || count == 0) return;
    if (staged_.size() != static_cast<std::size_t>(count) ||
        std::memcmp(staged_.data(), source, count * sizeof(T)) != 0) {
      send(source, count, destination);
    }
  }

 private:
  Pinned<T> staged_;
};

template <class T>
void fetch(const Buffer<T> &source, Pinned<T> &destination) {
  destination.resize(source.size());
  source.download(destination.data());
}

class OffloadEngine : public Engine {
 public:
  void set_potential(int types, const PotentialSpec &spec) override {
    term_.set_potential(types, spec);
  }

  void build_list(const Atoms &atoms, const Specials &specials, const Box &box,
                  const ListRules &rules, GhostSource ghosts) override {
    box_ = box;
    Atoms labels = atoms;  // the rest goes by the faster way
    labels.x = nullptr;
    labels.type = nullptr;
    labels.charge = nullptr;
    labels.orientation = nullptr;
    labels.v = nullptr;
    labels.dipole = nullptr;
    work_.atoms.upload(labels);
    positions_.send(atoms.x, atoms.total, work_.atoms.x);
    types_.send(atoms.type, atoms.total, work_.atoms.type);
    charges_.send(atoms.charge, atoms.total, work_.atoms.charge);
    work_.ghost_owners.upload(ghosts.owners);
    work_.exchange = std::move(ghosts.exchange);
    work_.collect = std::move(ghosts.collect);
    if (rules.all_pairs) {
      work_.sites.keep_order(work_.atoms, find_bounds(work_.atoms, atoms.total, bounds_));
      work_.all_pairs.build(atoms, specials);
    } else {
      work_.list.set_specials(specials);
      work_.sort_sites({}, box, rules, find_bounds(work_.atoms, atoms.owned, bounds_));
      work_.list.build(work_.atoms, work_.sites, box, rules);
    }
    runtime::wait();  // frees the couriers
  }

  void set_box(const Box &box) override { box_ = box; }

  void start(const Atoms &atoms, const Request &request, bool as_listed) override {
    if (atoms.owned != work_.atoms.owned || atoms.total != work_.atoms.total) {
      throw std::runtime_error("the atoms have changed since the neighbor list was built");
    }
    if (!as_listed) {
      positions_.send_if_changed(atoms.x, atoms.total, work_.atoms.x);
      types_.send_if_changed(atoms.type, atoms.total, work_.atoms.type);
      charges_.send_if_changed(atoms.charge, atoms.total, work_.atoms.charge);
    }
    orientations_.send(atoms.orientation, atoms.total, work_.atoms.orientation);
    velocities_.send(atoms.v, atoms.total, work_.atoms.v);
    dipoles_.send(atoms.dipole, atoms.total, work_.atoms.dipole);
    work_.sites.use(request.arithmetic);
    work_.sites.refresh(work_.atoms, box_);
    work_.begin(request);
    term_.add_forces(work_, box_, work_.list.store());
    fetch(work_.atoms.f, force_);
    fetch(work_.atoms.torque, torque_);
    fetch(work_.atoms.energy, energy_);
    fetch(work_.atoms.virial, virial_);
  }

  Results finish() override {
    Results results{term_.totals(work_), work_.take_alarms(), force_.data(),
                    torque_.data(),      energy_.data(),      virial_.data()};
    const double error = runtime::sabotage().force_error;
    if (error != 0 && force_.size() > 0) force_.data()->x += error;
    return results;
  }

  std::vector<double> quantity(PairQuantity which) override { return term_.quantity(work_, which); }

  std::vector<std::vector<ListEntry>> list() override {
    return work_.list.rows(work_.atoms, work_.sites);
  }

 private:
  Workspace work_;
  PairTerm term_;
  Box box_{};
  Reduction<6, true> bounds_;
  Courier<Vec3d> positions_{"positions"}, velocities_{"velocities"};
  Courier<Dipole> dipoles_{"dipoles"};
  Courier<Quaternion> orientations_{"orientations"};
  Courier<int> types_{"types"};
  Courier<double> charges_{"charges"};
  Pinned<Vec3d> force_{"forces"}, torque_{"torques"};
  Pinned<double> energy_{"per-atom energies"};
  Pinned<Tensor6> virial_{"per-atom virials"};
};

}  // namespace

std::unique_ptr<Engine> make_engine() { return std::make_unique<OffloadEngine>(); }

}  // namespace gale
