# The plugin: a loader that LAMMPS opens, and the styles that the loader opens.

function(gale_add_module name)
  add_library(${name} MODULE ${ARGN})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(${name} PRIVATE gale_lammps_headers ${CMAKE_DL_LIBS})
  # LAMMPS closes a plugin before it deletes the plugin's objects.
  target_link_options(${name} PRIVATE -Wl,-z,nodelete)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${GALE_PLUGIN_DIR}")
endfunction()

gale_add_module(galeplugin plugin/loader.cpp)
set_target_properties(galeplugin PROPERTIES PREFIX "")

gale_add_module(
  gale_styles
  bonded/styles.cpp
  command/check.cpp
  command/comparison.cpp
  command/gale.cpp
  command/info.cpp
  fix/forces.cpp
  fix/host_motion.cpp
  fix/langevin.cpp
  fix/nose_hoover.cpp
  fix/nve.cpp
  fix/temperature.cpp
  pair/central.cpp
  pair/driver.cpp
  pair/eam.cpp
  pair/gay_berne.cpp
  pair/gbsa.cpp
  pair/gbsa_input.cpp
  pair/placement.cpp
  plugin/backends.cpp
  plugin/host_data.cpp
  plugin/registry.cpp
  plugin/settings.cpp
  run/conjugate_gradient.cpp
  run/eligibility.cpp
  run/resident_system.cpp
  run/topology.cpp
  run/verlet_gale.cpp)
target_link_libraries(gale_styles PRIVATE gale_interface)
# These let the compiler vectorize, and change no result.
set_source_files_properties(fix/host_motion.cpp PROPERTIES COMPILE_OPTIONS
                            "-fno-math-errno;-fno-trapping-math")
target_compile_definitions(gale_styles PRIVATE GALE_VERSION="${PROJECT_VERSION}"
                                               $<$<BOOL:${GALE_CUDA}>:GALE_HAS_CUDA>)

install(TARGETS galeplugin gale_styles LIBRARY DESTINATION plugins)
