#!/bin/bash
# Installs what is missing, builds everything and runs the tests. "debug" runs them under the sanitizers.
set -euo pipefail
cd "$(dirname "$0")/.."
source packaging/prepare.sh

preset=${1:-release}
[[ $# -le 1 && ($preset == release || $preset == debug) ]] || die "Usage: packaging/test.sh [debug]"

install_missing "${TEST_PACKAGES[@]}"
unpack_dummy_security_key
check_cells_can_start
build "$preset" all

# No test hears from an executor as it ends, so the debug preset has the sanitizers write to files.
rm -f build/"$preset"/sanitizer.*
status=0
ctest --preset "$preset" --parallel 2 --no-tests=error || status=$?
if grep --no-messages '' build/"$preset"/sanitizer.*; then
    die "The sanitizers made the reports above."
fi
exit "$status"
