# The releases of LAMMPS whose source GALE can fetch, under the names that `lmp -help` gives them.

set(GALE_TESTED_RELEASES "4 Feb 2025" "4 Jul 2026")

# Name, tag, and the SHA-256 of the tag's archive as Spack's recipe for LAMMPS records it.
set(GALE_UPSTREAM_RELEASES
    "4 Feb 2025" patch_4Feb2025 a4cb0a58451d47ac31ee3e1f148d92f445298d6e27f2d06f161b9b4168d79eb1
    "2 Apr 2025" patch_2Apr2025 5087ebd6b00cd44a7d73303d49685668f6effa76dc375912f7f75db558b39bca
    "12 Jun 2025" patch_12Jun2025 b3fe6dc57115edb89d022879fe676503ec88b4e12cfee3488cc2f43cb0957ba7
    "22 Jul 2025" stable_22Jul2025 38d7ab508433f33a53e11f0502aa0253945ce45d5595baf69665961c0a76da26
    "22 Jul 2025 - Update 1" stable_22Jul2025_update1 4ba3648fae360ea1d3106e08bce13e21f856318196f4965f2a09fd812d572928
    "22 Jul 2025 - Update 2" stable_22Jul2025_update2 fede484269cdb22f1cb738b4cd118a9bf9cb4bd3c85667f1e6a73a9fa5c2de6b
    "22 Jul 2025 - Update 3" stable_22Jul2025_update3 07f487cc33fc8f2ec4a449b7bce570e52b5a46608075e0276d26e0e232511bef
    "22 Jul 2025 - Update 4" stable_22Jul2025_update4 411088d9c03339e025f6a975e0a5741bb9e3f351cc39eda220ab22ac318fe2fb
    "22 Jul 2025 - Update 5" stable_22Jul2025_update5 9d1eb62c47b8bb1c2003dfe5b5e82b3ebef4223b51593f9aec2410c5ec983977
    "22 Jul 2025 - Update 6" stable_22Jul2025_update6 40780d0269c656ffa983a8e3e6ed047fedfe1d0b7344b77ace25bf8c7c535f01
    "10 Sep 2025" patch_10Sep2025 475d5cda1b289ca3b3dcc97c1ee199f67fa6ad736951213e9b6ec08069d70f0c
    "10 Dec 2025" patch_10Dec2025 175afc62a7314970d56e93b54745f4e6132e8f688155fff3dd70b298ec077c0e
    "11 Feb 2026" patch_11Feb2026 b9ba0e368ee5af93f038b913e09a02b777a365ac6aea141842ded9b98b1efa8e
    "30 Mar 2026" patch_30Mar2026 395f00e166836ac0164793d65ba0d957d79dd0848a79c36fa903855e8b49b7e0
    "4 Jul 2026" patch_4Jul2026 be9deffba169d140c337fd29570d3f5469332ece7e77280cce998f6caaad5534)

# Sets `result` to the source tree of a release.
function(gale_fetch_lammps result release)
  gale_lock_cache()
  list(FIND GALE_UPSTREAM_RELEASES "${release}" at)
  if(at EQUAL -1)
    message(FATAL_ERROR "GALE knows no archive of LAMMPS ${release}. Give the tree that it was built "
                        "from, with -DLAMMPS_SOURCE_DIR=DIR.")
  endif()
  list(SUBLIST GALE_UPSTREAM_RELEASES ${at} 3 row)
  list(POP_BACK row sum tag)
  set(home "${GALE_CACHE}/lammps-${tag}")
  if(release STREQUAL "4 Feb 2025")
    set(home "${GALE_CACHE}/lammps-20250204")
    set(copy DEBIAN lammps_20250204+dfsg.1.orig.tar.xz
             3671165bd52fad36734e0a9136c5bc5ecb225e03988f8c89aa13366a8b53b1c7 trixie lammps)
  elseif(release STREQUAL "4 Jul 2026")
    set(copy DEBIAN lammps_20260704+dfsg.orig.tar.gz
             cddbc45a047416bd48a4a0b87f24a5b61b3446982b74d18cafe619c22b17eb62 forky lammps)
  endif()
  set(source "${home}/source")
  gale_fetch("${source}" ${copy}
             AUTHORS lammps-${tag}.tar.gz ${sum} https://github.com/lammps/lammps/archive/${tag}.tar.gz)
  set(${result} "${source}" PARENT_SCOPE)
endfunction()

# Sets `result` to the name of the release in a source tree.
function(gale_release_of_tree result source)
  if(NOT EXISTS "${source}/src/lammpsplugin.h")
    message(FATAL_ERROR "${source} is not a LAMMPS source tree: it has no src/lammpsplugin.h.")
  endif()
  file(STRINGS "${source}/src/version.h" parts REGEX "^#define LAMMPS_(VERSION|UPDATE) ")
  list(TRANSFORM parts REPLACE "^[^\"]*\"([^\"]*)\".*" "\\1")
  list(JOIN parts " - " name)
  set(${result} "${name}" PARENT_SCOPE)
endfunction()
