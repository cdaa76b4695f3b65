# Finds MPI. Sets GALE_MPI_FAMILY, "Open MPI" or MPICH, and GALE_MPI_HEADER.

# Prefers the compiler wrapper that belongs to `library`, the MPI that a given lmp runs with.
macro(gale_find_mpi family library)
  if(NOT "${library}" STREQUAL "")
    file(REAL_PATH "${library}" _folder)
    cmake_path(GET _folder PARENT_PATH _folder)
    # Debian keeps both families in one place, and tells their wrappers apart by an ending.
    string(REPLACE " " "" _ending "${family}")
    string(TOLOWER "${_ending}" _ending)
    find_program(MPI_CXX_COMPILER NAMES mpicxx.${_ending} mpicxx NAMES_PER_DIR NO_DEFAULT_PATH
                 HINTS "${_folder}/../bin" "${_folder}/../../bin")
  endif()
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
  if(NOT MPI_FOUND)
    message(FATAL_ERROR "GALE found no MPI to compile with. Load its module, or name its compiler "
                        "wrapper with -DMPI_CXX_COMPILER=FILE.")
  endif()
  unset(GALE_MPI_HEADER)
  find_file(GALE_MPI_HEADER mpi.h HINTS ${MPI_CXX_INCLUDE_DIRS} ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES}
            NO_DEFAULT_PATH NO_CACHE REQUIRED)
  file(STRINGS "${GALE_MPI_HEADER}" _is_open_mpi REGEX "^#define OPEN_MPI ")
  set(GALE_MPI_FAMILY MPICH)
  if(_is_open_mpi)
    set(GALE_MPI_FAMILY "Open MPI")
  endif()
  if(NOT "${family}" STREQUAL "" AND NOT GALE_MPI_FAMILY STREQUAL "${family}")
    message(FATAL_ERROR "This LAMMPS runs with ${family}, but ${GALE_MPI_HEADER} belongs to "
                        "${GALE_MPI_FAMILY}. Delete ${CMAKE_BINARY_DIR}, then load the module of LAMMPS's "
                        "MPI or name its compiler wrapper with -DMPI_CXX_COMPILER=FILE.")
  endif()
endmacro()
