# shellcheck shell=bash
# What the checks of this folder share. Each installs GALE as one kind of user would.
#
# They work in $GALE_SCRATCH, where a later check finds what an earlier one built, or else in a
# temporary folder. Those that enter a Debian 13 or become another user take root.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
if [ -n "${GALE_SCRATCH:-}" ]; then
  mkdir -p "$GALE_SCRATCH"
  scratch=$(realpath "$GALE_SCRATCH")
else
  scratch=$(realpath "$(mktemp -d)")
  trap 'rm -rf "$scratch"' EXIT
fi
chmod 755 "$scratch"
cd "$scratch" || exit

unset GALE_ROOT GALE_LMP GALE_TARGET LAMMPS_PLUGIN_PATH LAMMPS_POTENTIALS
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe

# shellcheck source=tools/packages.sh
. "$root/tools/packages.sh"

copy_checkout() {
  mkdir -p "$1"
  git -C "$root" ls-files -z --cached --others --exclude-standard |
    tar -C "$root" --null --files-from - --ignore-failed-read -c | tar -C "$1" -x
}

# expect PATTERN COMMAND...: the command succeeds, and prints a line with the pattern.
expect() {
  local status=0
  "${@:2}" > "$scratch/screen" 2>&1 || status=$?
  if [ $status -ne 0 ] || ! grep -E -- "$1" "$scratch/screen"; then
    cat "$scratch/screen"
    echo "'${*:2}' ended with $status, and had to print '$1'" >&2
    return 1
  fi
}

# expect_demo CHECKOUT COMMAND...: the launcher runs the Gay-Berne example, and again after `clear`.
expect_demo() {
  expect '^GALE: gayberne on (host|cuda)' "${@:2}" -nocite -var steps 40 -var sets "$1/potentials" \
    -var common "$1/examples/common" -var demo "$1/examples/demo/in.demo" -in "$1/.ci/installs/in.twice"
  test "$(grep -cE '^GALE: gayberne on (host|cuda)' "$scratch/screen")" -ge 2
  sed -n '/^after clear/,$p' "$scratch/screen" | grep -E '^GALE: gayberne on (host|cuda)' > /dev/null
}

debian_mirror() { apt-get indextargets --format "\$(REPO_URI)" "Label: Debian" | sed -n 1p; }

# make_debian_13 FOLDER: a bare one, with Python.
make_debian_13() {
  if [ ! -x "$1/usr/bin/python3" ]; then
    install_packages debootstrap
    debootstrap --variant=minbase --include=python3,python3-venv,ca-certificates trixie "$1" \
      "$(debian_mirror)" > /dev/null
  fi
  cp /etc/hosts /etc/resolv.conf "$1/etc"
}

# inside FOLDER COMMAND...: runs it in /tmp of that root file system, with a plain environment.
inside() {
  # shellcheck disable=SC2016 # the inner shell expands these
  unshare --mount bash -ec 'mount --rbind /dev "$0/dev"; mount --rbind /sys "$0/sys"
    mount --types proc proc "$0/proc"; exec chroot "$0" "$@"' \
    "$1" env -i -C /tmp HOME=/root PATH=/usr/sbin:/usr/bin "${@:2}"
}

# conda_create FOLDER ARGUMENT...
conda_create() {
  if ! command -v micromamba > /dev/null; then
    echo "This check needs micromamba on the path." >&2
    return 1
  fi
  [ -d "$1/conda-meta" ] || micromamba create --quiet --yes --prefix "$@"
}
