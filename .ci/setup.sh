# shellcheck shell=bash
# Sourced by the checks: moves to the repository's root, and installs what they need.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
export PATH="$PWD/node_modules/.bin:$PATH" TURBO_TELEMETRY_DISABLED=1

# Installs the workspace's packages and builds them. Both are quick the second time.
build_workspace() {
  npm run --silent setup
}

# use_conda NAME PACKAGE...: puts conda-forge's builds of the packages on the PATH, installing them on first use.
use_conda() {
  local prefix
  prefix="${XDG_CACHE_HOME:-$HOME/.cache}/fair/$1-$(echo "$*" | cksum | cut -d' ' -f1)"
  shift
  if [ ! -f "$prefix/complete" ]; then
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
    touch "$prefix/complete"
  fi
  export PATH="$prefix/bin:$PATH" CONDA_PREFIX="$prefix"
}

use_scikit_learn() {
  use_conda scikit-learn python=3.12 scikit-learn=1.9 pandas=3.0 pytest=9
}

# R, with the table that two guides start from.
use_aer() {
  use_conda aer r-aer=1.2
}
