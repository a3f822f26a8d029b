#!/bin/bash
# Starts a one-node Kubernetes cluster, runs a command in its network, and takes it down again. See README.md.
# shellcheck disable=SC2317 # Functions are called through trap and await.
set -euo pipefail

HERE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd -P)
CACHE=$(cd "$HERE/../.." && pwd -P)/build/cluster
# shellcheck source=tests/cluster/node/common.sh
source "$HERE/node/common.sh"
# shellcheck source=tests/cluster/programs.sh
source "$HERE/programs.sh"
# shellcheck source=tests/cluster/images.sh
source "$HERE/images.sh"

usage() {
    die "Usage: $0 [--image OCI_LAYOUT_FOLDER REPOSITORY]... -- COMMAND..."
}

take_down() {
    local child
    trap '' HUP INT TERM
    for child in $command_pid $keeper_pid; do
        kill "$child" 2>/dev/null || true
        wait "$child" 2>/dev/null || true
    done
    rm -rf "$CLUSTER_STATE"
}

has_come_up() {
    kill -0 "$keeper_pid" 2>/dev/null || die "The cluster did not start."
    [[ -e $CLUSTER_STATE/node/$1 ]]
}

folders=() repositories=()
while [[ ${1-} == --image ]]; do
    (($# >= 3)) || usage
    [[ -f $2/index.json && -f $2/oci-layout && -d $2/blobs ]] || die "$2 is not an OCI image layout."
    folders+=("$2") repositories+=("$3")
    shift 3
done
[[ ${1-} == -- && $# -ge 2 ]] || usage
shift
((EUID == 0)) || die "It takes root to lend the cluster a range of users, and to join its network from outside."

fetch_programs

command_pid='' keeper_pid=''
CLUSTER_STATE=$(mktemp --directory --tmpdir cluster.XXXXXX)
export CLUSTER_STATE
trap take_down EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

# With a session of its own the cluster outlasts a Ctrl-C, so that the command can still use it to clean up.
setpriv --pdeathsig TERM setsid "$HERE/keeper.sh" "$CACHE" >&2 &
keeper_pid=$!

# The node gives up first, and knows which log to show.
PATIENCE_SECONDS=$((PATIENCE_SECONDS * 3))
await has_come_up runtime-ready || die "The cluster did not start in time."
for index in "${!folders[@]}"; do
    import_image "${folders[index]}" "${repositories[index]}"
done
await has_come_up ready || die "The cluster did not start in time."

# In the background, since Bash handles no signal while it waits for a command in the foreground.
setpriv --pdeathsig TERM nsenter --target "$(<"$CLUSTER_STATE/init.pid")" --net env --default-signal=INT,QUIT \
    KUBECONFIG="$CLUSTER_STATE/node/admin.kubeconfig" KUBECACHEDIR="$CLUSTER_STATE/kubectl" \
    CLUSTER_NODE_ADDRESS="$NODE_ADDRESS" PATH="$HERE/bin:$CACHE/kubernetes/bin:$PATH" "$@" <&0 &
command_pid=$!
status=0
wait "$command_pid" || status=$?
command_pid=''
exit "$status"
