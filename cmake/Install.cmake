# An installation is one folder, laid out like a checkout, that can be moved anywhere.

if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set(CMAKE_INSTALL_PREFIX /opt/gale CACHE PATH "The folder to install GALE as" FORCE)
endif()

install(FILES CHANGELOG.md README.md LICENSE DESTINATION .)
install(DIRECTORY bench docs examples potentials DESTINATION . USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE)
install(DIRECTORY tools/amber DESTINATION tools PATTERN __pycache__ EXCLUDE)
install(PROGRAMS tools/amber2gale tools/demo tools/find-python DESTINATION tools)
install(FILES tools/environment DESTINATION tools)
include(Potentials)
gale_potential_files(_potentials "${GALE_LAMMPS_SOURCE}" "${GALE_LAMMPS_PACKAGES}")
install(FILES ${_potentials} DESTINATION lammps-potentials)

# A user's own LAMMPS stays where it is.
if(NOT LAMMPS_EXECUTABLE)
  install(PROGRAMS "${GALE_LMP}" DESTINATION bin)
  file(REAL_PATH "${GALE_LAMMPS_LIBRARY}" _library)
  install(FILES "${_library}" DESTINATION lib)
elseif(NOT TARGET gale_lmp)
  install(FILES "${CMAKE_BINARY_DIR}/bin/lmp" DESTINATION bin) # a link
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "gale-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
include(CPack)
