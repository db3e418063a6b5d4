# shellcheck shell=bash
# Libraries for cross-compilation. Source this after common.sh.

# install_sysroot CPU DEBIAN_ARCHITECTURE: unpacks the project's library dependencies into build/sysroot/CPU.
# apt uses a private state directory, because a multiarch installation would upgrade the host's glibc.
install_sysroot() {
  local sysroot=${root:?}/build/sysroot/$1 package libraries=()
  for package in "${build_packages[@]:?}"; do
    [[ $package != lib* ]] || libraries+=("$package")
  done
  # The marker is written last, so that an interrupted download is repeated.
  [[ ! -f $sysroot/unpacked || $(<"$sysroot/unpacked") != "${libraries[*]}" ]] || return 0

  echo "Downloading the $2 libraries into build/sysroot/$1" >&2
  rm -rf "$sysroot/apt"
  mkdir -p "$sysroot"/apt/{lists,archives}/partial
  touch "$sysroot/apt/status"
  local apt=(apt-get -o "APT::Architecture=$2" -o "APT::Architectures=$2" -o "Dir::State=$sysroot/apt"
    -o "Dir::State::status=$sysroot/apt/status" -o "Dir::Cache=$sysroot/apt")
  run_quietly "${apt[@]}" update
  run_quietly "${apt[@]}" install --download-only --yes --no-install-recommends libstdc++6 "${libraries[@]}"
  for package in "$sysroot"/apt/archives/*.deb; do
    run_quietly dpkg -x "$package" "$sysroot"
  done
  rm -rf "$sysroot/apt"
  echo "${libraries[*]}" >"$sysroot/unpacked"
}
