#!/bin/bash
# Makes a small home with the built programs, and keeps it here under their version. Run it once for each release.
# Its people, keys and secret are invented. ReleasedHomesTest opens every home that is kept.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
PATH=$here/../../build/release/bin:$PATH
kept=$here/home-$(countersign --version | grep -o '[0-9][0-9.]*').tar.gz
[[ ! -e $kept ]] || { echo "$kept is there already, and a released home is never made again." >&2; exit 1; }

work=$(mktemp -d)
trap 'countersign stop >/dev/null; rm -r "$work"' EXIT
cd "$work"
unset COUNTERSIGN_EXECUTOR COUNTERSIGN_TOKEN
export COUNTERSIGN_HOME=$work/home COUNTERSIGN_PASSPHRASE_FILE=$work/passphrase
echo 'a test passphrase' >passphrase
mkdir -p inbox answers home/scan/clamav
chmod 700 home

cat >policy.toml <<END
name = "plain"
tenant = "acme"
purpose.result = "A small report"
inputs.staff = { columns = ["account"], confidential = ["account"] }
execution = { tools = ["code"], shares = "output" }
identity.requesters = ["agent"]
artifacts.report = { file = "*.csv", columns = [{ name = "item" }, { name = "value" }], keep = "3650d" }
effects.inbox = { artifacts = ["report"], to = "file://$work/inbox" }
effects.erp = { artifacts = ["report"], to = "https://erp.example/in", secret = "erp", approvals = 2 }
END
cat >task.py <<'END'
for name, value in [("sent", 1), ("waiting", 2), ("faulty", "=A1")]:
    open(f"outputs/{name}.csv", "w").write(f"item,value\nbolt,{value}\n")
print("Three reports")
END
printf 'account\nAC-7731-90412\n' >staff.csv

countersign init --tenant acme --name owner
countersign person add analyst --role analyst
countersign agent add agent --json | jq -r .token >token
echo 'an invented token' | countersign secret set erp
countersign policy apply policy.toml
echo 'failure.retries = 1' >>policy.toml
countersign policy apply policy.toml
COUNTERSIGN_TOKEN=$(<token) countersign run --policy plain --input staff=staff.csv task.py --json >run.json || (($? == 3))

field() {
    jq -r ".artifacts[] | select(.name == \"$1.csv\") | .$2" run.json
}
countersign approve "$(field sent id)" --digest "$(field sent sha256)" --to inbox --wait
countersign approve "$(field waiting id)" --digest "$(field waiting sha256)" --to erp --as analyst --out approval.json
delivery=$(countersign deliveries --json | jq -r '.[0].id')
countersign receipt "$delivery" --out receipt.json
countersign audit checkpoint >checkpoint.note
countersign audit key >log.pem

# Each line is a command, and the file of its number has what it answered.
{
    printf '%s\n' queue quarantine deliveries 'person list' 'policy history plain' 'policy show plain' 'secret list'
    echo "task show $(jq -r .task run.json)"
    jq -r '.artifacts[] | "show \(.id) --rows 5"' run.json
} >commands
number=0
while read -ra words; do
    countersign "${words[@]}" --json >"answers/$number.json" </dev/null
    number=$((number + 1))
done <commands
date +%s >made
countersign backup backup

countersign stop
rm home/executor.* home/reserve
tar --create --gzip --owner=0 --group=0 --numeric-owner --file "$kept" \
    home answers inbox commands made passphrase token approval.json receipt.json checkpoint.note log.pem
tar --create --gzip --owner=0 --group=0 --numeric-owner --file "${kept/\/home-//backup-}" backup
echo "Kept in $kept"
