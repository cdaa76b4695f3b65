# Turns the CUDA back end on wherever nvcc is, for the GPUs present or else for common ones.
#
# With GALE_EVERY_GPU it sets GALE_CUDA_CODE, the options that make nvcc compile for them all.

include(CheckLanguage)
include(Gpus)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  option(GALE_CUDA "Build the CUDA back end" ON)
else()
  set(GALE_CUDA OFF)
  message(STATUS "No nvcc: building the host back end alone")
endif()
option(GALE_EVERY_GPU "Compile for every GPU that nvcc knows, from sm_75 up" OFF)

if(GALE_CUDA AND GALE_EVERY_GPU)
  set(CMAKE_CUDA_ARCHITECTURES 75-real) # which nvcc merges with the same line among the options
  gale_code_for_every_gpu(GALE_CUDA_CODE)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${GALE_CUDA_CODE};-Xfatbin=-compress-all>")
elseif(GALE_CUDA AND NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  gale_choose_present_gpus()
endif()
if(GALE_CUDA)
  enable_language(CUDA)
endif()
