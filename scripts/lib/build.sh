# shellcheck shell=bash
# Activates the environment, sets `build_dir`, and offers `configure`, `build` and `job_count`.

# shellcheck source=scripts/lib/environment.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/environment.sh"
activate_environment

build_dir=$(realpath -m -- "${MILLRACE_BUILD_DIR:-$root/build/release}")

# One job per core, as far as memory goes: the heaviest files take over a gigabyte to compile or to lint.
job_count() {
  local -r bytes_per_job=$((1500 * 1024 * 1024))
  local memory limit jobs
  memory=$(($(sed -n 's/^MemAvailable: *\([0-9]*\) kB/\1/p' /proc/meminfo) * 1024))
  limit=$(cat /sys/fs/cgroup/memory.max 2>/dev/null || true)
  if [[ $limit =~ ^[0-9]+$ ]] && ((limit < memory)); then memory=$limit; fi
  jobs=$((memory / bytes_per_job < $(nproc) ? memory / bytes_per_job : $(nproc)))
  echo "${MILLRACE_JOBS:-$((jobs > 0 ? jobs : 1))}"
}

run_cmake() {
  local options=(--preset release -S "$root" -B "$build_dir") remembered=$build_dir/CMakeCache.txt output
  # CMake would keep the libraries of an older environment, and refuses a checkout that has moved.
  if ! grep -qsxF "CMAKE_MAKE_PROGRAM:FILEPATH=$CONDA_PREFIX/bin/ninja" "$remembered" ||
    ! grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$remembered"; then
    options+=(--fresh)
  fi
  output=$(cmake "${options[@]}" 2>&1) || { say "$output" && return 1; }
}

configure() { locked "$build_dir/.lock" run_cmake; }

# build TARGET...
build() {
  configure
  locked "$build_dir/.lock" cmake --build "$build_dir" --parallel "$(job_count)" --target "$@" >&2
}
