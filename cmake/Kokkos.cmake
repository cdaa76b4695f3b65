# Provides one static Kokkos for each back end, as the targets gale_kokkos_host and gale_kokkos_cuda.
#
# The first of these serves: an installed Kokkos, the LAMMPS tree's lib/kokkos, the pinned 3.4.01.

set(GALE_KOKKOS_HOST_ROOT "" CACHE PATH "An installed Kokkos without a GPU back end")
set(GALE_KOKKOS_CUDA_ROOT "" CACHE PATH "An installed Kokkos with the CUDA back end")
include(Kokkos34)

# The options that make Kokkos 4 or later build for the first of CMAKE_CUDA_ARCHITECTURES.
function(gale_kokkos_cuda_options result)
  list(GET CMAKE_CUDA_ARCHITECTURES 0 first)
  string(REGEX MATCH "[0-9]+" capability "${first}")
  set(names TURING75 AMPERE80 AMPERE86 AMPERE87 ADA89 HOPPER90 BLACKWELL100 BLACKWELL120)
  list(FILTER names INCLUDE REGEX "[A-Z]${capability}$")
  if(NOT names)
    message(FATAL_ERROR "Kokkos has no name for the CUDA architecture ${first}.")
  endif()
  set(${result} -DKokkos_ARCH_${names}=ON PARENT_SCOPE)
endfunction()

function(gale_build_kokkos backend result)
  gale_lock_cache()
  set(source "${GALE_LAMMPS_SOURCE}/lib/kokkos")
  if(EXISTS "${source}/CMakeLists.txt")
    gale_folder_name(home kokkos "${source}")
    set(options -DCMAKE_CXX_STANDARD=20)
    if(backend STREQUAL "cuda")
      gale_kokkos_cuda_options(cuda_options)
    endif()
  else()
    gale_provide_kokkos34(home source)
    set(options -DCMAKE_CXX_STANDARD=17)
    gale_kokkos34_cuda_options(cuda_options)
  endif()
  set(variant ${backend})
  if(backend STREQUAL "cuda")
    string(JOIN "-" variant cuda ${CMAKE_CUDA_COMPILER_VERSION} ${CMAKE_CUDA_ARCHITECTURES})
    list(APPEND options ${cuda_options} -DKokkos_ENABLE_CUDA=ON -DKokkos_ENABLE_CUDA_LAMBDA=ON
         "-DCMAKE_CXX_COMPILER=${source}/bin/nvcc_wrapper")
    cmake_path(GET CMAKE_CUDA_COMPILER PARENT_PATH nvcc_folder)
    set(ENV{PATH} "${nvcc_folder}:$ENV{PATH}")
  elseif(GALE_SANITIZE)
    set(variant host-checked)
    list(APPEND options -DKokkos_ENABLE_DEBUG_BOUNDS_CHECK=ON)
  endif()
  gale_build_once("Kokkos (${variant})" "${source}" "${home}/build-${variant}" install ${options}
                  -DKokkos_ENABLE_SERIAL=ON -DBUILD_SHARED_LIBS=OFF -DCMAKE_INSTALL_MESSAGE=NEVER
                  -DCMAKE_POSITION_INDEPENDENT_CODE=ON "-DCMAKE_INSTALL_PREFIX=${home}/${variant}")
  set(${result} "${home}/${variant}" PARENT_SCOPE)
endfunction()

# Kokkos's own CMake package is not used: a project can import only one of them, and its CUDA build
# takes over the C++ compiler.
function(gale_add_kokkos backend root)
  if(NOT root)
    gale_build_kokkos(${backend} root)
  endif()
  find_path(headers KokkosCore_config.h HINTS "${root}" PATH_SUFFIXES include include/kokkos
            NO_DEFAULT_PATH NO_CACHE REQUIRED)
  find_library(library kokkoscore HINTS "${root}"
               PATH_SUFFIXES lib lib64 lib/${CMAKE_LIBRARY_ARCHITECTURE}
               NO_DEFAULT_PATH NO_CACHE REQUIRED)
  set(target gale_kokkos_${backend})
  add_library(${target} INTERFACE)
  target_include_directories(${target} SYSTEM INTERFACE "${headers}")
  target_link_libraries(${target} INTERFACE "${library}" ${CMAKE_DL_LIBS})
  file(READ "${headers}/KokkosCore_config.h" config)
  if(config MATCHES "#define KOKKOS_ENABLE_CXX2")
    target_compile_features(${target} INTERFACE cxx_std_20)
    if(backend STREQUAL "cuda")
      target_compile_features(${target} INTERFACE cuda_std_20)
    endif()
  endif()
  if(config MATCHES "#define KOKKOS_ENABLE_OPENMP\n")
    find_package(OpenMP REQUIRED)
    target_link_libraries(${target} INTERFACE OpenMP::OpenMP_CXX)
  endif()
  if(backend STREQUAL "cuda" AND NOT config MATCHES "#define KOKKOS_VERSION 3")
    find_package(CUDAToolkit REQUIRED)
    target_link_libraries(${target} INTERFACE CUDA::cuda_driver)
  endif()
endfunction()
