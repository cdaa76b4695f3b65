# Which GPUs to compile for.

function(gale_gpus_of_nvcc result)
  execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --list-gpu-code OUTPUT_VARIABLE listed
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" known "${listed}")
  list(SORT known COMPARE NATURAL)
  set(${result} ${known} PARENT_SCOPE)
endfunction()

# Chooses the GPUs of this machine, or turns the back end off if nvcc knows none of them.
function(gale_choose_present_gpus)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE listed ERROR_QUIET)
  string(REGEX MATCHALL "(^|\n)[0-9]+\\.[0-9]" present "${listed}")
  list(TRANSFORM present REPLACE "[.\n]" "")
  list(REMOVE_DUPLICATES present)
  gale_gpus_of_nvcc(known)
  set(chosen "")
  foreach(gpu IN LISTS present)
    if(gpu IN_LIST known)
      list(APPEND chosen ${gpu})
    else()
      list(JOIN known " " others)
      message(WARNING "This machine has a GPU of the kind sm_${gpu}, and ${CMAKE_CUDA_COMPILER} knows only "
                      "${others}. To use that GPU, build with a CUDA toolkit that knows it.")
    endif()
  endforeach()
  if(NOT present)
    set(chosen 80-real 90)
  endif()
  if(chosen)
    set(CMAKE_CUDA_ARCHITECTURES "${chosen}" CACHE STRING "The GPUs to compile for")
  else()
    message(STATUS "No GPU that nvcc knows: building the host back end alone")
    set(GALE_CUDA OFF PARENT_SCOPE)
  endif()
endfunction()

# Code for the first GPU of a generation runs on its others. The kernels use nothing newer than
# sm_80, so one pass of nvcc's front end serves all from there on, and its PTX those yet to come.
function(gale_code_for_every_gpu result)
  gale_gpus_of_nvcc(known)
  set(code -gencode=arch=compute_75,code=sm_75 -gencode=arch=compute_80,code=compute_80)
  foreach(gpu IN LISTS known)
    if(gpu GREATER_EQUAL 80 AND gpu MATCHES "0$")
      list(APPEND code -gencode=arch=compute_80,code=sm_${gpu})
    endif()
  endforeach()
  set(${result} ${code} PARENT_SCOPE)
endfunction()
