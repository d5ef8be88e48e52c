# Installs missing Debian or Ubuntu packages. Sourced by tools/run and .ci/run.
# shellcheck shell=bash

# require_packages NAME...: on another system, only lists them.
require_packages() {
  (($# > 0)) || return 0
  if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. If the build fails, install your system's counterparts of: $*" >&2
    return
  fi
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '<${db:Status-Status}>' "$package" 2>/dev/null) == *'<installed>'* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
    return 1
  fi
  echo "Installing: ${missing[*]}" >&2
  update_package_lists
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

update_package_lists() {
  as_root apt-get update -qq >&2 || echo "Some package lists could not be updated; trying with the rest." >&2
}

# A registered driver is not enough: its package may be gone, or its hardware absent.
has_opencl_device() {
  [[ $(clinfo --list 2>/dev/null) == *'Device #'* ]]
}
