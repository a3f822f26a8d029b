#!/bin/bash
# Runs every benchmark beside its peer, or those that are named. All of them take about half an hour.
set -euo pipefail
cd "$(dirname "$0")/.."
source packaging/prepare.sh

all=(check compare report desk home workbook drawing session carry web delivery action scale load growth)
for name in "$@"; do
    [[ " ${all[*]} " == *" $name "* ]] || die "Usage: packaging/bench.sh [NAME...], from: ${all[*]}"
done
(($#)) || set -- "${all[@]}"

install_missing "${TEST_PACKAGES[@]}" poppler-utils python3-ipykernel
command -v npm >/dev/null || install_missing npm
[[ -d tests/clients/node_modules ]] || npm ci --prefix tests/clients --loglevel error
peers=$PWD/build/peers
if ! [[ -x $peers/bin/frictionless && -x $peers/bin/duckdb ]]; then
    command -v micromamba >/dev/null || die "Three of the peers come from conda-forge. Install micromamba."
    micromamba create --quiet --yes --prefix "$peers" --channel conda-forge frictionless duckdb-cli python-calamine
fi
export PATH=$PATH:$peers/bin
check_cells_can_start
build release all

for name in "$@"; do
    printf '\n== %s\n' "$name"
    bench=build/release/bin/$name-bench
    case $name in
    report | desk | home | growth) tests/support/desktop.sh "$bench" ;;
    workbook) "$bench" "$peers/bin/python" ;;
    web) "$bench" "$PWD/tests/clients/node_modules/playwright-core" ;;
    load) QT_QPA_PLATFORM=offscreen "$bench" ;;
    *) "$bench" ;;
    esac
done
