// fix move/gale

#include <array>

#include "fix/formula_twin.h"
#include "fix_move.h"
#include "formulas/actions/motion.h"
#include "update.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

class FixMoveGale : public FormulaTwin<FixMove> {
 public:
  using FormulaTwin::FormulaTwin;

  std::string host_only() const override {
    if (line_flag + tri_flag + body_flag + quat_atom_flag != 0) {
      return std::string("with atom_style ") + atom->atom_style;
    }
    // Only later releases have this keyword.
    if (std::count(definition().begin() + 3, definition().end(), "update") > 0) {
      return "with update dipole";
    }
    return FixTwin::host_only();
  }

  void initial_integrate(int vflag) override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixMove::initial_integrate(vflag);
    const double time = static_cast<double>(update->ntimestep - time_origin) * dt;
    if (turns()) return act(*system, groupbit, rotation_at(*system, time));
    const Paths paths = mstyle == by_variables ? evaluate_paths(*system) : paths_at(time);
    act(*system, groupbit,
        FollowPath{{},
                   paths[0],
                   paths[1],
                   paths[2],
                   dtf,
                   dtv,
                   on_device(*system, places_, xoriginal),
                   Periods(box_of(lmp))});
  }

  void final_integrate() override {
    ResidentSystem *system = device();
    if (system == nullptr) return FixMove::final_integrate();
    if (turns()) return;
    const Paths paths = prescribed();
    const Vec3<bool> free{paths[0].is_free(), paths[1].is_free(), paths[2].is_free()};
    if (free != Vec3<bool>{}) act(*system, groupbit, KickAlongAxes{{}, free, dtf});
  }

 private:
  // The values of mstyle, which LAMMPS names in no header.
  enum Style : std::uint8_t { linear, wiggle, rotate, by_variables, transrot };
  using Paths = std::array<AxisPath, 3>;

  bool turns() const { return mstyle == rotate || mstyle == transrot; }

  // Without their values.
  Paths prescribed() const {
    const auto path = [&](int has_speed, int has_amplitude, const char *offset, const char *speed) {
      if (mstyle == by_variables) return AxisPath{offset != nullptr, speed != nullptr, {}, {}};
      const bool given = (mstyle == linear ? has_speed : has_amplitude) != 0;
      return AxisPath{given, given, {}, {}};
    };
    return {path(vxflag, axflag, xvarstr, vxvarstr), path(vyflag, ayflag, yvarstr, vyvarstr),
            path(vzflag, azflag, zvarstr, vzvarstr)};
  }

  Paths paths_at(double time) const {
    const bool steady = mstyle == linear;
    const Vec3d size = steady ? Vec3d{vx, vy, vz} : Vec3d{ax, ay, az};
    Paths paths = prescribed();
    for (int axis = 0; axis < 3; ++axis) {
      if (paths[axis].is_free()) continue;
      paths[axis].offset.of_all = size[axis] * (steady ? time : std::sin(omega_rotate * time));
      paths[axis].velocity.of_all =
          size[axis] * (steady ? 1 : omega_rotate * std::cos(omega_rotate * time));
    }
    return paths;
  }

  // In stock's order, since a variable may draw random numbers.
  Paths evaluate_paths(ResidentSystem &system) {
    Paths paths = prescribed();
    modify->clearstep_compute();
    evaluate_formulas(system);
    const auto value = [&](const char *name, int index) {
      if (name == nullptr || input->variable->atomstyle(index) != 0) return per_atom(name);
      return PerAtom{input->variable->compute_equal(index)};
    };
    paths[0].offset = value(xvarstr, xvar);
    paths[1].offset = value(yvarstr, yvar);
    paths[2].offset = value(zvarstr, zvar);
    paths[0].velocity = value(vxvarstr, vxvar);
    paths[1].velocity = value(vyvarstr, vyvar);
    paths[2].velocity = value(vzvarstr, vzvar);
    modify->addstep_compute(update->ntimestep + 1);
    return paths;
  }

  FollowRotation rotation_at(ResidentSystem &system, double time) {
    const Vec3d unit{runit[0], runit[1], runit[2]};
    const double half_angle = omega_rotate * time / 2;
    const Vec3d part = unit * std::sin(half_angle);
    const Vec3d travel = mstyle == transrot ? Vec3d{vx, vy, vz} : Vec3d{};
    return {{},
            {std::cos(half_angle), part.x, part.y, part.z},
            {point[0], point[1], point[2]},
            unit * omega_rotate,
            travel * time,
            travel,
            on_device(system, places_, xoriginal),
            on_device(system, orientations_, qoriginal),
            Periods(box_of(lmp))};
  }

  // The stock class keeps these with the host's atoms, and in restart files. No step changes them.
  template <class Row>
  static const Row *on_device(ResidentSystem &system, AtomArray<Row> &array, double **&stock) {
    if (stock == nullptr) return nullptr;
    return array.holding(system, [&] { return reinterpret_cast<const Row *>(stock[0]); });
  }

  AtomArray<Vec3d> places_{"original positions"};
  AtomArray<Quaternion> orientations_{"original orientations"};
};

const Offer offer_move([](Catalog &catalog) { catalog.add<Fix, FixMoveGale>("fix", "move/gale"); });

}  // namespace
}  // namespace gale
