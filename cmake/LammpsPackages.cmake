# The packages of the LAMMPS that GALE builds. A release gets those of them that it has.

# GRAPHICS holds `dump image`, which older releases have without a package.
set(GALE_BUNDLED_PACKAGES
    ASPHERE BROWNIAN CG-SPICA CLASS2 COLLOID COLVARS CORESHELL DIPOLE DPD-BASIC DRUDE EXTRA-COMPUTE
    EXTRA-DUMP EXTRA-FIX EXTRA-MOLECULE EXTRA-PAIR FEP GRANULAR GRAPHICS KSPACE LEPTON MANYBODY MC MEAM MISC
    MOLECULE PLUGIN REACTION REAXFF REPLICA RIGID TALLY)
# The rest of those in PyPI's LAMMPS, but for five that take LAPACK, Eigen or Voro++.
set(GALE_WHEEL_PACKAGES
    AMOEBA BOCS BODY BPM CG-DNA COMPRESS DIELECTRIC DIFFRACTION DPD-MESO DPD-REACT DPD-SMOOTH EFF
    EXTRA-COMMAND INTERLAYER MESONT ML-IAP ML-SNAP ML-UF3 MOFFF OPENMP OPT ORIENT PERI PHONON POEMS QEQ SHOCK
    SPH SPIN SRD UEF YAFF)

set(GALE_EXTRA_PACKAGES "" CACHE STRING "More packages for the LAMMPS that GALE builds")
option(GALE_MANY_PACKAGES "Give the LAMMPS that GALE builds the packages of the wheel" OFF)

function(gale_packages_in_tree result source)
  set(found "")
  foreach(package IN LISTS ARGN)
    if(IS_DIRECTORY "${source}/src/${package}")
      list(APPEND found ${package})
    endif()
  endforeach()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

# Those that the user has asked for, beyond the bundled ones.
function(gale_asked_packages result source)
  string(TOUPPER "${GALE_EXTRA_PACKAGES}" asked)
  string(REGEX MATCHALL "[^,; \t\r\n]+" asked "${asked}")
  foreach(package IN LISTS asked)
    if(NOT package MATCHES "^[-A-Z0-9]+$" OR package MATCHES "^(MAKE|STUBS|DEPEND)$" OR
       NOT IS_DIRECTORY "${source}/src/${package}")
      message(FATAL_ERROR "LAMMPS has no package ${package}. Its packages are folders of ${source}/src.")
    endif()
  endforeach()
  list(REMOVE_ITEM asked ${GALE_BUNDLED_PACKAGES})
  list(REMOVE_DUPLICATES asked)
  list(SORT asked)
  set(${result} "${asked}" PARENT_SCOPE)
endfunction()

# Those, and the wheel's if they are wanted.
function(gale_extra_packages result source)
  gale_asked_packages(extra "${source}")
  if(GALE_MANY_PACKAGES)
    gale_packages_in_tree(of_wheel "${source}" ${GALE_WHEEL_PACKAGES})
    list(APPEND extra ${of_wheel})
    list(REMOVE_DUPLICATES extra)
    list(SORT extra)
  endif()
  set(${result} "${extra}" PARENT_SCOPE)
endfunction()
