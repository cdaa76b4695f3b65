# Loaders that were built for another LAMMPS than this one. python/test_loader.py runs them.

# gale_misfit(NAME PART): the loader, with its source PART compiled again for the caller to alter.
function(gale_misfit name part)
  set(target misfit_${name})
  add_library(${target} MODULE "${PROJECT_SOURCE_DIR}/src/loader/${part}.cpp")
  set(others gale_loader gale_fit gale_layout)
  list(REMOVE_ITEM others gale_${part})
  target_link_libraries(${target} PRIVATE ${others})
  target_link_options(${target} PRIVATE -Wl,-z,nodelete)
  target_compile_options(${target} PRIVATE -O0)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME galeplugin POSITION_INDEPENDENT_CODE ON
                                             LIBRARY_OUTPUT_DIRECTORY misfits/${name}/plugins)
endfunction()

function(gale_misfit_build name)
  gale_misfit(${name} fit)
  target_compile_definitions(misfit_${name} PRIVATE ${ARGN})
endfunction()

gale_misfit_build(version [[GALE_EXPECTED_VERSION="2 Aug 2023"]])
gale_misfit_build(update [[LAMMPS_UPDATE="Update 9"]])
gale_misfit_build(sizes GALE_EXPECTED_BIGINT=4)
gale_misfit_build(mpi [[GALE_EXPECTED_MPI="LAMMPS MPI STUBS"]])
# As C++20 does, this changes the names of the types that LAMMPS's messages are formatted with.
gale_misfit_build(standard fmt=other_fmt)

# Compiles against a copy of one of LAMMPS's headers in which `old` is replaced by `new`.
function(gale_misfit_layout name header old new)
  gale_misfit(${name} layout)
  set(copy "${CMAKE_CURRENT_BINARY_DIR}/misfits/${name}/${header}")
  file(READ "${GALE_LAMMPS_SOURCE}/src/${header}" text)
  string(REPLACE "${old}" "${new}" text "${text}")
  file(WRITE "${copy}.new" "${text}")
  file(COPY_FILE "${copy}.new" "${copy}" ONLY_IF_DIFFERENT)
  target_compile_options(misfit_${name} PRIVATE "--include=${copy}")
endfunction()

gale_misfit_layout(member pair_lj_cut.h "double cut_global;" "double cut_global, cut_inner;")
gale_misfit_layout(virtual kspace.h "virtual void setup() = 0;" "virtual void setup() = 0, prepare();")
gale_misfit_layout(order domain.h "double xy, xz, yz;" "double yz, xz, xy;")
