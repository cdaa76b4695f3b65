# The modules `gale` and `lammps`, and LAMMPS's own for them to open. Each takes a shared LAMMPS library.

if(NOT TARGET gale_python)
  return()
endif()

file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" gale/*.py)
foreach(module IN LISTS modules ITEMS lammps.py)
  configure_file(${module} ${module} COPYONLY)
endforeach()
if(SKBUILD)
  install(FILES ${modules} DESTINATION .)
  install(FILES lammps.py DESTINATION "${SKBUILD_PLATLIB_DIR}")
else()
  install(FILES ${modules} DESTINATION python/gale)
  install(FILES lammps.py DESTINATION python)
endif()

set(stock "${GALE_LAMMPS_SOURCE}/python/lammps")
file(COPY "${stock}" DESTINATION "${CMAKE_BINARY_DIR}/lib/python" FILES_MATCHING PATTERN "*.py")
install(DIRECTORY "${stock}" DESTINATION lib/python FILES_MATCHING PATTERN "*.py"
        PATTERN __pycache__ EXCLUDE)
