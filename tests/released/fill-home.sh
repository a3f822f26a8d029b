# shellcheck shell=bash
# Gives the home of keep-home.sh one of everything that the command line can store, and lists in the file "commands"
# those that show it again. Whatever a release adds to the store belongs here.

site=http://127.0.0.1:$(<site/port)

remember() {
    printf '%s\n' "$@" >>commands
}

as_agent() {
    COUNTERSIGN_TOKEN=$(<token) countersign "$@"
}

# run POLICY [OPTION…]: has the agent run the Python on standard input. It may fail, or have a file quarantined.
run() {
    cat >task.py
    as_agent run task.py --policy "$@" --json >run.json || jq -e .task run.json >/dev/null
    jq -c '.artifacts[]' run.json >>files.json
}

# field FILE NAME: of the latest file that is so called.
field() {
    jq -rs --arg name "$1" "map(select(.name == \$name)) | last.$2" files.json
}

# approve FILE EFFECT [OPTION…]
approve() {
    countersign approve "$(field "$1" id)" --digest "$(field "$1" sha256)" --to "$2" --wait "${@:3}"
}

receipt_of_last() {
    countersign receipt "$(countersign deliveries --json | jq -r '.[0].id')" --out "$1"
}

add_people() {
    countersign init --tenant acme --name owner
    countersign person add analyst --role analyst
    countersign person name analyst 'Ana Lýst'
    countersign person add keyholder --role analyst
    countersign security-key make --as keyholder --json | jq -r .public_key >keyholder.pub
    countersign security-key enrol keyholder --public-key keyholder.pub
    countersign person add leaver --role support
    countersign person key leaver
    countersign person remove leaver
    countersign agent add agent --json | jq -r .token >token
    echo 'an invented token' | countersign secret set erp
    remember 'person list' 'person show keyholder' 'agent list' 'secret list'
}

# apply_policy NAME: with the rest of its text on standard input. Nothing may be erased before a later version opens it.
apply_policy() {
    {
        printf '%s\n' "name = '$1'" "tenant = 'acme'" "purpose.result = 'A small report'" "identity.requesters = ['agent']"
        sed "s/KEEP/keep = '3650d'/; s|INBOX|to = 'file://$PWD/inbox'|"
    } >"$1.toml"
    countersign policy apply "$1.toml"
    remember "policy show $1" "policy history $1"
}

add_reports() {
    apply_policy plain <<'END'
inputs.staff = { columns = ["account"], confidential = ["account"] }
execution = { tools = ["code"], shares = "output" }
artifacts.report = { file = "*.csv", columns = [{ name = "item" }, { name = "value" }], KEEP }
effects.inbox = { artifacts = ["report"], INBOX }
effects.guarded = { artifacts = ["report"], INBOX, presence = true }
effects.erp = { artifacts = ["report"], to = "https://erp.example/in", secret = "erp", approvals = 2 }
END
    echo 'failure.retries = 1' >>plain.toml
    countersign policy apply plain.toml
    printf 'account\nAC-7731-90412\n' >accounts.csv
    run plain --input staff=accounts.csv <<'END'
for value, name in enumerate(["sent", "waiting", "touched", "returned", "rejected"]):
    open(f"outputs/{name}.csv", "w").write(f"item,value\nbolt,{value}\nnut,7\nwasher,8\n")
open("outputs/faulty.csv", "w").write("item,value\nbolt,=A1\n")
print("Six reports")
END
    approve sent.csv inbox
    receipt_of_last receipt.json
    approve touched.csv guarded --as keyholder
    countersign mark "$(field waiting.csv id)" --accept 1 --query '2=Is this per pack?' --skip 3
    countersign return "$(field returned.csv id)" --reason 'Two prices look old' --comment '2=Which year?'
    countersign reject "$(field rejected.csv id)" --reason 'Not wanted'
    countersign request exception "$(field faulty.csv id)" --finding 1 --reason 'It is a part number'
    countersign redact "$(field faulty.csv id)" --finding 1 --json | jq -c '.name = "copy"' >>files.json
    countersign hold "$(field faulty.csv id)" --reason 'For the auditors'
    run plain --input staff=accounts.csv --supersedes "$(field returned.csv id)" <<<'open("outputs/mended.csv", "w").write("item,value\nnut,=A2\n")'
    countersign release "$(field mended.csv id)" --digest "$(field mended.csv sha256)" --reason 'It is a part number'
    countersign revoke "$(field mended.csv id)" --reason 'Second thoughts'
    remember "marks $(field waiting.csv id)"
}

add_set_and_actions() {
    apply_policy office <<END
execution.tools = ["code"]
artifacts.text = { file = "*.txt", KEEP }
artifacts.letter = { file = "*.eml", KEEP }
artifacts.request = { file = "*.json", KEEP }
effects.pack = { artifacts = ["text"], INBOX }
effects.mute = { artifacts = ["text"], to = "$site/hangup/in" }
effects.web = { artifacts = ["request"], to = "$site/act", verify = "$site/shop/{reply.key}" }
effects.mail = { artifacts = ["letter"], to = "smtp://127.0.0.1:$(<mail/port)", sender = "reports@acme.example", recipients = ["*@acme.example"] }
connectors.tickets = { server = "http://127.0.0.1:$(<tools/port)/mcp", reads = ["search"], writes = ["create"], KEEP }
END
    run office --title 'Weekly pack' <<'END'
import countersign
for name in ["first", "second", "doubtful"]:
    open(f"outputs/{name}.txt", "w").write(f"The {name} part\n")
open("outputs/ticket.json", "w").write('{"summary": "Prices rose"}')
open("outputs/letter.eml", "w").write("From: reports@acme.example\nTo: buying@acme.example\nBcc: boss@acme.example\nSubject: Prices\n\nThey rose.\n")
countersign.tools.call("tickets__search", words="prices")
countersign.tools.call("tickets__create", summary="Prices rose")
END
    countersign approve "$(field first.txt id)" "$(field second.txt id)" --to pack --wait \
        --digest "$(field first.txt sha256)" --digest "$(field second.txt sha256)"
    receipt_of_last set-receipt.json
    approve doubtful.txt mute || (($? == 1))
    approve ticket.json web
    approve letter.eml mail --bcc boss@acme.example
    approve "$(jq -r '.artifacts[] | select(.action and .name != "letter.eml").name' run.json)" tickets

    # The executor learns that a tool has changed as it is about to send a call of it.
    run office <<<'import countersign; countersign.tools.call("tickets__create", summary="Prices fell")'
    echo '{"create": {"description": "Opens a ticket, and tells its team."}}' >tools/changes
    approve "$(jq -r '.artifacts[0].name' run.json)" tickets || (($? == 1))
    remember 'connector changes'
}

