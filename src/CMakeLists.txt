# The plugin: a loader that LAMMPS opens, and the styles that the loader opens.

set(CMAKE_CXX_STANDARD ${GALE_STYLES_STANDARD})

function(gale_add_module name)
  add_library(${name} MODULE ${ARGN})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(${name} PRIVATE gale_lammps_headers ${CMAKE_DL_LIBS})
  # LAMMPS closes a plugin before it deletes the plugin's objects.
  target_link_options(${name} PRIVATE -Wl,-z,nodelete)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${GALE_PLUGIN_DIR}")
endfunction()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.cpp */*/*.cpp)
set(with_own_flags fix/host_motion.cpp)
list(FILTER sources EXCLUDE REGEX "^(launcher|loader)/")
list(REMOVE_ITEM sources ${with_own_flags})
gale_bundle(bundles cpp ${sources})
gale_add_module(gale_styles ${bundles} ${with_own_flags})
target_link_libraries(gale_styles PRIVATE gale_interface)
gale_precompile(gale_styles pointers.h)
include(TabulatedStyles)

# A /gale style reads what its stock base class has parsed, and much of that is private. Access
# control changes neither the layout of a class nor the names of its symbols.
set(derived ${bundles})
list(FILTER derived INCLUDE REGEX "/bundles/(compute|fix|run|stock)[./]")
set_source_files_properties(${derived} fix/host_motion.cpp PROPERTIES COMPILE_OPTIONS -fno-access-control)

# These let the compiler vectorize, and change no result. They do change its predefined macros.
set_property(SOURCE fix/host_motion.cpp APPEND PROPERTY COMPILE_OPTIONS
             -fno-math-errno -fno-trapping-math)
set_property(SOURCE fix/host_motion.cpp PROPERTY SKIP_PRECOMPILE_HEADERS ON)
target_compile_definitions(gale_styles PRIVATE GALE_VERSION="${PROJECT_VERSION}")

install(TARGETS gale_styles LIBRARY DESTINATION plugins)

add_subdirectory(loader)
add_subdirectory(launcher)
