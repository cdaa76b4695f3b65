#include "compute/group_functions.h"

#include "atom.h"
#include "error.h"
#include "force.h"
#include "formulas/actions/motion.h"
#include "formulas/actions/observables.h"
#include "group.h"
#include "input.h"
#include "stock/variables.h"
#include "variable.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class GroupMeter {
 public:
  GroupMeter(LAMMPS *lmp, ResidentSystem &system, Key key, const MeasuredTerm &term)
      : lmp_(lmp),
        system_(system),
        key_(key),
        term_(term),
        members_(term.group_bit, system.shape_of(region_in_formula(lmp, term.region))) {}

  double value() {
    const int k = term_.component;
    switch (term_.kind) {
      case MeasuredTerm::count: return sum({AtomValue::one});
      case MeasuredTerm::mass: return sum({AtomValue::mass});
      case MeasuredTerm::charge: return sum({AtomValue::charge});
      case MeasuredTerm::fcm: return sum(along(AtomValue::force, k));
      case MeasuredTerm::ke: return sum({AtomValue::twice_kinetic}) * lmp_->force->mvv2e / 2;
      case MeasuredTerm::xcm: return mean(BulkMotion::moment)[k];
      case MeasuredTerm::vcm: return mean(BulkMotion::momentum)[k];
      case MeasuredTerm::bound: return bound(k / 2, k % 2 == 0 ? -1 : 1);
      case MeasuredTerm::gyration: return gyration();
      case MeasuredTerm::angmom: return rotation()[k];
      case MeasuredTerm::inertia: return rotation()[3 + k];
      case MeasuredTerm::omega: return omega(k);
      case MeasuredTerm::torque: return measure(TorqueAbout{{}, mean(BulkMotion::moment)})[k];
      case MeasuredTerm::fmax: {
        const auto most = measure(LargestValues{{}, forces(), Taken::magnitude, 1});
        return std::max({0.0, most[0], most[1], most[2]});
      }
      case MeasuredTerm::fnorm: {
        const auto squares = measure(SumOfValues{{}, forces(), Taken::square, -1});
        return std::sqrt(squares[0] + squares[1] + squares[2]);
      }
      default: return of_one_atom();
    }
  }

 private:
  template <class A>
  std::vector<double> measure(const A &action) {
    return system_.measure(key_, members_, action);
  }
  static AtomValue along(AtomValue::Kind kind, int axis) {
    return {kind, static_cast<std::uint8_t>(axis)};
  }
  static AtomValues forces() {
    return {{along(AtomValue::force, 0), along(AtomValue::force, 1), along(AtomValue::force, 2)},
            3};
  }

  double sum(const AtomValue &value) {
    return measure(SumOfValues{{}, {{value}, 1}, Taken::itself, -1})[0];
  }

  // Weighed by the masses, whose total it leaves in mass_.
  Vec3d mean(BulkMotion::Sum of) {
    const std::vector<double> sums = measure(BulkMotion{});
    mass_ = sums[BulkMotion::mass];
    const double divisor = mass_ > 0 ? mass_ : 1;
    return {sums[of] / divisor, sums[of + 1] / divisor, sums[of + 2] / divisor};
  }

  double bound(int axis, double sign) {
    constexpr double of_no_atoms = -1e20;  // stock's
    const AtomValues position{{along(AtomValue::position, axis)}, 1};
    return sign *
           std::max(of_no_atoms, measure(LargestValues{{}, position, Taken::itself, sign})[0]);
  }

  double gyration() {
    const std::vector<double> moments = measure(Gyration{{}, mean(BulkMotion::moment)});
    return mass_ > 0 ? std::sqrt((moments[0] + moments[1] + moments[2]) / mass_) : 0;
  }

  std::vector<double> rotation() { return measure(BulkRotation{{}, mean(BulkMotion::moment), {}}); }

  double omega(int axis) {
    std::vector<double> s = rotation();
    double inertia[3][3] = {{s[3], s[6], s[7]}, {s[6], s[4], s[8]}, {s[7], s[8], s[5]}};
    double turning[3];
    lmp_->group->omega(s.data(), inertia, turning);
    return turning[axis];
  }

  double of_one_atom() {
    std::string brackets = "[" + term_.atom + "]";
    char *at = brackets.data();
    const tagint id = lmp_->input->variable->int_between_brackets(at, 1);
    if (id > lmp_->atom->map_tag_max) lmp_->error->all(FLERR, "Variable atom ID is too large");
    constexpr AtomValue::Kind kinds[] = {AtomValue::position, AtomValue::velocity,
                                         AtomValue::force};
    return measure(ValueOfAtom{{}, along(kinds[term_.component / 3], term_.component % 3), id})[0];
  }

  LAMMPS *lmp_;
  ResidentSystem &system_;
  Key key_;
  const MeasuredTerm &term_;
  Selection members_;
  double mass_ = 0;
};

}  // namespace

double measure_term(LAMMPS *lmp, ResidentSystem &system, Key key, const MeasuredTerm &term) {
  return GroupMeter(lmp, system, key, term).value();
}

}  // namespace gale
