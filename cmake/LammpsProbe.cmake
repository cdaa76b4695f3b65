# What a built lmp says about itself.

# Sets, each with the prefix GALE_LAMMPS_: RELEASE, PACKAGES, STANDARD, MPI (the family), SINGLE_FFT,
# and LIBRARY and MPI_LIBRARY, which are empty unless lmp loads them as shared libraries.
function(gale_probe_lmp lmp)
  execute_process(COMMAND "${lmp}" -help OUTPUT_VARIABLE help ERROR_VARIABLE errors
                  RESULT_VARIABLE status TIMEOUT 120)
  string(REPLACE "\r" "" help "${help}")
  if(NOT help MATCHES "Massively Parallel Simulator - ([^\n]*[^\n ])")
    message(FATAL_ERROR "'${lmp} -help' did not print LAMMPS's help (${status}). Load the modules "
                        "that it needs, and try again.\n${errors}")
  endif()
  set(GALE_LAMMPS_RELEASE "${CMAKE_MATCH_1}" PARENT_SCOPE)

  if(help MATCHES "-DLAMMPS_(BIGBIG|SMALLSMALL)")
    message(FATAL_ERROR "${lmp} has the integer sizes ${CMAKE_MATCH_1}. GALE needs LAMMPS's default, "
                        "-DLAMMPS_SIZES=smallbig.")
  endif()

  string(REGEX MATCH "Installed packages:([-A-Z0-9 \n]*)\n\n" _ "${help}")
  string(REGEX MATCHALL "[-A-Z0-9]+" packages "${CMAKE_MATCH_1}")
  set(GALE_LAMMPS_PACKAGES "${packages}" PARENT_SCOPE)

  set(standard 17)
  if(help MATCHES "C\\+\\+ standard: [^\n]*C\\+\\+2")
    set(standard 20)
  endif()
  set(GALE_LAMMPS_STANDARD ${standard} PARENT_SCOPE)

  string(REGEX MATCH "FFT precision += single" single "${help}")
  set(GALE_LAMMPS_SINGLE_FFT "${single}" PARENT_SCOPE)

  # Intel MPI, MVAPICH and Cray MPI share MPICH's binary interface.
  set(family MPICH)
  if(help MATCHES "\nMPI v[^\n]*(MPI STUBS|Open MPI)")
    set(family "${CMAKE_MATCH_1}")
  endif()
  set(GALE_LAMMPS_MPI "${family}" PARENT_SCOPE)

  file(REAL_PATH "${lmp}" program)
  execute_process(COMMAND ldd "${program}" OUTPUT_VARIABLE loaded ERROR_QUIET)
  string(REGEX MATCH "\tliblammps[^ ]* => (/[^\n]*) \\(0x" _ "${loaded}")
  set(GALE_LAMMPS_LIBRARY "${CMAKE_MATCH_1}" PARENT_SCOPE)
  string(REGEX MATCH "\tlibmpi(ch)?\\.so[^ ]* => (/[^\n]*) \\(0x" _ "${loaded}")
  set(GALE_LAMMPS_MPI_LIBRARY "${CMAKE_MATCH_2}" PARENT_SCOPE)
endfunction()

# Sets `result` to the tree that lmp was built from, if it still lies where CMake or make left it.
function(gale_tree_around result lmp)
  file(REAL_PATH "${lmp}" program)
  cmake_path(GET program PARENT_PATH folder)
  cmake_path(GET folder PARENT_PATH tree)
  if(EXISTS "${folder}/CMakeCache.txt")
    load_cache("${folder}" READ_WITH_PREFIX its_ CMAKE_HOME_DIRECTORY)
    cmake_path(GET its_CMAKE_HOME_DIRECTORY PARENT_PATH tree)
  endif()
  if(EXISTS "${tree}/src/lammpsplugin.h")
    set(${result} "${tree}" PARENT_SCOPE)
  endif()
endfunction()
