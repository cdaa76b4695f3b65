# Builds an unmodified LAMMPS in the cache, for a user who brings none.

include(LammpsPackages)

# Sets `result` to the lmp. Each compiler, MPI and list of packages has a folder of its own in `home`.
function(gale_build_lammps result source home)
  gale_lock_cache()
  gale_packages_in_tree(packages "${source}" ${GALE_BUNDLED_PACKAGES})
  gale_extra_packages(extra "${source}")
  set(options ${GALE_COMPILER_OPTION})
  set(mpi "")
  if(NOT MPI_CXX_COMPILER STREQUAL "/usr/bin/mpicxx")
    list(APPEND options "-DMPI_CXX_COMPILER=${MPI_CXX_COMPILER}")
    file(SHA256 "${GALE_MPI_HEADER}" mpi) # not its path: pip gives each build a new one
  endif()
  gale_variant(variant ${GALE_COMPILER_OPTION} ${mpi} ${extra})

  list(APPEND packages ${extra})
  list(TRANSFORM packages REPLACE ".+" "-DPKG_\\0=ON")
  if(SKBUILD OR GALE_COMPILER_OPTION) # these would find the system's libraries, and come to need them
    list(APPEND options -DWITH_PNG=OFF -DMPI_CXX_SKIP_MPICXX=ON -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
         -DCMAKE_DISABLE_FIND_PACKAGE_FFTW3=ON -DWITH_CURL=OFF)
  endif()
  if(OPENMP IN_LIST extra)
    list(APPEND options -DBUILD_OMP=ON)
  else()
    list(APPEND options -DBUILD_OMP=OFF)
  endif()

  # The options must not name this checkout, since others share the build.
  file(COPY "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/LammpsFaster.cmake"
            "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/with-ccache" DESTINATION "${GALE_CACHE}")
  gale_build_once(LAMMPS "${source}/cmake" "${home}/build${variant}" lmp ${packages} ${options}
                  "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG" -DBUILD_SHARED_LIBS=ON -DBUILD_MPI=ON
                  -DDOWNLOAD_POTENTIALS=OFF -DFFT=KISS -DWITH_JPEG=OFF
                  -DCMAKE_BUILD_WITH_INSTALL_RPATH=ON "-DCMAKE_INSTALL_RPATH=\$ORIGIN:\$ORIGIN/../lib"
                  "-DCMAKE_PROJECT_lammps_INCLUDE=${GALE_CACHE}/LammpsFaster.cmake")
  set(${result} "${home}/build${variant}/lmp" PARENT_SCOPE)
endfunction()
