#!/bin/bash
# Installs what is missing, builds everything and runs the tests. "debug" runs them under the sanitizers.
set -euo pipefail
cd "$(dirname "$0")/.."
source packaging/prepare.sh

preset=${1:-release}
[[ $# -le 1 && ($preset == release || $preset == debug) ]] || die "Usage: packaging/test.sh [debug]"

install_missing "${TEST_PACKAGES[@]}"
check_cells_can_start
build "$preset" all
ctest --preset "$preset" --parallel 2 --no-tests=error
