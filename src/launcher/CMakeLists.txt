# bin/gale, and for a shared LAMMPS also the library through which Python gets GALE.

function(gale_link_to_lammps target home)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(${target} PRIVATE gale_attach gale_lammps_headers "${GALE_LAMMPS_LIBRARY}"
                        ${CMAKE_DL_LIBS} $<TARGET_NAME_IF_EXISTS:MPI::MPI_CXX>)
  # CMake also names MPI's library for C++, which not every installation of that MPI has.
  target_link_options(${target} PRIVATE -Wl,--as-needed -Wl,--allow-shlib-undefined)
  if(LAMMPS_EXECUTABLE)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  else()
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/${home}/lib")
  endif()
endfunction()

if(GALE_LAMMPS_LIBRARY)
  add_library(gale_attach OBJECT attach.cpp missing_package.cpp)
  target_include_directories(gale_attach PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(gale_attach PRIVATE gale_lammps_headers)
  gale_asked_packages(asked "${GALE_LAMMPS_SOURCE}")
  list(TRANSFORM asked APPEND ,)
  string(JOIN "" asked ${asked})
  target_compile_definitions(gale_attach PRIVATE "GALE_EXTRA_PACKAGES=\"${asked}\""
                             $<$<BOOL:${LAMMPS_EXECUTABLE}>:GALE_OWN_LAMMPS>
                             $<$<BOOL:${SKBUILD}>:GALE_FROM_PIP>)

  add_executable(gale_launcher linked.cpp)
  set_target_properties(gale_launcher PROPERTIES ENABLE_EXPORTS ON)
  gale_link_to_lammps(gale_launcher ..)

  # For the examples and for scripts, which expect an lmp that takes GALE from the plugin path.
  if(NOT PLUGIN IN_LIST GALE_LAMMPS_PACKAGES)
    add_executable(gale_lmp linked.cpp)
    target_compile_definitions(gale_lmp PRIVATE GALE_LEAVES_SUFFIX)
    set_target_properties(gale_lmp PROPERTIES ENABLE_EXPORTS ON OUTPUT_NAME lmp
                                              RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
    gale_link_to_lammps(gale_lmp ..)
    install(TARGETS gale_lmp RUNTIME DESTINATION bin)
  endif()

  # LAMMPS's Python module opens the file of this name that lies beside it.
  add_library(gale_python MODULE)
  set_target_properties(gale_python PROPERTIES OUTPUT_NAME lammps
                        LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib/python/lammps")
  gale_link_to_lammps(gale_python ../../..)
  install(TARGETS gale_python LIBRARY DESTINATION lib/python/lammps)
else()
  add_executable(gale_launcher handover.cpp)
  target_include_directories(gale_launcher PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(gale_launcher PRIVATE ${CMAKE_DL_LIBS})
endif()
set_target_properties(gale_launcher PROPERTIES OUTPUT_NAME gale
                                               RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
install(TARGETS gale_launcher RUNTIME DESTINATION bin)
