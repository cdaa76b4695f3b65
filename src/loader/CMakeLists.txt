# galeplugin.so, which LAMMPS opens, and the stand-ins for the packages that a LAMMPS may lack.

include(StockClasses)
add_library(gale_loader_settings INTERFACE)
target_include_directories(gale_loader_settings INTERFACE "${PROJECT_SOURCE_DIR}/src")
target_include_directories(gale_loader_settings SYSTEM INTERFACE "${CMAKE_BINARY_DIR}/generated")
target_link_libraries(gale_loader_settings INTERFACE gale_lammps_headers ${CMAKE_DL_LIBS})

set(with_styles ${GALE_LAMMPS_PACKAGES})
list(REMOVE_ITEM with_styles PLUGIN)
list(JOIN with_styles " " with_styles)
foreach(part loader fit layout)
  add_library(gale_${part} OBJECT ${part}.cpp)
  target_link_libraries(gale_${part} PUBLIC gale_loader_settings)
endforeach()
target_compile_definitions(gale_loader PRIVATE GALE_LAMMPS_PACKAGES="${with_styles}")

gale_add_module(galeplugin)
target_link_libraries(galeplugin PRIVATE gale_loader gale_fit gale_layout)
set_target_properties(galeplugin PROPERTIES PREFIX "")
if(NOT GALE_SANITIZE) # it has to open in any LAMMPS
  target_link_options(galeplugin PRIVATE -Wl,--no-undefined)
endif()

set(script "${CMAKE_CURRENT_BINARY_DIR}/stand_ins.ld")
add_custom_command(OUTPUT "${script}" DEPENDS gale_styles "${PROJECT_SOURCE_DIR}/cmake/StandIns.cmake"
                   COMMAND ${CMAKE_COMMAND} "-DNM=${CMAKE_NM}" "-DMODULE=$<TARGET_FILE:gale_styles>"
                           "-DSCRIPT=${script}" -P "${PROJECT_SOURCE_DIR}/cmake/StandIns.cmake" VERBATIM)
gale_add_module(gale_stand_ins stand_ins.cpp "${script}")
target_link_directories(gale_stand_ins PRIVATE "${GALE_PLUGIN_DIR}")
target_link_libraries(gale_stand_ins PRIVATE -Wl,--no-as-needed -l:libgale_styles.so "${script}")
set_target_properties(gale_stand_ins PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN"
                                                LINK_DEPENDS "${script}")

install(TARGETS galeplugin gale_stand_ins LIBRARY DESTINATION plugins)
