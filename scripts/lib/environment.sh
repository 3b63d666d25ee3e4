# shellcheck shell=bash
# Sourced by every script. Sets `root` (the checkout) and `cache`, and offers `activate_environment` and `python_venv`.

set -euo pipefail
shopt -s inherit_errexit

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd -P)
readonly micromamba_release=2.9.0-0
readonly micromamba_releases=https://github.com/mamba-org/micromamba-releases/releases/download

say() { printf '%s\n' "$*" >&2; }

# fail CAUSE FIX
fail() {
  say "error: $1"
  say "  fix: $2"
  exit 1
}

# A short hash of standard input, for naming what was made from it.
fingerprint() { sha256sum | cut -c1-16; }

is_writable_folder() { mkdir -p -- "$1" 2>/dev/null && [[ -w $1 ]]; }

# The compiler's own configuration names its folder without quotes, so that path has to be a plain one.
can_hold_cache() { [[ $1 =~ ^/[[:alnum:]/._+@-]+$ ]] && is_writable_folder "$1"; }

find_cache() {
  local folder
  if [[ -n ${MILLRACE_CACHE:-} ]]; then
    folder=$(realpath -m -- "$MILLRACE_CACHE")
    can_hold_cache "$folder" || fail "cannot keep the toolchain in \`$folder\`" \
      "set \`MILLRACE_CACHE\` to a folder that you can write to, with no spaces or special characters in its path"
  elif folder=${XDG_CACHE_HOME:-${HOME:+$HOME/.cache}} && can_hold_cache "${folder:+$folder/millrace}"; then
    folder+=/millrace
  else
    # Anyone can write here, and we run what we find, so the folder must be our own.
    folder=${TMPDIR:-/var/tmp}/millrace-$EUID
    (umask 077 && can_hold_cache "$folder") && [[ -O $folder && ! -L $folder ]] ||
      fail "neither the home folder nor \`$folder\` can hold the toolchain" \
        "set \`MILLRACE_CACHE\` to a folder of your own"
  fi
  printf '%s\n' "$folder"
}

cache=$(find_cache)

# locked FILE COMMAND... runs the command in a subshell, one caller at a time.
locked() (
  mkdir -p -- "$(dirname -- "$1")"
  exec 8>>"$1"
  flock -n 8 || { say "waiting for another script that holds $1" && flock 8; }
  "${@:2}"
)

# make_once FOLDER COMMAND... runs `COMMAND... FOLDER` unless it has already run to its end. What an interrupted
# attempt left is removed first. Environments cannot be moved, so they are made in place and marked afterwards.
make_once() { [[ -e $1/.ready ]] || locked "$1.lock" make_afresh "$@" >&2; }

make_afresh() {
  [[ -e $1/.ready ]] && return
  rm -rf -- "$1"
  "${@:2}" "$1"
  touch -- "$1/.ready"
}

# download URL FILE
download() {
  if type -P curl >/dev/null; then
    curl --fail --silent --show-error --location --retry 3 --output "$2" "$1"
  elif type -P wget >/dev/null; then
    wget -q -O "$2" "$1"
  else
    fail "there is no \`curl\` or \`wget\` to download micromamba with" "install either, or micromamba, mamba or conda"
  fi || fail "could not download $1" "check the network, or install micromamba, mamba or conda yourself"
}

conda_platform() {
  case $(uname -sm) in
    'Linux x86_64') echo linux-64 ;;
    'Linux aarch64') echo linux-aarch64 ;;
    *) fail "cannot build on \`$(uname -sm)\`" "use Linux on x86_64 or aarch64" ;;
  esac
}

install_micromamba() {
  local program=$1/micromamba url published actual
  url=${MILLRACE_MICROMAMBA_URL:-$micromamba_releases}/$micromamba_release/micromamba-$(conda_platform)
  say "downloading micromamba $micromamba_release"
  mkdir -p -- "$1"
  download "$url.sha256" "$program.sha256"
  download "$url" "$program"
  published=$(head -c 64 "$program.sha256")
  actual=$(sha256sum <"$program" | head -c 64)
  if [[ $actual != "$published" ]]; then
    rm -- "$program"
    fail "$url does not match its published checksum" "try again, or install micromamba, mamba or conda yourself"
  fi
  chmod +x -- "$program"
}

# Prints the path of micromamba, mamba or conda. A shell hook leaves it in a variable instead of on PATH.
package_manager() {
  local name
  for name in micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}"; do
    type -P -- "$name" && return
  done
  make_once "$cache/micromamba-$micromamba_release" install_micromamba
  printf '%s\n' "$cache/micromamba-$micromamba_release/micromamba"
}

# install_packages FOLDER PACKAGE... makes an environment from conda-forge.
install_packages() {
  local manager
  manager=$(package_manager)
  # Package managers insist on writing to the home folder.
  [[ -w ${HOME:-} ]] || export HOME=$cache
  MAMBA_ROOT_PREFIX=$cache/mamba CONDA_PKGS_DIRS=$cache/mamba/pkgs \
    "$manager" create --yes --quiet --override-channels --channel conda-forge --prefix "$@" ||
    fail "\`$manager\` could not install the packages of \`$1\`" "check the network and free disk space, then try again"
}

create_environment() {
  local packages
  # Given the file itself, conda may add channels other than conda-forge. All three tools agree on a plain list.
  mapfile -t packages < <(sed -n 's/^  - \([^ ]*\).*/\1/p' "$root/environment.yml")
  say "installing the toolchain into $1 (once; this takes a few minutes)"
  install_packages "$1" "${packages[@]}"
}

# Puts the toolchain of environment.yml on PATH and its folder in CONDA_PREFIX, installing it if need be.
activate_environment() {
  # Another active environment must not leak its flags, headers or libraries into ours.
  unset CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH CPLUS_INCLUDE_PATH LIBRARY_PATH LD_LIBRARY_PATH \
    CMAKE_PREFIX_PATH CONDA_BUILD_SYSROOT PKG_CONFIG_PATH PYTHONHOME PYTHONPATH
  local prefix=${MILLRACE_ENV:-}
  if [[ -z $prefix ]]; then
    prefix=$cache/env-$(fingerprint <"$root/environment.yml")
    make_once "$prefix" create_environment
  fi
  export CONDA_PREFIX=$prefix PATH=$prefix/bin:$PATH
  # With paths taken relative to the checkout, every clone shares the compiled objects.
  export CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$root CCACHE_TEMPDIR=$cache/ccache/tmp
}

create_venv() {
  say "installing $1 into $2"
  python -m venv "$2"
  "$2/bin/python" -m pip install --quiet --no-cache-dir --disable-pip-version-check --requirement "$1" ||
    fail "pip could not install \`$1\`" "check the network, then try again"
}

# python_venv REQUIREMENTS prints the folder of a virtual environment that holds them. Activate the environment first.
python_venv() {
  local venv
  venv=$cache/venv-$(cat - "$1" <<<"$CONDA_PREFIX" | fingerprint)
  make_once "$venv" create_venv "$1"
  printf '%s\n' "$venv"
}
