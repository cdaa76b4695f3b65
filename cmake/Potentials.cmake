# LAMMPS's potential files, but for those whose styles are in a package that it lacks.

# A package, and the names of its files. Any other file is for a style of MANYBODY or of no package.
set(GALE_POTENTIALS_OF_PACKAGES
    BOCS "\\.ldd$"
    CG-DNA "\\.cgdna$"
    INTERLAYER "\\.(ILP|KC|KC-full|Lebedeva|SAIP|drip|2dm)$"
    MEAM "\\.(ms)?meam$"
    MESONT "\\.mesocnt$"
    MGPT "\\.mgpt\\."
    MISC "\\.agni$"
    ML-IAP "\\.mliap"
    ML-PACE "\\.ace$"
    ML-POD "\\.pod$"
    ML-QUIP "\\.quip$"
    ML-RANN "\\.rann$"
    ML-SNAP "\\.snap|_JW2013\\.table$"
    ML-UF3 "\\.uf3$"
    REAXFF "reax|^acks2"
    SMTBQ "\\.smtbq\\.")

function(gale_potential_files result source packages)
  file(GLOB files LIST_DIRECTORIES false RELATIVE "${source}/potentials" "${source}/potentials/*")
  set(rows ${GALE_POTENTIALS_OF_PACKAGES})
  while(rows)
    list(POP_FRONT rows package names)
    if(NOT package IN_LIST packages)
      list(FILTER files EXCLUDE REGEX "${names}")
    endif()
  endwhile()
  list(TRANSFORM files PREPEND "${source}/potentials/")
  set(${result} "${files}" PARENT_SCOPE)
endfunction()
