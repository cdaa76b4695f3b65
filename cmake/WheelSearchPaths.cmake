# Run at the end of a wheel's installation, with `patchelf`, `strip` and `toolkit` set by Wheel.cmake.

# From the package's folder: its own libraries, NVIDIA's, and MPICH's in an environment or a --target.
set(places lib plugins ../nvidia/cu13/lib ../../../../lib ../lib)

set(home "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
file(GLOB_RECURSE binaries "${home}/bin/*" "${home}/lib/*.so*" "${home}/plugins/*.so")
foreach(binary IN LISTS binaries)
  cmake_path(GET binary PARENT_PATH folder)
  cmake_path(RELATIVE_PATH home BASE_DIRECTORY "${folder}" OUTPUT_VARIABLE up)
  list(TRANSFORM places PREPEND "$ORIGIN/${up}/" OUTPUT_VARIABLE path)
  string(JOIN ":" path ${path} ${toolkit})
  execute_process(COMMAND "${strip}" --strip-unneeded "${binary}" COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND "${patchelf}" --set-rpath "${path}" "${binary}" COMMAND_ERROR_IS_FATAL ANY)
endforeach()
