# shellcheck shell=bash
# Sourced by ./run and .ci/run.

fail() {
  printf 'upgate: %s\n' "$@" >&2
  exit 2
}

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

# A sign of life, from dpkg's lines.
show_progress() {
  local step count=0
  while read -r step _; do
    [[ $step != Unpacking ]] || ((++count % 25)) || echo "  $count packages unpacked"
  done
}

# Installs those of the Debian packages that are missing. It never removes one.
need_packages() {
  command -v apt-get >/dev/null || return 0
  local package missing=() sudo=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  local remedy="As root, run: apt-get install ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "packages are missing, and there is no sudo. $remedy"
    sudo=(sudo)
  fi
  echo "Installing what this command needs: ${missing[*]}" >&2
  local apt=("${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  # One broken third-party source fails the update, and need not fail the install.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install --yes --no-install-recommends --no-remove "${missing[@]}" | show_progress >&2 ||
    fail "cannot install the packages; apt's reason is above. Check the network. $remedy"
}
