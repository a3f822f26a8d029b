# shellcheck shell=bash disable=SC2034 # The scripts that source this use its variables.
# What the scripts inside and outside the node have in common.

NODE_NAME=node
NODE_ADDRESS=10.200.0.1
NODE_PATH=/opt/kubernetes/bin:/opt/debian/usr/bin:/usr/sbin:/usr/bin
# The node's name for $CLUSTER_STATE/node, the one folder of the host's in which it can write.
SHARED=/shared
PATIENCE_SECONDS=120

die() {
    printf '%s\n' "$@" >&2
    exit 1
}

# Repeats a command until it succeeds, or fails when patience runs out.
await() {
    local deadline=$((SECONDS + PATIENCE_SECONDS))
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.2
    done
}

log_tail() {
    echo "The end of ${1##*/}:"
    tail --lines 20 "$1" | cut --characters -400
}

# Runs a command inside the node, from outside.
in_node() {
    nsenter --target "$(<"$CLUSTER_STATE/init.pid")" --all env --ignore-environment PATH="$NODE_PATH" "$@"
}