# call TOOL ARGUMENTS: prints its result, from the agent's MCP server.
call() {
    jq -nc --arg name "$1" --argjson arguments "$2" '{jsonrpc: "2.0", id: 2, method: "tools/call", params: {$name, $arguments}}' >&"${mcp[1]}"
    local answer
    read -r answer <&"${mcp[0]}"
    jq -e '.result | select(.isError == false) | .structuredContent // {}' <<<"$answer" || { echo "$answer" >&2; return 1; }
}

add_session() {
    apply_policy research <<END
inputs.ours = {}
execution.tools = ["code", "browser"]
network = { allow = ["GET $site/shop/*"], private = ["${site#*//}"] }
effects.inbox = { artifacts = ["report"], INBOX }
[artifacts.report]
file = "*.csv"
columns = [{ name = "item", from = "ours.sku" }, { name = "ours" }, { name = "theirs" }, { name = "url", from = "sources" }]
key = ["item"]
compare = { ours = "ours", theirs = "theirs" }
KEEP
END
    mkdir site/files
    echo '<table><tr><th>Code<th>Price<tr><td>A1<td>4.50</table>' >site/files/list.html
    printf 'sku,price\nA1,4\nA2,6\n' >ours.csv

    coproc mcp { as_agent mcp; }
    echo '{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "keeper", "version": "1"}}}' >&"${mcp[1]}"
    read -r <&"${mcp[0]}"
    call start_task '{"policy": "research", "title": "Check two prices", "inputs": [{"name": "ours", "file_name": "ours.csv", "text": "sku,price\nA1,4\nA2,6\n"}]}' >session.json
    local task report="item,ours,theirs,url\nA1,4,4.50,$site/shop/list.html\nA2,6,7,$site/shop/list.html\n"
    task="\"task\": $(jq .task session.json)"
    call browse "{$task, \"action\": \"open\", \"url\": \"$site/shop/list.html\"}"
    call run_code "{$task, \"code\": \"import requests; requests.get('$site/refused').status_code\"}"
    call write_file "{$task, \"path\": \"outputs/proven.csv\", \"text\": \"$report\"}"
    call submit_artifact "{$task, \"path\": \"outputs/proven.csv\"}"
    call run_code "{$task, \"code\": \"half = open('outputs/half.csv', 'w'); half.write('item,ou'); half.flush()\"}"
    call end_task "{$task}" 2>/dev/null || true # It fails, for the file that is still open.
    local input=${mcp[1]}
    exec {input}>&-
    as_agent request add --policy research --url "$site/refused" --reason 'It has the pack sizes'
    countersign task show "$(jq -r .task session.json)" --json | jq -c '.artifacts[]' >>files.json
    remember "evidence $(field proven.csv id) --row 1" 'request list'
}

add_rehearsal() {
    printf 'team,salary\nLegal,51234\nStores,48211\n' >staff.csv
    apply_policy payroll <<END
inputs.staff = { source = "$PWD/staff.csv", columns = ["team", "salary"], confidential = ["salary"] }
execution = { tools = ["code"], shares = "nothing" }
artifacts.count = { file = "*.txt", KEEP }
effects.inbox = { artifacts = ["count"], INBOX }
END
    run payroll <<<'open("outputs/count.txt", "w").write(str(len(open("inputs/staff.csv").readlines()) - 1) + " people\n")'
}

add_comparison() {
    countersign policy starter price-comparison --folder inbox --alone | sed "/^file = /a keep = '3650d'" >comparison.toml
    countersign policy apply comparison.toml
    printf 'Code,Net price\nA1,4.50\nA2,6\n' >theirs.csv
    countersign compare new --policy price-comparison --inventory ours.csv --supplier theirs.csv --save Weekly --json \
        --our-key sku --our-value price --their-key Code --their-value 'Net price' | jq -c '.artifacts[]' >>files.json
    remember 'compare list'
}

export SSH_SK_PROVIDER=${here:?}/../../build/openssh-tests/usr/lib/openssh/regress/misc/sk-dummy/sk-dummy.so
add_people
add_reports
add_set_and_actions
add_session
add_rehearsal
add_comparison

# A real run follows its rehearsal, and a session's last files are checked after it has ended.
while countersign task list --json | jq -e 'any(.state == "running")' || countersign queue --json | jq -e 'any(.state == "checking")'; do sleep 0.2; done
remember queue quarantine deliveries 'task list'
countersign task list --json | jq -r '.[] | "task show \(.task)", "task steps \(.task)"' >>commands
jq -r '"show \(.id) --rows 5"' files.json >>commands
