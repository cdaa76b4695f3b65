# Turns the CUDA back end on wherever nvcc is, for the GPUs present or else for common ones.
#
# Sets CMAKE_CUDA_ARCHITECTURES to numbers. With GALE_EVERY_GPU it also sets GALE_CUDA_CODE, the options
# that make nvcc compile for them all.

include(Gpus)
if(NOT CMAKE_CUDA_COMPILER)
  unset(CMAKE_CUDA_COMPILER CACHE)
  find_program(CMAKE_CUDA_COMPILER NAMES $ENV{CUDACXX} nvcc PATHS ENV CUDA_PATH PATH_SUFFIXES bin)
endif()
if(CMAKE_CUDA_COMPILER)
  option(GALE_CUDA "Build the CUDA back end" ON)
else()
  set(GALE_CUDA OFF)
  message(STATUS "No nvcc: building the host back end alone")
endif()
option(GALE_EVERY_GPU "Compile for every GPU that nvcc knows, from sm_75 up" OFF)

# Left to itself nvcc takes the gcc on the path, which on a cluster is often the system's old one.
function(gale_choose_host_compiler)
  set(compiler "${CMAKE_CXX_COMPILER}")
  if(NOT "$ENV{CUDAHOSTCXX}" STREQUAL "")
    set(compiler "$ENV{CUDAHOSTCXX}")
  endif()
  set(CMAKE_CUDA_HOST_COMPILER "${compiler}" CACHE FILEPATH "The C++ compiler behind nvcc")
  set(source "${CMAKE_BINARY_DIR}/CMakeFiles/trial.cu")
  file(WRITE "${source}" "#include <variant>\n")
  separate_arguments(flags UNIX_COMMAND "$ENV{CUDAFLAGS} ${CMAKE_CUDA_FLAGS}")
  execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" "-ccbin=${CMAKE_CUDA_HOST_COMPILER}" ${flags} -std=c++17
                          -c "${source}" -o "${source}.o"
                  OUTPUT_VARIABLE words ERROR_VARIABLE words RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    set(compiler "${CMAKE_CUDA_HOST_COMPILER}")
    unset(CMAKE_CUDA_HOST_COMPILER CACHE)
    message(FATAL_ERROR "${CMAKE_CUDA_COMPILER} cannot compile C++17 with ${compiler}. Load another CUDA "
                        "toolkit, name a compiler that this one takes with -DCMAKE_CUDA_HOST_COMPILER=FILE, "
                        "or give -DGALE_CUDA=OFF.\n${words}")
  endif()
endfunction()

if(GALE_CUDA AND NOT EXISTS "${CMAKE_PLATFORM_INFO_DIR}/CMakeCUDACompiler.cmake")
  gale_choose_host_compiler()
endif()
if(GALE_CUDA AND GALE_EVERY_GPU)
  set(CMAKE_CUDA_ARCHITECTURES 75-real) # which nvcc merges with the same line among the options
  gale_code_for_every_gpu(GALE_CUDA_CODE)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${GALE_CUDA_CODE};-Xfatbin=-compress-all>")
elseif(GALE_CUDA)
  gale_choose_gpus()
endif()
if(GALE_CUDA)
  enable_language(CUDA)
endif()
