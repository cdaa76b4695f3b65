# Tests of whole programs: lmp, Python, the examples and the tools.

set(liquid "${GALE_LMP}" -log none -sf gale -var n 5 -var warm 0 -var steps 2
           -in "${PROJECT_SOURCE_DIR}/bench/workloads/in.lj")

function(gale_test_module name folder)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE test_support gale_lammps_headers)
  set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${folder}
                                           POSITION_INDEPENDENT_CODE ON)
endfunction()

include(Misfits.cmake)

# The launcher that a LAMMPS without a shared library gets.
add_executable(handover "${PROJECT_SOURCE_DIR}/src/launcher/handover.cpp")
target_link_libraries(handover PRIVATE test_support)
target_compile_options(handover PRIVATE -O0)

gale_test(refuses.cuda_without_a_gpu LABEL programs COMMAND ${liquid}
          ENVIRONMENT "GALE_OPTIONS=device cuda" CUDA_VISIBLE_DEVICES=
          PASS "cannot use 'device cuda': (no NVIDIA driver|no GPU is visible|this GALE was built without)")
gale_test(refuses.bad_options LABEL programs COMMAND ${liquid} ENVIRONMENT "GALE_OPTIONS=device tpu"
          PASS "'device' in GALE_OPTIONS takes auto, cuda, host or stock")
if(GALE_CUDA)
  # Together these leave the driver no code that it may run.
  gale_test(refuses.a_gpu_it_has_no_code_for LABEL cuda COMMAND ${liquid}
            ENVIRONMENT "GALE_OPTIONS=device cuda" CUDA_FORCE_PTX_JIT=1 CUDA_DISABLE_PTX_JIT=1
            PASS "GALE has no code for the .*CMAKE_CUDA_ARCHITECTURES")
  set_tests_properties(refuses.a_gpu_it_has_no_code_for PROPERTIES
                       SKIP_REGULAR_EXPRESSION "no NVIDIA driver|no GPU is visible")
endif()

gale_test_module(starve_plugin starve tools/starve_plugin.cpp)
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/in.starved"
     "plugin load starve/starve_plugin.so\ninclude \"${PROJECT_SOURCE_DIR}/bench/workloads/in.lj\"\n")
gale_test(one_failing_rank_ends_all LABEL programs ENVIRONMENT "GALE_OPTIONS=device host"
          COMMAND ${on_ranks} 3 "${GALE_LMP}" -log none -sf gale -var n 5 -in in.starved
          PASS "GALE, rank 1, step 0: out of host memory")
gale_test(one_failing_rank_ends_all_engines LABEL programs
          ENVIRONMENT "GALE_OPTIONS=device host" GALE_TEST_FAULT=gale::integrate
          COMMAND ${on_ranks} 3 "${GALE_LMP}" -log none -sf gale -var n 5 -in in.starved
          PASS "GALE, rank 1, step 1: .*gale::integrate")
set_tests_properties(one_failing_rank_ends_all one_failing_rank_ends_all_engines PROPERTIES TIMEOUT 60)

# The first frame comes in the middle of the run, and only the rank that writes it sees it fail.
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/in.full_disk"
     "include \"${PROJECT_SOURCE_DIR}/bench/workloads/in.lj\"\n"
     "dump 1 all atom 5 /dev/full\ndump_modify 1 delay 5\nrun 20\n")
gale_test(a_failed_dump_ends_all_ranks LABEL programs ENVIRONMENT "GALE_OPTIONS=device host"
          COMMAND ${on_ranks} 3 "${GALE_LMP}" -log none -sf gale -var n 5 -var warm 0 -var steps 2
                  -in in.full_disk
          PASS "Error writing dump 1: No space left on device")
set_tests_properties(a_failed_dump_ends_all_ranks PROPERTIES TIMEOUT 60)

gale_test_module(pretend_gpus tools tools/pretend_gpus.cpp)
gale_test_module(pretend_mpi tools tools/pretend_mpi.cpp)

gale_test_module(label_printer tools tools/label_printer.cpp)
gale_test(kokkos_tools_see_labels LABEL programs COMMAND ${liquid} PASS "profiled gale::build_list.*profiled gale::lj"
          ENVIRONMENT "GALE_OPTIONS=device host" "KOKKOS_PROFILE_LIBRARY=$<TARGET_FILE:label_printer>")

cmake_path(GET GALE_LAMMPS_LIBRARY PARENT_PATH library_folder)
file(GLOB python_tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/python" python/test_*.py)
foreach(file IN LISTS python_tests)
  gale_test(python.${file} LABEL programs
            COMMAND "${GALE_PYTHON}" -B -m unittest discover -s "${CMAKE_CURRENT_SOURCE_DIR}/python" -p ${file}
            ENVIRONMENT "PYTHONPATH=${GALE_LAMMPS_SOURCE}/python"
                        "LD_LIBRARY_PATH=${library_folder}:$ENV{LD_LIBRARY_PATH}")
endforeach()
