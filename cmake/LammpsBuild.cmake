# Builds an unmodified LAMMPS in the cache, for a user who brings none.

set(GALE_BUNDLED_PACKAGES PLUGIN ASPHERE KSPACE MANYBODY MOLECULE RIGID MC REPLICA EXTRA-PAIR
                          EXTRA-MOLECULE EXTRA-FIX EXTRA-COMPUTE EXTRA-DUMP DIPOLE TALLY)
set(GALE_EXTRA_PACKAGES "" CACHE STRING "More packages for the LAMMPS that GALE builds")

function(gale_extra_packages result source)
  string(TOUPPER "${GALE_EXTRA_PACKAGES}" extra)
  string(REGEX MATCHALL "[^,; \t\r\n]+" extra "${extra}")
  list(REMOVE_ITEM extra ${GALE_BUNDLED_PACKAGES})
  list(REMOVE_DUPLICATES extra)
  list(SORT extra)
  foreach(package IN LISTS extra)
    if(NOT package MATCHES "^[-A-Z0-9]+$" OR package MATCHES "^(MAKE|STUBS|DEPEND)$" OR
       NOT IS_DIRECTORY "${source}/src/${package}")
      message(FATAL_ERROR "LAMMPS has no package ${package}. Its packages are folders of ${source}/src.")
    endif()
  endforeach()
  set(${result} "${extra}" PARENT_SCOPE)
endfunction()

# Sets `result` to the lmp. Each compiler, MPI and list of packages has a folder of its own in `home`.
function(gale_build_lammps result source home)
  gale_lock_cache()
  gale_extra_packages(extra "${source}")
  set(toolchain ${GALE_COMPILER_OPTION})
  set(mpi "")
  if(NOT MPI_CXX_COMPILER STREQUAL "/usr/bin/mpicxx")
    list(APPEND toolchain "-DMPI_CXX_COMPILER=${MPI_CXX_COMPILER}")
    file(SHA256 "${GALE_MPI_HEADER}" mpi) # not its path: pip gives each build a new one
  endif()
  gale_variant(variant ${GALE_COMPILER_OPTION} ${mpi} ${extra})

  set(packages ${GALE_BUNDLED_PACKAGES} ${extra})
  list(TRANSFORM packages REPLACE ".+" "-DPKG_\\0=ON")
  if(SKBUILD OR GALE_COMPILER_OPTION) # these would find the system's libraries, and come to need them
    list(APPEND toolchain -DWITH_PNG=OFF -DMPI_CXX_SKIP_MPICXX=ON)
  endif()
  file(COPY "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/LammpsPrecompile.cmake" DESTINATION "${GALE_CACHE}")
  gale_build_once(LAMMPS "${source}/cmake" "${home}/build${variant}" lmp ${packages} ${toolchain}
                  "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG" -DBUILD_SHARED_LIBS=ON -DBUILD_MPI=ON
                  -DBUILD_OMP=OFF -DDOWNLOAD_POTENTIALS=OFF -DFFT=KISS -DWITH_JPEG=OFF
                  -DCMAKE_BUILD_WITH_INSTALL_RPATH=ON "-DCMAKE_INSTALL_RPATH=\$ORIGIN:\$ORIGIN/../lib"
                  "-DCMAKE_PROJECT_lammps_INCLUDE=${GALE_CACHE}/LammpsPrecompile.cmake")
  set(${result} "${home}/build${variant}/lmp" PARENT_SCOPE)
endfunction()
