# shellcheck shell=bash
# Functions that the scripts in this directory share. Source this file.

set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# --help prints the script's header comment, unless the script sets `has_custom_help`.
if [[ ${1:-} =~ ^(-h|--help)$ && -z ${has_custom_help:-} ]]; then
  sed -n '2,/^# shellcheck/{/^# shellcheck/d;s/^# \?//p}' "$0"
  exit
fi

build_packages=(g++ cmake ninja-build pkg-config libexpected-dev libsleef-dev libfp16-dev libcereal-dev
  libcli11-dev libfmt-dev libhwy-dev liblua5.4-dev libpugixml-dev libsimdjson-dev libxxhash-dev libzstd-dev)
test_packages=(clang-19 libclang-rt-19-dev lld-19 llvm-19 libgtest-dev libgmock-dev librapidcheck-dev
  libbenchmark-dev libgeos-dev ccache python3)

# install_packages PACKAGE...: installs the missing Debian packages. Without apt, only prints their names.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "apt is not available. If a later step fails, install your system's equivalents of: $*" >&2
    return
  fi
  local package missing=() sudo_prefix=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing with apt: ${missing[*]}" >&2
  ((EUID == 0)) || sudo_prefix=(sudo)
  run_quietly "${sudo_prefix[@]}" apt-get update
  run_quietly "${sudo_prefix[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y --no-install-recommends "${missing[@]}"
}

# install_from_conda_forge PROGRAM VERSION: adds a program that Debian does not package to the PATH.
# Returns 1 if neither the program nor micromamba is installed.
install_from_conda_forge() {
  PATH=$PATH:$root/build/$1/bin
  ! command -v "$1" >/dev/null || return 0
  command -v micromamba >/dev/null || return 1
  run_quietly micromamba create --yes --prefix "$root/build/$1" --override-channels -c conda-forge "$1=$2"
}

# list_source_files PATHSPEC...: prints the matching files that git does not ignore, NUL-terminated.
list_source_files() {
  install_packages git
  git ls-files -z --cached --others --exclude-standard -- "$@"
}

# run_quietly COMMAND...: hides the output, unless the command fails. Then prints it and exits with status 2.
run_quietly() {
  local output
  output=$("$@" 2>&1) || {
    printf '%s\n%s\n' "$output" "Command failed: $*" >&2
    exit 2
  }
}

# configure_preset PRESET [CMAKE_OPTION...]
configure_preset() {
  run_quietly cmake -S "$root" --preset "$@"
}

# build_targets PRESET [TARGET...]: builds all targets by default. Exits with status 2 on failure.
build_targets() {
  echo "Building build/$1" >&2
  if [[ -t 2 ]]; then
    ninja -C "$root/build/$1" -j "$(nproc)" "${@:2}" >&2 || exit 2
  else
    NINJA_STATUS='[%f/%t] ' ninja -C "$root/build/$1" -j "$(nproc)" "${@:2}" 2>&1 |
      throttle_progress >&2 || exit 2
  fi
}

# Filters ninja's output: passes diagnostics through, and prints the progress counter every 30 seconds.
throttle_progress() {
  local line next_report_time=$((SECONDS + 30))
  while IFS= read -r line; do
    if [[ $line != \[[0-9]*/[0-9]*\]\ * ]]; then
      [[ $line =~ ^(ninja:\ (Entering|no\ work)|--\ ) ]] || printf '%s\n' "$line"
    elif ((SECONDS >= next_report_time)); then
      echo "${line%% *}"
      next_report_time=$((SECONDS + 30))
    fi
  done
}

# build_command PRESET: installs the dependencies, configures, and builds build/PRESET/bin/ringfence.
build_command() {
  install_packages "${build_packages[@]}"
  configure_preset "$1"
  build_targets "$1" ringfence_command
}

# configure_tests PRESET: installs the dependencies, and configures with the tests and strict warnings.
configure_tests() {
  install_packages "${build_packages[@]}" "${test_packages[@]}"
  configure_preset "$1" -DRINGFENCE_TESTS=ON -DRINGFENCE_STRICT=ON
}
