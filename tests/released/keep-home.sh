#!/bin/bash
# keep-home.sh [PROGRAMS [FOLDER]]
# Makes a home with the built programs, and keeps it and its backup here under their version. Run it once for each release.
# Its people, keys and secrets are invented. ReleasedHomesTest opens every home that is kept.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
PATH=$(realpath "${1:-$here/../../build/release/bin}"):$PATH
folder=$(realpath "${2:-$here}")
version=$(countersign --version | grep -o '[0-9][0-9.]*')
kept=$folder/home-$version.tar.gz
[[ ! -e $kept ]] || { echo "$kept is there already, and a released home is never made again." >&2; exit 1; }

work=$(mktemp -d)
servers=()
trap 'countersign stop >/dev/null; kill "${servers[@]}" 2>/dev/null || true; rm -r "$work"' EXIT
cd "$work"
unset COUNTERSIGN_EXECUTOR COUNTERSIGN_TOKEN
export COUNTERSIGN_HOME=$work/home COUNTERSIGN_PASSPHRASE_FILE=$work/passphrase
echo 'a test passphrase' >passphrase
mkdir -p inbox answers home/scan/clamav
chmod 700 home

# serve NAME COMMAND…: starts one of the tests' servers in the folder NAME, which then has its port.
serve() {
    mkdir "$1"
    mkfifo "$1/input" "$1/output"
    (cd "$1" && exec "${@:2}" <>input >output) &
    servers+=($!)
    head -1 "$1/output" >"$1/port"
    [[ -s $1/port ]]
}
serve site /usr/bin/python3 -I "$here/../support/website.py" http
serve mail /usr/bin/python3 -I "$here/../support/mail_server.py" plain
serve tools node "$here/../support/tool-server.mjs" none

# shellcheck source=tests/released/fill-home.sh
source "$here/fill-home.sh"

countersign recovery save recovery.txt
countersign audit checkpoint >checkpoint.note
countersign audit key >log.pem

# Each line of commands is one, and the file of its number has what it answered.
number=0
while read -ra words; do
    countersign "${words[@]}" --json >"answers/$number.json" </dev/null
    number=$((number + 1))
done <commands
countersign approve "$(field waiting.csv id)" --digest "$(field waiting.csv sha256)" --to erp --as analyst --out approval.json
date +%s >made
countersign backup backup

countersign stop
rm home/executor.* home/reserve
tar --create --gzip --owner=0 --group=0 --numeric-owner --file "$kept" \
    home answers inbox commands receipt.json set-receipt.json made passphrase token approval.json checkpoint.note log.pem recovery.txt
tar --create --gzip --owner=0 --group=0 --numeric-owner --file "$folder/backup-$version.tar.gz" backup
echo "Kept in $kept"
