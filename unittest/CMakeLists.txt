# Each test is written once, and registered for each back end. Those for a GPU skip without one.

find_package(GTest)
if(NOT TARGET GTest::gmock)
  message(STATUS "No GoogleTest with GoogleMock: leaving the tests out")
  return()
endif()
set(CMAKE_CXX_STANDARD ${GALE_STYLES_STANDARD})
execute_process(COMMAND "${PROJECT_SOURCE_DIR}/tools/find-python" OUTPUT_VARIABLE python
                OUTPUT_STRIP_TRAILING_WHITESPACE)
set(GALE_PYTHON "${python}" CACHE FILEPATH "A Python with NumPy, Matplotlib and ParmEd")

# Or objects and programs would be compiled differently, and could share no precompiled header.
set(CMAKE_POSITION_INDEPENDENT_CODE OFF)

add_library(test_support INTERFACE)
target_include_directories(test_support INTERFACE . "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(test_support INTERFACE gale_interface ${CMAKE_DL_LIBS})
# With this link the programs find their inputs, wherever the checkout is.
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}/sources" SYMBOLIC)

set(devices host)
if(GALE_CUDA)
  list(APPEND devices cuda)
endif()
set(environment
    "LAMMPS_PLUGIN_PATH=${GALE_PLUGIN_DIR}" "LAMMPS_POTENTIALS=${GALE_LAMMPS_SOURCE}/potentials"
    "GALE_LMP=${GALE_LMP}" "GALE_BUILD=${CMAKE_BINARY_DIR}" "GALE_MPIEXEC=${MPIEXEC_EXECUTABLE}"
    "GALE_PYTHON=${GALE_PYTHON}" OMPI_ALLOW_RUN_AS_ROOT=1
    OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    OMPI_MCA_mpi_yield_when_idle=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    # On one machine, a program then starts without a daemon or a search for networks.
    OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_pml=ob1 OPENBLAS_NUM_THREADS=1
    # GALE's own leaks are caught by its counts; Open MPI's and LAMMPS's would drown the rest.
    ASAN_OPTIONS=detect_leaks=0)

# gale_test(NAME LABEL label COMMAND ... [PASS regex] [ENVIRONMENT ...])
function(gale_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "LABEL;PASS" "COMMAND;ENVIRONMENT")
  add_test(NAME ${name} COMMAND ${test_COMMAND})
  # Lone MPI processes would all make and remove the same folder, and trip each other up.
  set(variables ${environment} "OMPI_MCA_orte_tmpdir_base=${CMAKE_CURRENT_BINARY_DIR}/mpi/${name}"
                ${test_ENVIRONMENT})
  set_tests_properties(${name} PROPERTIES LABELS ${test_LABEL} ENVIRONMENT "${variables}"
                                          SKIP_RETURN_CODE 77 TIMEOUT 1500)
  # Ranks that share their cores with another test spend most of their time waiting for each other.
  if(name MATCHES "([0-9])ranks$")
    set_tests_properties(${name} PROPERTIES PROCESSORS ${CMAKE_MATCH_1})
  endif()
  if(test_PASS)
    set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${test_PASS}")
  endif()
endfunction()

function(gale_test_each_device name)
  foreach(device IN LISTS devices)
    gale_test(${device}.${name} LABEL ${device} COMMAND ${ARGN} ENVIRONMENT GALE_TEST_DEVICE=${device} ${team})
  endforeach()
endfunction()

add_executable(engine_tests engine/main.cpp engine/test_gradients.cpp engine/test_lists.cpp engine/test_padding.cpp
               engine/test_threads.cpp)
target_link_libraries(engine_tests PRIVATE test_support GTest::gtest)
gale_test_each_device(Engine engine_tests)

gale_packages_in_tree(needed "${GALE_LAMMPS_SOURCE}" ${GALE_BUNDLED_PACKAGES})
list(REMOVE_ITEM needed ${GALE_LAMMPS_PACKAGES})
if(needed OR NOT GALE_LAMMPS_LIBRARY OR NOT MPI_FOUND)
  message(STATUS "Only the engine is tested: the rest takes a shared LAMMPS with MPI and: ${needed}")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(lammps_support OBJECT ${sources})
target_link_libraries(lammps_support PUBLIC test_support gale_lammps_headers "${GALE_LAMMPS_LIBRARY}"
                                            MPI::MPI_CXX GTest::gmock)
# The time of these tests goes into LAMMPS and the plugin, so only compiling them costs any.
target_compile_options(lammps_support PUBLIC -O0)
gale_precompile(lammps_support gmock/gmock.h gtest/gtest.h filesystem fstream random mpi.h)

function(gale_test_program name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE lammps_support)
  target_precompile_headers(${name} REUSE_FROM lammps_support)
endfunction()
gale_test_program(style_tests styles)
gale_test_program(case_tests scripts)
set(further ${GALE_LAMMPS_PACKAGES})
list(REMOVE_ITEM further ${GALE_BUNDLED_PACKAGES})
set(bundled 0)
if(NOT further AND GALE_LAMMPS_RELEASE IN_LIST GALE_TESTED_RELEASES)
  set(bundled 1)
endif()
set_property(SOURCE scripts/test_coverage.cpp PROPERTY COMPILE_DEFINITIONS GALE_BUNDLED_LAMMPS=${bundled})

# Cases load them from here. LAMMPS itself does not look into a plugin folder's folders.
foreach(plugin stranger_plugin own_pair_plugin)
  add_library(${plugin} MODULE tools/${plugin}.cpp)
  target_link_libraries(${plugin} PRIVATE gale_lammps_headers)
  set_target_properties(${plugin} PROPERTIES PREFIX "" POSITION_INDEPENDENT_CODE ON
                                             LIBRARY_OUTPUT_DIRECTORY "${GALE_PLUGIN_DIR}/tests")
  add_dependencies(case_tests ${plugin})
endforeach()

# ctest asks style_tests for its suites.
configure_file(Suites.cmake.in Suites.cmake @ONLY)
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/Suites.cmake")

foreach(device IN LISTS devices)
  foreach(shard RANGE 3)
    gale_test(${device}.Cases.${shard} LABEL ${device} COMMAND case_tests --gtest_filter=Cases.*
              ENVIRONMENT GALE_TEST_DEVICE=${device} GTEST_TOTAL_SHARDS=4 GTEST_SHARD_INDEX=${shard})
  endforeach()
endforeach()
gale_test_each_device(Scripts case_tests --gtest_filter=-Cases.*)

set(on_ranks "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG})
foreach(suite Check Corrections Dumps FirstForces IdleRotations ManyBody MonteCarlo NetForces Parity
              Polarizable Ranks SoftMatter Structure Trajectory Trios)
  gale_test_each_device(${suite}.3ranks ${on_ranks} 3 $<TARGET_FILE:style_tests> --gtest_filter=${suite}.*)
endforeach()
foreach(count 2 3)
  gale_test_each_device(Random.${count}ranks ${on_ranks} ${count} $<TARGET_FILE:case_tests>
                        --gtest_filter=Random.*)
endforeach()
# Of three ranks, two then share an engine, and one has its own.
set(team "GALE_TEST_TEAM=engines 2")
gale_test_each_device(Cases.3ranks ${on_ranks} 3 $<TARGET_FILE:case_tests> --gtest_filter=Cases.*)
gale_test_each_device(Repeatability.4ranks ${on_ranks} 4 $<TARGET_FILE:style_tests>
                      --gtest_filter=Repeatability.*)
unset(team)

# The rest loads the plugin into programs that are not built with the sanitizers.
if(NOT GALE_SANITIZE)
  include(Programs.cmake)
endif()
