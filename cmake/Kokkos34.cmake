# Kokkos 3.4.01, the newest that a stable Debian carries, and the edits that it needs for new compilers.

function(gale_edit file old new)
  file(READ "${file}" text)
  string(REPLACE "${old}" "${new}" text "${text}")
  file(WRITE "${file}" "${text}")
endfunction()

function(gale_provide_kokkos34 source_variable)
  gale_lock_cache()
  set(home "${GALE_CACHE}/kokkos-3.4.01")
  set(source "${home}/edited")
  if(NOT EXISTS "${source}")
    set(raw "${home}/source")
    file(REMOVE_RECURSE "${raw}")
    # Trilinos 13.2.0 holds it, and Debian's archive of that is the authors' own.
    set(sum 0ddb47784ba7b8a6b9a07a4822b33be508feb4ccd54301b2a5d10c9e54524b90)
    gale_fetch("${raw}" PART packages/kokkos
               AUTHORS trilinos-release-13-2-0.tar.gz ${sum}
                       https://github.com/trilinos/Trilinos/archive/trilinos-release-13-2-0.tar.gz
               DEBIAN trilinos_13.2.0.orig.tar.gz ${sum} trixie trilinos)
    # It builds for one architecture and knows none after sm_86; nvcc has dropped its default.
    gale_edit("${raw}/bin/nvcc_wrapper" "[ \"$arch_set\" -eq 0 ]" "true")
    gale_edit("${raw}/bin/nvcc_wrapper" "\"sm_35\"" "\"sm_80\"")
    gale_edit("${raw}/cmake/kokkos_arch.cmake" "CHECK_CUDA_ARCH(AMPERE80  sm_80)"
              "SET(KOKKOS_CUDA_ARCH_FLAG sm_80)\nSET(CUDA_ARCH_ALREADY_SPECIFIED AMPERE80)")
    # It refuses a GPU of a later generation, although the driver compiles the PTX for it.
    set(cuda "${raw}/core/src/Cuda")
    gale_edit("${cuda}/Kokkos_Cuda_Instance.cpp"
              "compiled_major != cudaProp.major || compiled_minor > cudaProp.minor"
              "compiled_major > cudaProp.major")
    # Its half-precision type clashes with CUDA's, and GALE uses neither.
    gale_edit("${cuda}/Kokkos_Cuda_Half.hpp" "#ifdef KOKKOS_ENABLE_CUDA" "#if 0")
    # This call has another signature in CUDA 13, and serves only managed memory, which GALE avoids.
    gale_edit("${cuda}/Kokkos_CudaSpace.cpp" "cudaMemPrefetchAsync(ptr, bytes, space.cuda_device(),"
              "cudaStreamQuery(")
    # The headers of GCC 13 and later no longer bring this in.
    gale_edit("${raw}/core/src/impl/Kokkos_MemoryPool.cpp" "#include <ostream>"
              "#include <cstdint>\n#include <ostream>")
    file(RENAME "${raw}" "${source}")
  endif()
  set(${source_variable} "${source}" PARENT_SCOPE)
endfunction()
