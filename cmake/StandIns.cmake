# cmake -DNM=nm -DMODULE=FILE -DSCRIPT=FILE -P StandIns.cmake
#
# Writes the linker script of src/loader/stand_ins.cpp, from what MODULE takes from LAMMPS.

execute_process(COMMAND "${NM}" --dynamic --undefined-only "${MODULE}" OUTPUT_VARIABLE listing
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "_Z[A-Za-z0-9_]*9LAMMPS_NS[A-Za-z0-9_]*" symbols "${listing}")
foreach(symbol IN LISTS symbols)
  if(symbol MATCHES "^_ZTI")
    string(APPEND text "${symbol} = _ZTI16GaleMissingClass;\n")
  else()
    string(APPEND text "${symbol} = gale_missing_function;\n")
  endif()
endforeach()
file(WRITE "${SCRIPT}" "${text}")
