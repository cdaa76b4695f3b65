# A wheel is an installation inside the Python package. This adds what pip cannot be relied on to
# bring, and makes every binary look for its libraries where pip puts them.

# Copies a library, unless it is static, under the name that programs ask for.
function(gale_carry library major)
  if(library MATCHES "\\.so$")
    file(REAL_PATH "${library}" file)
    cmake_path(GET library FILENAME name)
    install(FILES "${file}" DESTINATION lib RENAME "${name}.${major}")
  endif()
endfunction()
gale_carry("${FFTW_DOUBLE}" 3)
gale_carry("${FFTW_FLOAT}" 3)
gale_carry("${OpenMP_gomp_LIBRARY}" 1)

# ParmEd has no wheel, and installing it takes a compiler, though only for a faster reader that it can
# do without. Here it lies beside the converter, which alone sees it.
find_package(Python REQUIRED COMPONENTS Interpreter)
execute_process(COMMAND "${Python_EXECUTABLE}" -c
                        "import importlib.util; print(importlib.util.find_spec('parmed').origin, end='')"
                OUTPUT_VARIABLE _parmed COMMAND_ERROR_IS_FATAL ANY)
cmake_path(GET _parmed PARENT_PATH _parmed)
install(DIRECTORY "${_parmed}" DESTINATION tools
        PATTERN __pycache__ EXCLUDE PATTERN "*.so" EXCLUDE PATTERN "*ccd_residue_templates*" EXCLUDE)
install(FILES python/BUNDLED.md DESTINATION .)

# A build for this machine's own GPU may also use the cuFFT of its toolkit.
set(_toolkit "")
if(GALE_CUDA AND NOT GALE_EVERY_GPU)
  find_package(CUDAToolkit REQUIRED)
  set(_toolkit "${CUDAToolkit_LIBRARY_DIR}")
endif()
find_program(GALE_PATCHELF patchelf REQUIRED)
install(CODE "set(patchelf [==[${GALE_PATCHELF}]==])
              set(strip [==[${CMAKE_STRIP}]==])
              set(toolkit [==[${_toolkit}]==])")
install(SCRIPT "${CMAKE_CURRENT_LIST_DIR}/WheelSearchPaths.cmake")
