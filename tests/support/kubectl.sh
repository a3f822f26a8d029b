#!/bin/bash
# Stands in for kubectl and its cluster where there is none. Its Pod is a sandbox with this machine's own programs.
# The file "kubeconfig" says how it behaves. tests/cluster has the real thing.
set -eu
config=$2
verb=$5
shift 5
echo "$verb $*" | head -1 >>"$config.log"
manner=$(<"$config")

if [[ $manner == unreachable ]]; then
    echo "The connection to the server was refused" >&2
    exit 1
fi
case $verb in
create) cat >"$config.pod" ;;
get) [[ $manner == evicting ]] || echo found ;;
exec)
    echo $$ >"$config.pid"
    shift 4
    walls=(bwrap --unshare-all --unshare-user --uid 1000 --gid 1000 --die-with-parent --ro-bind / / --proc /proc --dev /dev
        --tmpfs /tmp --chdir /)
    [[ $manner != "no namespaces" ]] || walls+=(--disable-userns)
    ((EUID != 0)) || walls=(setpriv --reuid 65534 --regid 65534 --clear-groups "${walls[@]}")
    # shellcheck disable=SC2016 # The Pod's first process, and beside it the command.
    exec "${walls[@]}" bash -c '"${@:1:$#-1}" keep & exec "$@"' pod "$@"
    ;;
esac
