# shellcheck shell=bash
# Source this to install Debian's packages.

may_install_packages() {
  command -v apt-get > /dev/null && { [ "$(id -u)" -eq 0 ] || sudo -n true 2> /dev/null; }
}

# Installs those of the given packages that are missing.
install_packages() {
  if ! command -v apt-get > /dev/null; then
    echo "This system has no apt. Install its equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    if [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2> /dev/null)" != installed ]; then
      missing+=("$package")
    fi
  done
  if [ ${#missing[@]} -eq 0 ]; then
    return
  fi
  if ! may_install_packages; then
    echo "Some system packages are missing. Run this, then try again:" >&2
    echo "  sudo sh -c 'apt-get update && apt-get install ${missing[*]}'" >&2
    return 1
  fi
  if [ "$(id -u)" -ne 0 ]; then
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get -q update
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -q install --yes --no-install-recommends "${missing[@]}"
}
