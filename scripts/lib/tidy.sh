#!/usr/bin/env bash
# Usage: tidy.sh BUILD_DIR SOURCE, with the environment active; SOURCE is relative to the checkout.
# Runs clang-tidy, unless it has already passed the same code with the same flags, checks and toolchain.

# shellcheck source=scripts/lib/environment.sh
source "$(dirname -- "$0")/environment.sh"

build_dir=$1
file=$2
compile=()

read_compile_command() {
  local command
  command=$(jq --raw-output --arg file "$root/$file" \
    'first(.[] | select(.file == $file)).command | sub(" -o \\S+"; "")' "$build_dir/compile_commands.json")
  [[ -n $command ]] || fail "no target builds \`$file\`" "add its folder to the build"
  eval "compile=($command)"
}

# All that the verdict depends on, with nothing that says where the checkout is.
describe_inputs() {
  local flags=${compile[*]} rule dependencies
  flags=${flags//"$build_dir"/}
  echo "${flags//"$root"/}"
  ls "$CONDA_PREFIX/conda-meta"
  rule=$("${compile[@]}" -MM -MT object)
  # shellcheck disable=SC2162 # The rule escapes spaces and line ends with backslashes, as `read` expects.
  read -a dependencies <<<"${rule#object:}"
  cat -- "$0" "$root/.clang-tidy" "${dependencies[@]}"
}

# Clang has to be shown the standard library that GCC builds with.
run_clang_tidy() {
  clang-tidy -p "$build_dir" --quiet --config-file="$root/.clang-tidy" \
    --extra-arg="--gcc-install-dir=$(dirname -- "$(g++ -print-libgcc-file-name)")" \
    --extra-arg="--sysroot=$(g++ -print-sysroot)" --extra-arg="-isystem$CONDA_PREFIX/include" \
    --extra-arg=-Wno-error "$root/$file"
}

read_compile_command
inputs=$(describe_inputs | fingerprint)
[[ -e $cache/lint/$inputs ]] && exit

say "clang-tidy $file"
if ! findings=$(run_clang_tidy 2>&1); then
  printf '%s\n' "$findings"
  exit 1
fi
# A file that was edited meanwhile may not be the one that passed.
if [[ $(describe_inputs | fingerprint) == "$inputs" ]]; then
  mkdir -p -- "$cache/lint"
  touch -- "$cache/lint/$inputs"
fi
