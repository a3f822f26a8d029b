#!/bin/bash
# keeper.sh CACHE
# Confines the node, and clears it away on SIGTERM, which comes even if with-cluster.sh is killed outright.
# shellcheck disable=SC2317 # Functions are called through trap and await.
set -euo pipefail

HERE=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=tests/cluster/node/common.sh
source "$HERE/node/common.sh"

# Above the ranges that useradd and systemd hand out. The host's root is not among the node's users, so the
# kernel would refuse the node a global setting or a cgroup even through a writable mount.
FIRST_ID=1879048192
ID_COUNT=65536

clear_away() {
    trap '' TERM
    # The kernel ends everything in a process namespace along with its first process.
    kill -KILL "${init:-$sandbox}" "$holder" 2>/dev/null || true
    wait 2>/dev/null
    rm -rf "$CLUSTER_STATE"
}

has_own_users() {
    [[ ! /proc/$1/ns/user -ef /proc/self/ns/user ]]
}

find_init() {
    local starter
    kill -0 "$sandbox" 2>/dev/null || die "$(<"$CLUSTER_STATE/init.log")"
    starter=$(pgrep --parent "$sandbox") && init=$(pgrep --parent "$starter")
}

holder='' sandbox='' init=''
trap clear_away EXIT
trap 'exit 0' TERM
install --directory --owner "$FIRST_ID" --group "$FIRST_ID" "$CLUSTER_STATE/node"

setpriv --pdeathsig KILL unshare --user sleep infinity &
holder=$!
disown
await has_own_users "$holder"
echo "0 $FIRST_ID $ID_COUNT" >"/proc/$holder/uid_map"
echo "0 $FIRST_ID $ID_COUNT" >"/proc/$holder/gid_map"

# Bubblewrap only arranges the files. It does so before the user namespace is entered, which locks what is
# read-only. /proc is left to init.sh: with a locked mount over any part of it, no container could mount its own.
bwrap --die-with-parent --clearenv --setenv PATH "$NODE_PATH" --chdir / \
    --ro-bind /usr /usr --symlink usr/bin /bin --symlink usr/sbin /sbin --symlink usr/lib /lib \
    --symlink usr/lib64 /lib64 --ro-bind /sys /sys --bind /proc /proc --dev /dev \
    --dir /etc --dir /run --dir /tmp --dir /var --dir /opt \
    --ro-bind "$1/debian" /opt/debian --ro-bind "$1/kubernetes" /opt/kubernetes --ro-bind "$HERE/node" /opt/node \
    --bind "$CLUSTER_STATE/node" "$SHARED" \
    nsenter --target "$holder" --user setpriv --pdeathsig KILL \
    unshare --cgroup --ipc --mount --net --pid --uts --mount-proc --kill-child /opt/node/init.sh \
    >"$CLUSTER_STATE/init.log" 2>&1 &
sandbox=$!
await find_init
echo "$init" >"$CLUSTER_STATE/init.pid"
wait "$sandbox" || true
init='' sandbox=''
die "$(<"$CLUSTER_STATE/init.log")"
