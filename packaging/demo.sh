#!/bin/bash
# Installs what is missing, builds the programs and opens the demo.
set -euo pipefail
cd "$(dirname "$0")/.."
source packaging/prepare.sh

case "$*" in
"" | --headless) ;;
*) die "Usage: packaging/demo.sh [--headless]" ;;
esac
if [[ -z $* && -z ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
    echo "There is no display, so the demo will run in the terminal."
    set -- --headless
fi

# shellcheck disable=SC2119 # It needs nothing beyond what the programs do.
install_missing
check_cells_can_start
build release programs
exec build/release/bin/countersign demo "$@"
