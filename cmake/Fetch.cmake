# Downloads. Every archive is checked against a pinned SHA-256 before anything in it is used.

cmake_host_system_information(RESULT _distribution QUERY DISTRIB_ID)
string(COMPARE EQUAL "${_distribution}" debian _on_debian)
option(GALE_FROM_DEBIAN "Fetch from this machine's Debian mirror, and not from the authors" ${_on_debian})

# Downloads the upstream archive of a source package, with lists of its own and so without root.
function(gale_download_from_debian suite package folder)
  execute_process(COMMAND apt-get indextargets --format "$(REPO_URI)" "Label: Debian"
                  OUTPUT_VARIABLE mirrors COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^\n]+" mirror "${mirrors}")
  if(NOT mirror)
    message(FATAL_ERROR "apt knows no Debian mirror. Run 'apt-get update', or give "
                        "-DGALE_FROM_DEBIAN=OFF to fetch from the authors.")
  endif()
  set(apt "${GALE_CACHE}/apt")
  file(MAKE_DIRECTORY "${apt}/lists/partial" "${folder}")
  file(WRITE "${apt}/sources.list"
       "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror} ${suite} main\n")
  set(private "-oDir::Etc::SourceList=${apt}/sources.list" -oDir::Etc::SourceParts=-
              "-oDir::State::Lists=${apt}/lists" "-oDir::Cache=${apt}")
  gale_run(apt-get ${private} update)
  execute_process(COMMAND apt-get ${private} source --download-only --tar-only ${package}
                  WORKING_DIRECTORY "${folder}")
endfunction()

function(gale_download_url url file)
  file(DOWNLOAD "${url}" "${file}.part" TLS_VERIFY ON INACTIVITY_TIMEOUT 60 STATUS status)
  list(GET status 0 code)
  if(code EQUAL 0)
    file(RENAME "${file}.part" "${file}")
  else()
    file(REMOVE "${file}.part")
    list(GET status 1 reason)
    message(FATAL_ERROR "Cannot download ${url}: ${reason}. Fetch it on another machine, and put it "
                        "at ${file}")
  endif()
endfunction()

# gale_fetch(DESTINATION ARCHIVE name SHA256 sum [INSIDE pattern] {URL url | DEBIAN suite package})
#
# Unpacks the archive, or the folder INSIDE it, as DESTINATION, which appears only when it is whole.
function(gale_fetch destination)
  cmake_parse_arguments(PARSE_ARGV 1 the "" "ARCHIVE;SHA256;INSIDE;URL" DEBIAN)
  if(EXISTS "${destination}")
    return()
  endif()
  set(file "${GALE_CACHE}/downloads/${the_ARCHIVE}")
  if(NOT EXISTS "${file}")
    message(STATUS "Fetching ${the_ARCHIVE}")
    if(the_URL)
      gale_download_url("${the_URL}" "${file}")
    else()
      gale_download_from_debian(${the_DEBIAN} "${GALE_CACHE}/downloads")
    endif()
  endif()
  if(NOT EXISTS "${file}")
    message(FATAL_ERROR "The Debian mirror did not give ${the_ARCHIVE}. Put it at ${file}, or give "
                        "-DGALE_FROM_DEBIAN=OFF to fetch from the authors.")
  endif()
  file(SHA256 "${file}" found)
  if(NOT found STREQUAL the_SHA256)
    message(FATAL_ERROR "${file} has the SHA-256 ${found}, not ${the_SHA256}. Delete it and try again.")
  endif()
  message(STATUS "Unpacking ${the_ARCHIVE}")
  set(scratch "${destination}.unpacking")
  file(REMOVE_RECURSE "${scratch}")
  if(the_INSIDE)
    file(ARCHIVE_EXTRACT INPUT "${file}" DESTINATION "${scratch}" PATTERNS "${the_INSIDE}/*")
    file(GLOB unpacked "${scratch}/${the_INSIDE}")
  else()
    file(ARCHIVE_EXTRACT INPUT "${file}" DESTINATION "${scratch}")
    set(unpacked "${scratch}")
  endif()
  file(RENAME "${unpacked}" "${destination}")
  file(REMOVE_RECURSE "${scratch}")
endfunction()
