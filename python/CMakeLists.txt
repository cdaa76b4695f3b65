# The module `gale`, and LAMMPS's own module for it to open. A LAMMPS without a shared library has neither.

if(NOT TARGET gale_python)
  return()
endif()

file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" gale/*.py)
foreach(module IN LISTS modules)
  configure_file(${module} ${module} COPYONLY)
endforeach()
if(SKBUILD)
  install(FILES ${modules} DESTINATION .)
else()
  install(FILES ${modules} DESTINATION python/gale)
endif()

set(stock "${GALE_LAMMPS_SOURCE}/python/lammps")
file(COPY "${stock}" DESTINATION "${CMAKE_BINARY_DIR}/lib/python" FILES_MATCHING PATTERN "*.py")
install(DIRECTORY "${stock}" DESTINATION lib/python FILES_MATCHING PATTERN "*.py"
        PATTERN __pycache__ EXCLUDE)
