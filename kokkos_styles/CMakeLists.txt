# The engine, compiled once for each back end into a module with its own hidden Kokkos.

add_library(gale_interface INTERFACE)
target_include_directories(gale_interface INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(gale_interface SYSTEM INTERFACE ${RANDOM123_INCLUDE_DIR})

file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp */*.cpp)
set(host_only core/device_host.cpp core/fft_host.cpp)
list(REMOVE_ITEM sources ${host_only} core/threads_host.cpp)

function(gale_add_backend name root)
  add_library(gale_${name} MODULE ${ARGN})
  target_link_libraries(gale_${name} PRIVATE gale_interface)
  gale_link_kokkos(gale_${name} ${name} "${root}")
  target_link_options(gale_${name} PRIVATE -Wl,-z,nodelete
                      "-Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  set_target_properties(gale_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${GALE_PLUGIN_DIR}")
  install(TARGETS gale_${name} LIBRARY DESTINATION plugins)
endfunction()

gale_bundle(bundles cpp ${sources} ${host_only})
gale_add_backend(host "${GALE_KOKKOS_HOST_ROOT}" ${bundles})
target_include_directories(gale_host SYSTEM PRIVATE "${FFTW_INCLUDE_DIR}")
target_link_libraries(gale_host PRIVATE "${FFTW_DOUBLE}" "${FFTW_FLOAT}")
set_target_properties(gale_host PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
target_compile_options(gale_host PRIVATE -fno-math-errno)
gale_precompile(gale_host Kokkos_Core.hpp)
find_package(OpenMP REQUIRED COMPONENTS CXX)
target_sources(gale_host PRIVATE core/threads_host.cpp)
set_source_files_properties(core/threads_host.cpp PROPERTIES COMPILE_FLAGS "${OpenMP_CXX_FLAGS}"
                                                             SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(gale_host PRIVATE ${OpenMP_CXX_LIBRARIES})

if(GALE_CUDA)
  gale_bundle(bundles cu ${sources} core/device_cuda.cu core/fft_cuda.cu core/graph_cuda.cu)
  gale_add_backend(cuda "${GALE_KOKKOS_CUDA_ROOT}" ${bundles})
  target_compile_definitions(gale_cuda PRIVATE GALE_CUDA)
  # cuFFT is opened when it is needed, from the library path or else from this toolkit.
  find_package(CUDAToolkit REQUIRED)
  target_link_libraries(gale_cuda PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(gale_cuda PROPERTIES BUILD_RPATH "${CUDAToolkit_LIBRARY_DIR}"
                                             INSTALL_RPATH "${CUDAToolkit_LIBRARY_DIR}")
  # Fast math touches float alone.
  target_compile_options(gale_cuda PRIVATE --extended-lambda --expt-relaxed-constexpr
                         --use_fast_math --fmad=false)
else()
  file(REMOVE "${GALE_PLUGIN_DIR}/libgale_cuda.so") # of an earlier choice, which GALE would open
endif()
