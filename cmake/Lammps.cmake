# Builds LAMMPS unless the user has brought one, and defines the target gale_lammps_headers.

include(LammpsBuild)
if(NOT LAMMPS_EXECUTABLE)
  gale_build_lammps(GALE_LMP "${GALE_LAMMPS_SOURCE}" "${GALE_LAMMPS_HOME}")
  gale_probe_lmp("${GALE_LMP}")
endif()

list(JOIN GALE_LAMMPS_PACKAGES " " _packages)
message(STATUS "LAMMPS ${GALE_LAMMPS_RELEASE} with ${GALE_LAMMPS_MPI}, C++${GALE_LAMMPS_STANDARD} and the "
               "packages ${_packages}")
message(STATUS "Its source is in ${GALE_LAMMPS_SOURCE}")
if(NOT GALE_LAMMPS_RELEASE IN_LIST GALE_TESTED_RELEASES)
  list(JOIN GALE_TESTED_RELEASES " and " _tested)
  message(WARNING "GALE is tested with LAMMPS ${_tested}, and not with ${GALE_LAMMPS_RELEASE}. "
                  "'gale check' compares it with stock on your own input.")
endif()

add_library(gale_lammps_headers INTERFACE)
target_include_directories(gale_lammps_headers SYSTEM INTERFACE "${GALE_LAMMPS_SOURCE}/src")
target_compile_definitions(gale_lammps_headers INTERFACE LAMMPS_SMALLBIG)
if(GALE_LAMMPS_SINGLE_FFT)
  target_compile_definitions(gale_lammps_headers INTERFACE FFT_SINGLE)
endif()
set(GALE_LAMMPS_INCLUDE_DIRS "${GALE_LAMMPS_SOURCE}/src")
foreach(package ASPHERE KSPACE MANYBODY MOLECULE RIGID EXTRA-PAIR EXTRA-MOLECULE EXTRA-FIX
                EXTRA-COMPUTE COLVARS CLASS2 CORESHELL DRUDE FEP MC MEAM DIPOLE DPD-BASIC BROWNIAN COLLOID)
  if(package IN_LIST GALE_LAMMPS_PACKAGES)
    string(REPLACE "-" "_" macro "GALE_HAS_${package}")
    target_compile_definitions(gale_lammps_headers INTERFACE ${macro})
    list(APPEND GALE_LAMMPS_INCLUDE_DIRS "${GALE_LAMMPS_SOURCE}/src/${package}")
    target_include_directories(gale_lammps_headers SYSTEM INTERFACE
                               "${GALE_LAMMPS_SOURCE}/src/${package}")
  endif()
endforeach()

# Where LAMMPS turns to std::format under C++20, the standard enters the names of its symbols.
set(GALE_STYLES_STANDARD ${CMAKE_CXX_STANDARD})
file(STRINGS "${GALE_LAMMPS_SOURCE}/src/fmt/format.h" _turns REGEX "using std::format;")
if(_turns)
  set(GALE_STYLES_STANDARD ${GALE_LAMMPS_STANDARD})
endif()

# The plugin takes LAMMPS's and MPI's symbols from the process that loads it, and links to neither.
if(GALE_LAMMPS_MPI STREQUAL "MPI STUBS")
  target_include_directories(gale_lammps_headers SYSTEM INTERFACE "${GALE_LAMMPS_SOURCE}/src/STUBS")
else()
  target_include_directories(gale_lammps_headers SYSTEM INTERFACE ${MPI_CXX_INCLUDE_DIRS})
  target_compile_definitions(gale_lammps_headers INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endif()

file(MAKE_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
file(REMOVE "${CMAKE_BINARY_DIR}/bin/lmp" "${CMAKE_BINARY_DIR}/potentials")
if(PLUGIN IN_LIST GALE_LAMMPS_PACKAGES) # otherwise src/launcher makes one
  file(CREATE_LINK "${GALE_LMP}" "${CMAKE_BINARY_DIR}/bin/lmp" SYMBOLIC)
endif()
file(CREATE_LINK "${GALE_LAMMPS_SOURCE}/potentials" "${CMAKE_BINARY_DIR}/potentials" SYMBOLIC)
