# shellcheck shell=bash
# Node and its packages, for the Luau host, the viewer's tests and the linters. Source this after common.sh.

# export_node_path: exports NODE_PATH, and installs nothing.
export_node_path() { export NODE_PATH=${root:?}/build/node/node_modules; }

# install_node_packages: installs ci/node/package.json into build/node, and exports NODE_PATH.
install_node_packages() {
  local node_directory=${root:?}/build/node manifest=$root/ci/node/package.json
  command -v node >/dev/null || install_packages nodejs npm
  # The marker is written last, so that an interrupted installation is repeated.
  if ! cmp -s "$manifest" "$node_directory/installed.json"; then
    command -v npm >/dev/null || install_packages npm
    echo "Installing with npm into build/node" >&2
    mkdir -p "$node_directory"
    cp "$manifest" "$node_directory/package.json"
    run_quietly npm install --prefix "$node_directory" --include=dev --no-package-lock \
      --ignore-scripts --no-audit --no-fund
    cp "$manifest" "$node_directory/installed.json"
  fi
  export_node_path
}
