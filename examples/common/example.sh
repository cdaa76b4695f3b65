# shellcheck shell=bash
# What the `run` scripts share. Source it after tools/environment, with $here set to the absolute
# path of the example's folder. It creates the output folder and makes it the working directory.

example=$(basename "${here:?}")

# These would lose their meaning with the change of directory.
for name in GALE_ROOT GALE_LMP GALE_PYTHON LAMMPS_PLUGIN_PATH LAMMPS_POTENTIALS; do
  IFS=: read -ra paths <<< "${!name}"
  absolute=
  for path in "${paths[@]}"; do
    if [[ $path != /* && -e $path ]]; then
      path=$PWD/$path
    fi
    absolute+=:$path
  done
  export "$name=${absolute#:}"
done

mkdir -p -- "${GALE_OUTPUT:-./gale-$example}"
CDPATH='' cd -- "${GALE_OUTPUT:-./gale-$example}" || exit

# simulate [ARGUMENT...]: runs the example's input, then repeats where GALE ran each style.
# LAMMPS keeps the first definition of a variable, so the caller's arguments come first.
simulate() {
  "$GALE_LMP" "$@" -sf gale -nocite -in "$here/in.$example" \
    -var sets "$here/../../potentials" -var common "$here/../common"
  echo
  grep -s '^GALE: ' log.lammps | sort -u ||
    echo "No GALE line in log.lammps. Is galeplugin.so in $LAMMPS_PLUGIN_PATH?" >&2
  echo "Results are in $PWD"
}

# analyze SCRIPT: runs one of the example's Python scripts on the results.
analyze() {
  PYTHONPATH="$here/../common${PYTHONPATH:+:$PYTHONPATH}" "$GALE_PYTHON" -B "$here/$1"
}
