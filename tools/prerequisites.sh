# shellcheck shell=bash
# Source this, in the top folder, for provide_prerequisites. It looks for each tool itself, which may
# come from the system, a module or conda.

# shellcheck source=tools/packages.sh
. tools/packages.sh

has_program() { command -v "$1" > /dev/null; }

has_cmake() {
  [[ $(cmake --version 2> /dev/null) =~ ([0-9]+)\.([0-9]+) ]] &&
    ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] >= 324))
}

# shellcheck disable=SC2086 # as in make, these variables hold several words
compiles() { ${CXX:-c++} ${CPPFLAGS:-} ${CXXFLAGS:-} -std=c++17 -E -x c++ - <<< "$1" &> /dev/null; }
has_header() { compiles "#if !__has_include(<$1>)"$'\n#error\n#endif'; }

has_module() {
  "${GALE_PYTHON:-$(tools/find-python)}" -c 'import importlib.util, sys
sys.exit(not importlib.util.find_spec(sys.argv[1]))' "$1" 2> /dev/null
}

# The names of Debian's packages for all that is missing. A user's own LAMMPS has its own MPI.
missing_packages() {
  has_cmake || echo cmake
  has_program ninja || echo ninja-build
  compiles "" || echo g++
  has_program ccache || echo ccache
  [ "$1" = own-lammps ] || has_program mpicxx || echo libopenmpi-dev openmpi-bin
  has_header fftw3.h || echo libfftw3-dev
  has_header gmock/gmock.h || echo libgtest-dev libgmock-dev
  if ! { has_module numpy && has_module matplotlib && has_module parmed; }; then
    echo python3-numpy python3-matplotlib python3-parmed
  fi
}

# provide_prerequisites own-lammps|bundled-lammps
#
# It stops only for what CMake cannot start without. CMake knows more places for the libraries.
provide_prerequisites() {
  local packages lacking=()
  if may_install_packages; then
    read -ra packages <<< "$(missing_packages "$1" | xargs)"
    install_packages "${packages[@]}"
  fi
  has_cmake || lacking+=("CMake 3.24 or later")
  has_program ninja || lacking+=("Ninja")
  compiles "" || lacking+=("a C++17 compiler (${CXX:-c++})")
  if [ ${#lacking[@]} -gt 0 ]; then
    printf 'tools/setup needs %s.\n' "${lacking[@]}" >&2
    echo "Load your cluster's modules, or get every tool from conda-forge:" >&2
    echo "  conda env create -f environment.yml && conda activate gale" >&2
    return 1
  fi
}
