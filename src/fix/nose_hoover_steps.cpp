#include "fix/nose_hoover_steps.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>

#include "fix/barostat.h"
#include "kspace.h"
#include "stock/reneighbor.h"

using namespace LAMMPS_NS;

namespace gale {
namespace {

template <class Fix, class = void>
constexpr bool has_isochoric = false;
template <class Fix>
constexpr bool has_isochoric<Fix, std::void_t<decltype(Fix::isochoric)>> = true;

template <class Fix>
bool keeps_volume(const Fix &fix) {
  if constexpr (has_isochoric<Fix>) return fix.isochoric != 0;
  return false;
}

// Calls `move(the member's values, the state's, count)`.
template <class State, class Move>
void for_each_part(FixNH &fix, State &state, const Move &move) {
  move(&fix.t_current, &state.temperature, 1);
  const int links = fix.tstat_flag != 0 ? fix.mtchain : 0;
  move(fix.eta, state.of_atoms.position, links);
  move(fix.eta_dot, state.of_atoms.velocity, links);
  move(fix.eta_dotdot, state.of_atoms.acceleration, links);
  if (fix.pstat_flag == 0) return;
  move(fix.etap, state.of_box.position, fix.mpchain);
  move(fix.etap_dot, state.of_box.velocity, fix.mpchain);
  move(fix.etap_dotdot, state.of_box.acceleration, fix.mpchain);
  move(fix.omega, state.strain, 6);
  move(fix.omega_dot, state.strain_rate, 6);
  move(&fix.mtk_term2, &state.dilution, 1);
}

void describe_chain(Regulation::Cool &rule, int length, int loops, double half_step,
                    double first_mass, double mass) {
  rule.length = length;
  rule.loops = loops;
  rule.dt = half_step / loops;
  rule.first_mass = first_mass;
  rule.per_first_mass = 1 / first_mass;
  rule.mass = mass;
  rule.per_mass = 1 / mass;
}

}  // namespace

RegulatorState NoseHooverSteps::state() const {
  RegulatorState state{};
  state.steps =
      static_cast<double>(lmp_->update->ntimestep - lmp_->update->beginstep - (opening_ ? 1 : 0));
  for_each_part(fix_, state,
                [](const double *own, double *part, int count) { std::copy_n(own, count, part); });
  return state;
}

void NoseHooverSteps::adopt(const Regulator &regulator) {
  for_each_part(fix_, regulator.state,
                [](double *own, const double *part, int count) { std::copy_n(part, count, own); });
  thermometer_.show(regulator.found, *fix_.temperature);
  const bool moved = std::exchange(box_has_moved_, false);
  if (fix_.pstat_flag != 0 && !std::all_of(fix_.omega_dot, fix_.omega_dot + 6,
                                           [](double rate) { return std::isfinite(rate); })) {
    fix_.pressure->scalar = NAN;
    std::fill_n(fix_.pressure->vector, 6, NAN);
    fix_.couple();  // stops, in stock's words
  }
  if (moved) adopt_box(regulator.found.box);
}

void NoseHooverSteps::adopt_box(const Box &box) {
  set_box(lmp_, box);
  const Triangular &h = box.edges;
  if (std::abs(h.yz) > 1.5 * h.yy || std::max(std::abs(h.xz), std::abs(h.xy)) > 1.5 * h.xx) {
    const Scoped<double> no_time(fix_.dto, 0);
    without_atoms(lmp_, [&] { fix_.FixNH::remap(); });  // stops likewise
  }
  if (fix_.kspace_flag != 0) lmp_->force->kspace->setup();
}

bool NoseHooverSteps::is_isotropic() const { return fix_.pstyle == 0; }

bool NoseHooverSteps::serve(ResidentSystem &system) {
  if (!judged_.is_new(system)) return serves_;
  only_push_ = plain_ && Thermometer::serves_plainly(system, *fix_.temperature);
  // Under SLLOD each loop of a chain shears the velocities too.
  serves_ =
      (plain_ || fix_.nc_tchain == 1) && Thermometer::serves(system, *fix_.temperature) &&
      std::max(fix_.mtchain, fix_.mpchain) <= Chain::longest &&
      std::min(fix_.nc_tchain, fix_.nc_pchain) > 0 &&
      (fix_.pstat_flag == 0 || (only_push_ && !keeps_volume(fix_) &&
                                has_whole_pressure(lmp_, fix_, *fix_.pressure, fix_.temperature)));
  if (!serves_) system.regulators().forget(*this);
  if (serves_ && fix_.pstat_flag != 0) system.regulators().ask_for_virial();
  return serves_;
}

bool NoseHooverSteps::open(ResidentSystem &system) {
  const bool barostat = fix_.pstat_flag != 0;
  // The virial of a set-up is on the host, and stock refuses a step that tallies none.
  const Update &run = *lmp_->update;
  const bool lacks_virial = !system.regulators().knows(*this) || run.vflag_global != run.ntimestep;
  if (!serve(system) || (barostat && lacks_virial)) return false;
  const Scoped<bool> opening(opening_, true);
  cool_box(system);
  if (fix_.tstat_flag != 0) fix_.compute_temp_target();
  cool_atoms(system, Regulation::opening);
  if (!barostat) {
    fix_.nve_v();
    fix_.nve_x();
    return true;
  }
  thermometer_.measure(system, *this, *fix_.temperature, {is_isotropic(), !is_isotropic()},
                       /*ends_step=*/false, /*with_virial=*/true);
  fix_.compute_press_target();
  push_box(system);
  move_box(system);
  const int dilated = fix_.allremap != 0 ? all_atoms : fix_.dilate_group_bit;
  system.push(as_found(Operation::scale_as_found, fix_.groupbit, false, Regulation::stretch));
  fix_.nve_v();
  system.push(as_found(Operation::remap_as_found, dilated, false, 0));
  fix_.nve_x();
  system.push(as_found(Operation::remap_as_found, dilated, false, 1));
  return true;
}

bool NoseHooverSteps::close(ResidentSystem &system) {
  if (!serve(system)) return false;
  const bool barostat = fix_.pstat_flag != 0;
  fix_.nve_v();
  if (barostat) fix_.nh_v_press();
  fix_.tdof = fix_.temperature->dof;
  thermometer_.measure(system, *this, *fix_.temperature, {true, barostat && !is_isotropic()},
                       /*ends_step=*/true, barostat);
  if (barostat) push_box(system);
  cool_atoms(system, Regulation::closing);
  cool_box(system);
  return true;
}

void NoseHooverSteps::cool_atoms(ResidentSystem &system, Regulation::Outcome outcome) {
  if (fix_.tstat_flag == 0) return;
  // The masses follow the target, so that the frequency stays.
  const double mass = fix_.boltz / (fix_.t_freq * fix_.t_freq);
  std::fill_n(fix_.eta_mass, fix_.mtchain, mass * fix_.t_target);
  fix_.eta_mass[0] *= fix_.tdof;
  Regulation made = regulation(*this, Regulation::cool_atoms, outcome);
  Regulation::Cool &rule = made.cooling;
  describe_chain(rule, fix_.mtchain, fix_.nc_tchain, fix_.dthalf, fix_.tdof * mass, mass);
  const Update &run = *lmp_->update;
  rule.first_target = fix_.t_start;
  rule.ramp = (fix_.t_stop - fix_.t_start) / static_cast<double>(run.endstep - run.beginstep);
  rule.drag = fix_.tdrag_factor;
  rule.thermal_energy = fix_.boltz;
  rule.wanted_energy = fix_.tdof * fix_.boltz;
  system.regulate(made);
  const Scoped<int> found(outcome_, outcome);
  fix_.nh_v_temp();
}

void NoseHooverSteps::cool_box(ResidentSystem &system) {
  if (fix_.pstat_flag == 0 || fix_.mpchain == 0) return;
  Regulation made = regulation(*this, Regulation::cool_box);
  Regulation::Cool &rule = made.cooling;
  describe_chain(rule, fix_.mpchain, fix_.nc_pchain, fix_.dthalf, fix_.etap_mass[0],
                 fix_.etap_mass[fix_.mpchain - 1]);
  rule.thermal_energy = fix_.boltz * fix_.t_target;
  rule.drag = fix_.pdrag_factor;
  for (int k = 0; k < 6; ++k) rule.box_mass[k] = fix_.p_flag[k] != 0 ? fix_.omega_mass[k] : 0;
  const auto driven = static_cast<double>(6 - std::count(fix_.p_flag, fix_.p_flag + 6, 0));
  rule.wanted_energy = (is_isotropic() ? 1 : driven) * rule.thermal_energy;
  system.regulate(made);
}

void NoseHooverSteps::push_box(ResidentSystem &system) {
  if (fix_.deviatoric_flag != 0) fix_.compute_deviatoric();

  Regulation made = regulation(*this, Regulation::push_box);
  Regulation::Push &rule = made.push;
  rule.dt = fix_.dthalf;
  rule.drag = fix_.pdrag_factor;
  for (int k = 0; k < 6; ++k) {
    if (fix_.p_flag[k] == 0) continue;
    rule.per_mass[k] = 1 / fix_.omega_mass[k];
    rule.load[k] = (fix_.deviatoric_flag != 0 ? fix_.fdev[k] / fix_.nktv2p : 0) +
                   (k < 3 ? load_of(lmp_, fix_.p_hydro) : 0);
  }
  const bool corrects = fix_.mtk_flag != 0 && fix_.pdim > 0;
  rule.per_freedom = corrects ? 1 / (fix_.pdim * static_cast<double>(lmp_->atom->natoms)) : 0;
  rule.energy_per_degree = fix_.tdof * fix_.boltz;
  couple_axes(lmp_, rule, fix_.pcouple, is_isotropic());
  system.regulate(made);
  fix_.pressure->addstep(lmp_->update->ntimestep + 1);
}

void NoseHooverSteps::move_box(ResidentSystem &system) {
  Regulation made = move_of(lmp_, system, *this);
  Regulation::Move &rule = made.move;

  rule.fixed_point = vector_at(fix_.fixedpoint);
  rule.dt = fix_.dto;

  for (int k = 0; k < 6; ++k) rule.drives[k] = fix_.p_flag[k] != 0;
  const std::array scales{fix_.scaleyz, fix_.scalexz, fix_.scalexy};
  for (int k = 0; k < 3; ++k) rule.carries[k] = scales[k] != 0;
  system.regulate(made);
  box_has_moved_ = true;
}

}  // namespace gale
