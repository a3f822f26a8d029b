#!/bin/bash
# Tries a real image, an emulated virtual machine and a real cluster. It takes root, and about half an hour.
# Usage: tests/backends/run.sh [image | machine | cluster | bench]...
set -euo pipefail
cd "$(dirname "$0")/../.."
source packaging/prepare.sh

bin=$PWD/${BUILD:-build/release}/bin
repository=registry.invalid/countersign/cell
export COUNTERSIGN_TEST_HOME=$PWD/build/backends

# Gives the executor the rights that are shipped, and no others.
join_cluster() {
    local handler config=$COUNTERSIGN_TEST_HOME/kubeconfig
    kubectl apply --filename packaging/kubernetes/cells.yaml
    for handler in second missing; do
        jq --null-input --arg handler "$handler" '{apiVersion: "node.k8s.io/v1", kind: "RuntimeClass", metadata: {name: $handler}, $handler}' |
            kubectl apply --filename -
    done
    kubectl config view --raw --flatten --output json |
        jq --arg token "$(kubectl --namespace countersign-cells create token executor --duration 4h)" '.users[].user = {$token}' >"$config"
    cat >"$COUNTERSIGN_TEST_HOME/cluster.toml" <<END
kubeconfig = "$config"
namespace = "countersign-cells"
repository = "$repository"
image = "usual"
runtime_classes = { microvm = "second", gvisor = "missing" }
spares = $1
END
}

under_cluster() {
    tests/cluster/with-cluster.sh --image "$(realpath "$COUNTERSIGN_TEST_HOME/images/named/usual")" "$repository" -- tests/backends/run.sh "$1"
}

if [[ ${1-} != in-* ]]; then
    install_missing "${TEST_PACKAGES[@]}" mmdebstrap qemu-system-x86 squashfs-tools xz-utils zstd procps
    [[ -n ${BUILD-} ]] || build release all
    [[ -d $COUNTERSIGN_TEST_HOME/images/named/usual ]] ||
        COUNTERSIGN_HOME=$COUNTERSIGN_TEST_HOME "$bin/countersign" image build usual chromium fonts-dejavu-core
fi
(($#)) || set -- image machine cluster
failed=0

for part in "$@"; do
    case $part in
    image)
        COUNTERSIGN_TEST_CELLS="image script,image session,image gVisor script" "$bin/core-tests" CellTest || failed=1
        "$bin/backend-tests" MachineTest theDemoRunsInAnImage || failed=1
        ;;
    machine)
        COUNTERSIGN_TEST_CELLS="machine script,machine session" QTEST_FUNCTION_TIMEOUT=1800000 "$bin/core-tests" CellTest || failed=1
        QTEST_FUNCTION_TIMEOUT=1800000 "$bin/backend-tests" MachineTest || failed=1
        ;;
    cluster) under_cluster in-cluster || failed=1 ;;
    bench) under_cluster in-bench ;;
    in-cluster)
        join_cluster 0
        COUNTERSIGN_TEST_CELLS="Pod script,Pod session" "$bin/core-tests" CellTest || failed=1
        "$bin/backend-tests" PodTest || failed=1
        ;;
    in-bench)
        join_cluster 4
        "$bin/session-bench" --remote
        ;;
    *) die "Usage: $0 [image | machine | cluster | bench]..." ;;
    esac
done
exit "$failed"
