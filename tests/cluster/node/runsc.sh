#!/bin/bash
# Lets runc's shim drive gVisor, which Debian ships without a shim of its own. The shim calls it as:
#   runsc.sh --root FOLDER --log FILE --log-format json VERB [OPTION]... CONTAINER
set -euo pipefail

# This gVisor's own network stack takes every network namespace of a recent kernel for the host's, and refuses it.
# So it uses the kernel's sockets, in the Pod's namespace.
runsc=(runsc --ignore-cgroups --network host "${@:1:6}")
shift 6

end_with_container() {
    while [[ $("${runsc[@]}" state "$1" | jq --raw-output .status) == created ]]; do
        sleep 0.1
    done
    exit "$("${runsc[@]}" wait "$1" | jq --slurp '.[0].exitStatus // 137')"
}

case $1 in
create) # create --bundle FOLDER --pid-file FILE CONTAINER
    "${runsc[@]}" "$@"
    # The shim takes a process's end for the container's, but all of a Pod's containers share one process.
    end_with_container "${!#}" &>/dev/null &
    echo -n $! >"$5"
    ;;
start)
    # The container inherits these streams, and the shim would wait for them to close.
    exec "${runsc[@]}" "$@" &>/dev/null
    ;;
kill)
    # The shim recognises a container that has already ended by runc's words for it.
    "${runsc[@]}" "$@" 2>&1 | sed 's/sandbox is not running/container not running/'
    ;;
*)
    exec "${runsc[@]}" "$@"
    ;;
esac
