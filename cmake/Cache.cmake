# The cache of dependencies, shared by every checkout and build folder of one user.

if(DEFINED ENV{GALE_CACHE})
  set(_default "$ENV{GALE_CACHE}")
elseif(DEFINED ENV{XDG_CACHE_HOME})
  set(_default "$ENV{XDG_CACHE_HOME}/gale")
else()
  set(_default "$ENV{HOME}/.cache/gale")
endif()
set(GALE_CACHE "${_default}" CACHE PATH "Where LAMMPS and Kokkos are fetched and built")

set(GALE_JOBS "$ENV{CMAKE_BUILD_PARALLEL_LEVEL}" CACHE STRING "The most compilers to run at once")
if(GALE_JOBS STREQUAL "")
  include(ProcessorCount)
  ProcessorCount(GALE_CORES)
elseif(GALE_JOBS MATCHES "^[1-9][0-9]*$")
  set(GALE_CORES ${GALE_JOBS})
  set_property(GLOBAL PROPERTY JOB_POOLS limited=${GALE_JOBS})
  set(CMAKE_JOB_POOL_COMPILE limited)
  set(CMAKE_JOB_POOL_LINK limited)
else()
  message(FATAL_ERROR "The number of jobs must be a positive integer, not '${GALE_JOBS}'.")
endif()

# Runs a command, showing its output, and stops the configuration if it fails.
function(gale_run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Keeps other configurations out of the cache until the calling function returns.
macro(gale_lock_cache)
  file(LOCK "${GALE_CACHE}" DIRECTORY GUARD FUNCTION)
endmacro()

# Configures and builds a CMake project in `folder`, unless it is built with these very options.
function(gale_build_once title source folder target)
  set(stamp "${folder}/gale-options.txt")
  if(EXISTS "${stamp}")
    file(READ "${stamp}" built_with)
    if(built_with STREQUAL "${source};${ARGN}")
      return()
    endif()
    file(REMOVE "${stamp}" "${folder}/CMakeCache.txt")
  endif()
  message(STATUS "Building ${title} in ${folder}")
  gale_run(${CMAKE_COMMAND} -S "${source}" -B "${folder}" -G "${CMAKE_GENERATOR}"
           --log-level=WARNING -Wno-dev --no-warn-unused-cli -DCMAKE_BUILD_TYPE=Release ${ARGN})
  gale_run(${CMAKE_COMMAND} --build "${folder}" --target ${target} --parallel ${GALE_CORES})
  file(WRITE "${stamp}" "${source};${ARGN}")
endfunction()

# An ending for a folder's name that tells these words from others. No words give none.
function(gale_variant result)
  string(SHA256 hash "${ARGN}")
  string(SUBSTRING "-${hash}" 0 9 ending)
  if(NOT ARGN)
    set(ending "")
  endif()
  set(${result} "${ending}" PARENT_SCOPE)
endfunction()

# The option that hands this build's compiler on to a dependency. The system's own needs none.
set(GALE_COMPILER_OPTION "")
if(NOT CMAKE_CXX_COMPILER STREQUAL "/usr/bin/c++")
  set(GALE_COMPILER_OPTION "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}")
endif()
