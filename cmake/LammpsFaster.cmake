# Read by LAMMPS's own configuration, to shorten its build.

find_program(GALE_CCACHE ccache)
if(GALE_CCACHE)
  # By the compiler's own list of headers, ccache need not preprocess what it has not seen.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_DEPEND=1 "${CMAKE_CURRENT_LIST_DIR}/with-ccache"
                                  "${CMAKE_CURRENT_LIST_DIR}")
endif()

function(gale_speed_up_lammps)
  # Nearly every source includes these, and most take longer to parse them than to compile what follows.
  set(header "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
  foreach(part "lammps;pointers.h;cmath" "colvars;colvarmodule.h;colvarproxy.h;colvar.h")
    list(POP_FRONT part target)
    if(TARGET ${target})
      list(TRANSFORM part REPLACE ".+" "${header}")
      target_precompile_headers(${target} PRIVATE ${part})
    endif()
  endforeach()

  # With every package's folder on the path, chosen or not, a source is compiled by the same command
  # whatever the packages. So ccache has most of the build when the user adds one.
  file(GLOB folders LIST_DIRECTORIES true "${LAMMPS_SOURCE_DIR}/[A-Z]*")
  list(FILTER folders INCLUDE REGEX "/[-A-Z0-9]+$")
  list(FILTER folders EXCLUDE REGEX "/(STUBS|README)$")
  target_include_directories(lammps BEFORE PRIVATE "${LAMMPS_SOURCE_DIR}" ${folders})
endfunction()
cmake_language(DEFER CALL gale_speed_up_lammps)
