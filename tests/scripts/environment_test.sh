#!/usr/bin/env bash
# Tries scripts/lib/environment.sh as a machine with no package manager would run it. A loopback server stands in for
# micromamba's releases, and serves a script that records how it was called. Needs the environment active.

set -euo pipefail
shopt -s inherit_errexit

repository=$(cd -- "$(dirname -- "$0")/../.." && pwd -P)
scratch=$(mktemp -d)
trap 'kill "${server:-}"; rm -rf -- "$scratch"' EXIT

start_server() {
  local banner
  exec 3< <(exec python -u -m http.server 0 --bind 127.0.0.1 --directory "$scratch" 2>/dev/null)
  server=$!
  read -r banner <&3
  [[ $banner =~ port\ ([0-9]+) ]]
  server_url=http://127.0.0.1:${BASH_REMATCH[1]}
}

install_programs() {
  local name
  for name; do ln -s -- "$(type -P "$name")" "$machine/bin/"; done
}

# fake_program FILE BODY
fake_program() {
  printf '#!%s\n%s\n' "$BASH" "$2" >"$1"
  chmod +x -- "$1"
}

fake_package_manager() {
  fake_program "$1" "echo \"\${0##*/}\" >>'$machine/calls'
    while [[ \$1 != --prefix ]]; do shift; done
    mkdir \"\$2\" && echo \"\${*:3}\" >\"\$2/packages\" && [[ ! -e '$machine/interrupt' ]]"
}

# As its makers publish it: the bare program, and its checksum alone in a file with no line end.
publish_release() {
  fake_package_manager "$release/micromamba-$1"
  sha256sum <"$release/micromamba-$1" | head -c 64 >"$release/micromamba-$1.sha256"
}

set_up_machine() {
  machine=$scratch/$1
  checkout="$machine/my checkout"
  release=$machine/releases/$(sed -n 's/^readonly micromamba_release=//p' "$repository/scripts/lib/environment.sh")
  mkdir -p -- "$machine"/{bin,home,tmp} "$checkout/scripts/lib" "$release"
  cp -- "$repository/scripts/lib/environment.sh" "$checkout/scripts/lib"
  printf '%s\n' 'dependencies:' '  # A remark' '  - one=1.0' '  - two>=2  # Another' >"$checkout/environment.yml"
  touch -- "$machine/calls"
  install_programs chmod curl cut dirname flock head mkdir realpath rm sed sha256sum touch
  fake_program "$machine/bin/uname" 'echo Linux x86_64'
  publish_release linux-64
}

# activate [VARIABLE=VALUE...] prints the environment's folder, then any compiler flags that leaked into it.
activate() {
  # shellcheck disable=SC2016 # The inner shell expands these.
  env -i PATH="$machine/bin" HOME="$machine/home" TMPDIR="$machine/tmp" \
    MILLRACE_MICROMAMBA_URL="$server_url/${machine##*/}/releases" "$@" \
    "$BASH" --norc -c 'source "$1"; activate_environment; echo "$CONDA_PREFIX${CXXFLAGS:-}"' - \
    "$checkout/scripts/lib/environment.sh" 2>>"$machine/errors"
}

# expect TEXT PATTERN
expect() {
  # shellcheck disable=SC2053 # The right side is a pattern.
  [[ $1 == $2 ]] || { echo "expected \`$2\`, got \`$1\`" && return 1; }
}

expect_calls() { expect "$(xargs <"$machine/calls")" "$1"; }

# expect_refusal MESSAGE [VARIABLE=VALUE...]
expect_refusal() {
  expect "$(activate "${@:2}" || echo refused)" refused
  expect "$(<"$machine/errors")" "*error: *$1*fix: *"
}

test_downloads_micromamba_and_installs_once() {
  expect "$(activate)" "$machine/home/.cache/millrace/env-*"
  expect "$(activate)" "$machine/home/.cache/millrace/env-*"
  expect_calls micromamba
}

test_downloads_the_arm_release_on_arm() {
  fake_program "$machine/bin/uname" 'echo Linux aarch64'
  rm -- "$release"/*
  publish_release linux-aarch64
  activate
  expect_calls micromamba
}

test_never_runs_a_download_with_the_wrong_checksum() {
  echo '# altered' >>"$release/micromamba-linux-64"
  expect_refusal 'does not match its published checksum'
  expect_calls ''
  publish_release linux-64
  activate
  expect_calls micromamba
}

test_reports_a_missing_program() {
  rm -- "$release/micromamba-linux-64"
  expect_refusal 'could not download'
}

test_never_runs_a_download_without_a_checksum() {
  rm -- "$release/micromamba-linux-64.sha256"
  expect_refusal 'could not download'
  expect_calls ''
}

test_downloads_with_wget_where_there_is_no_curl() {
  rm -- "$machine/bin/curl"
  install_programs wget
  activate
  expect_calls micromamba
}

test_asks_for_curl_or_wget() {
  rm -- "$machine/bin/curl"
  expect_refusal 'curl*wget'
}

test_uses_a_package_manager_that_is_there() {
  fake_package_manager "$machine/bin/conda"
  activate
  expect_calls conda
}

test_starts_again_after_an_interrupted_installation() {
  touch -- "$machine/interrupt"
  expect_refusal 'could not install'
  rm -- "$machine/interrupt"
  activate
  expect_calls 'micromamba micromamba'
}

test_scripts_at_once_share_one_installation() {
  local jobs=() job
  for _ in 1 2 3 4; do activate & jobs+=($!); done
  for job in "${jobs[@]}"; do wait "$job"; done
  expect_calls micromamba
}

test_installs_again_when_the_dependencies_change() {
  activate
  echo '  - three' >>"$checkout/environment.yml"
  expect "$(<"$(activate)/packages")" 'one=1.0 two>=2 three'
  expect_calls 'micromamba micromamba'
}

test_does_without_a_usable_home() {
  local home
  for home in '' "$machine/calls/below-a-file" "$machine/with space"; do
    expect "$(activate HOME="$home")" "$machine/tmp/millrace-$EUID/env-*"
  done
}

test_refuses_a_cache_that_the_compiler_cannot_work_in() {
  expect_refusal 'cannot keep the toolchain' MILLRACE_CACHE="$machine/with space"
}

test_ignores_another_active_environment() {
  expect "$(activate CONDA_PREFIX="$machine/other" CXXFLAGS=-Iother)" "$(activate)"
}

start_server
passed=0 failed=0
for name in $(compgen -A function test_); do
  # Not the condition of an `if`, where a failing step would not end the test.
  (
    set_up_machine "$name"
    "$name"
  ) >"$scratch/output" 2>&1 &
  if wait $!; then
    passed=$((passed + 1))
  else
    failed=$((failed + 1))
    echo "FAILED $name"
    cat -- "$scratch/output" "$scratch/$name/errors" || true
  fi
done
echo "scripts: $passed passed, $failed failed"
((failed == 0))
