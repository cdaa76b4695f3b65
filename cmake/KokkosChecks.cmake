# What a Kokkos of the user's choice asks of the tools. Each refusal comes before anything is built.

include(Gpus)

function(gale_refuse_kokkos)
  message(FATAL_ERROR ${ARGN} " Or leave the choice of Kokkos to GALE, whose own has no such need.")
endfunction()

# `name` is that of a Kokkos of this `version`, which is to serve the `backend`.
function(gale_check_tools_for_kokkos name version backend)
  if(version VERSION_LESS 4)
    gale_refuse_kokkos("${name} is version ${version}. Name one of version 4 or later.")
  endif()
  if(version VERSION_GREATER_EQUAL 5 AND
     (NOT cxx_std_20 IN_LIST CMAKE_CXX_COMPILE_FEATURES OR
      (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 10.4)))
    gale_refuse_kokkos("${name} is version ${version} and takes C++20, for which ${CMAKE_CXX_COMPILER} "
                       "${CMAKE_CXX_COMPILER_VERSION} is too old. Load a newer compiler.")
  endif()
  if(NOT backend STREQUAL "cuda")
    return()
  endif()
  set(cuda ${CMAKE_CUDA_COMPILER_VERSION})
  if(version VERSION_LESS 4.7.1 AND cuda VERSION_GREATER_EQUAL 13)
    gale_refuse_kokkos("${name} is version ${version}, and CUDA ${cuda} takes at least 4.7.1. Load CUDA 12.")
  endif()
  set(least 11.5)
  if(version VERSION_GREATER_EQUAL 5)
    set(least 12.2)
  endif()
  if(cuda VERSION_LESS least)
    gale_refuse_kokkos("${name} is version ${version} and takes CUDA ${least}, not ${cuda}. Load a newer "
                       "toolkit.")
  endif()
endfunction()

# Sets `result` to the version of a source tree.
function(gale_check_kokkos_tree result source backend)
  set(text "")
  if(EXISTS "${source}/CMakeLists.txt")
    file(READ "${source}/CMakeLists.txt" text)
  endif()
  string(REGEX MATCHALL "Kokkos_VERSION_(MAJOR|MINOR|PATCH) +[0-9]+" version "${text}")
  if(NOT version)
    message(FATAL_ERROR "${source} is not a source tree of Kokkos. Debian's copies of LAMMPS have none. "
                        "Name another with --kokkos DIR, or take GALE's own with --kokkos ''.")
  endif()
  list(TRANSFORM version REPLACE ".* " "")
  list(JOIN version . version)
  if(text MATCHES "cmake_minimum_required\\( *VERSION +([0-9]+\\.[0-9]+(\\.[0-9]+)?)")
    if(CMAKE_VERSION VERSION_LESS CMAKE_MATCH_1)
      gale_refuse_kokkos("${source} takes CMake ${CMAKE_MATCH_1}, not ${CMAKE_VERSION}. Load a newer one.")
    endif()
  endif()
  gale_check_tools_for_kokkos("${source}" ${version} ${backend})
  set(${result} ${version} PARENT_SCOPE)
endfunction()

# Sets `result` to the folder of an installation's headers, and `config` to how it was built.
function(gale_kokkos_headers result config root)
  unset(found)
  find_path(found KokkosCore_config.h HINTS "${root}" PATH_SUFFIXES include include/kokkos
            NO_DEFAULT_PATH NO_CACHE)
  if(NOT found)
    message(FATAL_ERROR "${root} is not an installed Kokkos: it has no include/KokkosCore_config.h.")
  endif()
  file(READ "${found}/KokkosCore_config.h" text)
  set(${result} "${found}" PARENT_SCOPE)
  set(${config} "${text}" PARENT_SCOPE)
endfunction()

function(gale_check_installed_kokkos root backend)
  gale_kokkos_headers(headers config "${root}")
  if(backend STREQUAL "cuda" AND NOT config MATCHES "#define KOKKOS_ENABLE_CUDA\n")
    message(FATAL_ERROR "The Kokkos in ${root} has no CUDA back end, so it cannot be GALE_KOKKOS_CUDA_ROOT.")
  elseif(backend STREQUAL "host" AND config MATCHES "#define KOKKOS_ENABLE_(CUDA|HIP|SYCL)\n")
    message(FATAL_ERROR "The Kokkos in ${root} needs a GPU, so it cannot be GALE_KOKKOS_HOST_ROOT.")
  endif()
  string(REGEX MATCH "#define KOKKOS_VERSION ([0-9]+)" _ "${config}")
  math(EXPR major "${CMAKE_MATCH_1} / 10000")
  math(EXPR minor "${CMAKE_MATCH_1} / 100 % 100")
  math(EXPR patch "${CMAKE_MATCH_1} % 100")
  if(major LESS 4) # as GALE's own, which another build may have left
    return()
  endif()
  gale_check_tools_for_kokkos("The Kokkos in ${root}" ${major}.${minor}.${patch} ${backend})
  if(config MATCHES "#define KOKKOS_ARCH_(${GALE_GPU_GENERATIONS})([0-9]+)\n")
    set(built_for ${CMAKE_MATCH_2})
    gale_oldest_gpu(oldest)
    if(oldest LESS built_for)
      gale_refuse_kokkos("The Kokkos in ${root} is built for sm_${built_for}, and would abort on sm_${oldest}. "
                         "Give -DCMAKE_CUDA_ARCHITECTURES=${built_for}.")
    endif()
  endif()
endfunction()

set(GALE_GPU_GENERATIONS "MAXWELL|PASCAL|VOLTA|TURING|AMPERE|ADA|HOPPER|BLACKWELL")

# Kokkos takes one architecture, and aborts on an older GPU. So this is the newest that the tree has a
# name for and that is no newer than any GPU to compile for.
function(gale_kokkos_architecture result source)
  gale_oldest_gpu(oldest)
  file(READ "${source}/cmake/kokkos_arch.cmake" text)
  string(REGEX MATCHALL "(${GALE_GPU_GENERATIONS})[0-9]+" names "${text}")
  gale_gpus_of_nvcc(known)
  list(REVERSE known)
  foreach(gpu IN LISTS known)
    if(gpu LESS_EQUAL oldest AND "${names};" MATCHES "([A-Z]+${gpu});")
      set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
      return()
    endif()
  endforeach()
  gale_refuse_kokkos("${source} knows no GPU as old as sm_${oldest}. Name an older Kokkos.")
endfunction()
