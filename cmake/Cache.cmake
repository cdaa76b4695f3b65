# The cache of dependencies, shared by every checkout and build folder of one user.

if(DEFINED ENV{GALE_CACHE})
  set(_default "$ENV{GALE_CACHE}")
elseif(DEFINED ENV{XDG_CACHE_HOME})
  set(_default "$ENV{XDG_CACHE_HOME}/gale")
else()
  set(_default "$ENV{HOME}/.cache/gale")
endif()
set(GALE_CACHE "${_default}" CACHE PATH "Where LAMMPS and Kokkos are fetched and built")
cmake_host_system_information(RESULT GALE_CORES QUERY NUMBER_OF_LOGICAL_CORES)
cmake_host_system_information(RESULT GALE_DISTRIBUTION QUERY DISTRIB_ID)

# Runs a command, showing its output, and stops the configuration if it fails.
function(gale_run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Keeps other configurations out of the cache until the calling function returns.
macro(gale_lock_cache)
  file(LOCK "${GALE_CACHE}" DIRECTORY GUARD FUNCTION)
endmacro()

# Downloads the upstream archive of a Debian 13 source package from this machine's own mirror.
function(gale_download_debian_source package folder)
  execute_process(COMMAND apt-get indextargets --format "$(REPO_URI)" "Label: Debian"
                  OUTPUT_VARIABLE mirrors COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^\n]+" mirror "${mirrors}")
  if(NOT mirror)
    message(FATAL_ERROR "apt knows no Debian mirror. Run 'apt-get update' and try again.")
  endif()
  set(apt "${GALE_CACHE}/apt")
  file(MAKE_DIRECTORY "${apt}/lists/partial" "${folder}")
  file(WRITE "${apt}/sources.list"
       "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror} trixie main\n")
  set(private "-oDir::Etc::SourceList=${apt}/sources.list" -oDir::Etc::SourceParts=-
              "-oDir::State::Lists=${apt}/lists" "-oDir::Cache=${apt}")
  gale_run(apt-get ${private} update)
  gale_run(apt-get ${private} source --download-only --tar-only ${package}
           WORKING_DIRECTORY "${folder}")
endfunction()

# Unpacks the folder `inside` of a pinned archive as `destination`, which appears only when whole.
function(gale_fetch package archive sha256 inside destination)
  set(file "${GALE_CACHE}/downloads/${archive}")
  if(NOT EXISTS "${file}")
    message(STATUS "Fetching ${archive}")
    gale_download_debian_source(${package} "${GALE_CACHE}/downloads")
  endif()
  file(SHA256 "${file}" found)
  if(NOT found STREQUAL sha256)
    message(FATAL_ERROR "${file} has the SHA-256 ${found}, not ${sha256}. Delete it and try again.")
  endif()
  message(STATUS "Unpacking ${archive}")
  set(scratch "${destination}.unpacking")
  file(REMOVE_RECURSE "${scratch}")
  file(ARCHIVE_EXTRACT INPUT "${file}" DESTINATION "${scratch}" PATTERNS "${inside}/*")
  file(GLOB unpacked "${scratch}/${inside}")
  file(RENAME "${unpacked}" "${destination}")
  file(REMOVE_RECURSE "${scratch}")
endfunction()

# Configures and builds a CMake project in `folder`, unless it is built with these very options.
function(gale_build_once title source folder target)
  set(stamp "${folder}/gale-options.txt")
  if(EXISTS "${stamp}")
    file(READ "${stamp}" built_with)
    if(built_with STREQUAL "${source};${ARGN}")
      return()
    endif()
  endif()
  message(STATUS "Building ${title} in ${folder}")
  gale_run(${CMAKE_COMMAND} -S "${source}" -B "${folder}" -G "${CMAKE_GENERATOR}"
           --log-level=WARNING -Wno-dev -DCMAKE_BUILD_TYPE=Release ${ARGN})
  gale_run(${CMAKE_COMMAND} --build "${folder}" --target ${target} --parallel ${GALE_CORES})
  file(WRITE "${stamp}" "${source};${ARGN}")
endfunction()

# A short folder name that tells one of a user's source trees from another.
function(gale_folder_name result name path)
  string(SHA256 hash "${path}")
  string(SUBSTRING "${hash}" 0 8 hash)
  set(${result} "${GALE_CACHE}/${name}-${hash}" PARENT_SCOPE)
endfunction()
