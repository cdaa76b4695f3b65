# Sets RANDOM123_INCLUDE_DIR, unless the compiler finds the headers by itself. Few clusters have them.

function(gale_fetch_random123)
  gale_lock_cache()
  set(folder "${GALE_CACHE}/random123-1.14.0")
  gale_fetch("${folder}" PART include
             AUTHORS random123-1.14.0.tar.gz effafd8656b18030b2a5b995cd3650c51a7c45052e6e1c21e48b9fa7a59d926e
                     https://github.com/DEShawResearch/random123/archive/refs/tags/v1.14.0.tar.gz
             DEBIAN librandom123_1.14.0+dfsg.orig.tar.xz
                    0ed9bf1de7732303f35529ff9b42b0ab84e1fbeaad8ba97768440d8e2b109e87 trixie librandom123)
  set(RANDOM123_INCLUDE_DIR "${folder}" PARENT_SCOPE)
endfunction()

include(CheckIncludeFileCXX)
check_include_file_cxx(Random123/philox.h GALE_COMPILER_HAS_RANDOM123)
if(NOT GALE_COMPILER_HAS_RANDOM123 AND NOT RANDOM123_INCLUDE_DIR)
  gale_fetch_random123()
endif()
