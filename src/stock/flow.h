// How the releases of LAMMPS treat a flowing system. Each difference is asked of the headers by
// itself, since a release may have any of them. What concerns fix nvt/sllod is for sources
// that may read private members.
#pragma once

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include "compute.h"
#include "domain.h"

namespace gale {

template <class Sllod, class = void>
inline constexpr bool has_peculiar_frame = false;
template <class Sllod>
inline constexpr bool has_peculiar_frame<Sllod, std::void_t<decltype(Sllod::peculiar_flag)>> = true;

template <class Sllod, class = void>
inline constexpr bool has_two_integrators = false;
template <class Sllod>
inline constexpr bool has_two_integrators<Sllod, std::void_t<decltype(Sllod::REVERSIBLE)>> = true;

// How fix nvt/sllod takes the flow into account: as it scales the velocities, or as it moves atoms
// whose velocities hold the flow or lack it.
enum class SllodScheme : std::uint8_t { with_thermostat, lab_drift, peculiar_drift, unknown };

template <class Sllod>
SllodScheme scheme_of(const Sllod &fix) {
  if constexpr (has_two_integrators<Sllod>) {
    if (fix.integrator != Sllod::REVERSIBLE) return SllodScheme::with_thermostat;
    return fix.peculiar_flag != 0 ? SllodScheme::peculiar_drift : SllodScheme::lab_drift;
  }
  return has_peculiar_frame<Sllod> ? SllodScheme::unknown : SllodScheme::with_thermostat;
}

template <class Deform, class = void>
inline constexpr bool has_inner_temperature = false;
template <class Deform>
inline constexpr bool has_inner_temperature<Deform, std::void_t<decltype(Deform::temperature)>> =
    true;

// The compute that a temp/deform shows the velocities without the flow; null where it sums them
// itself. It is known from init() on.
template <class Deform>
LAMMPS_NS::Compute *inner_temperature(const Deform &compute) {
  if constexpr (has_inner_temperature<Deform>) return compute.temperature;
  return nullptr;
}

// For a temp/deform that Modify has not made, and has so not asked to make that compute.
template <class Deform>
void give_inner_temperature(Deform &compute) {
  if constexpr (has_inner_temperature<Deform>) {
    if (compute.id_temp == nullptr) compute.post_constructor();
  }
}

// Whether an angular momentum counts the velocity that `remap v` gives an atom's unwrapped image.
template <class Box = LAMMPS_NS::Domain, class = void>
inline constexpr bool unwraps_velocities = false;
template <class Box>
inline constexpr bool unwraps_velocities<Box, std::void_t<decltype(std::declval<Box>().unmap(
                                                  nullptr, nullptr, 0, 0, nullptr, nullptr))>> =
    true;

// For a style whose kernels leave that velocity out, as DeviceStyle::host_only() puts it.
inline std::string obstacle_in_flow(const LAMMPS_NS::Domain &domain) {
  return domain.deform_vremap != 0 ? "with fix deform remap v" : "";
}

}  // namespace gale
