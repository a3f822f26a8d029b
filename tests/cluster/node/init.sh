#!/bin/bash
# The node's first process: starts the services in order, and ends when any of them does.
set -euo pipefail

# shellcheck source=tests/cluster/node/common.sh
source /opt/node/common.sh
# shellcheck source=tests/cluster/node/machine.sh
source /opt/node/machine.sh
# shellcheck source=tests/cluster/node/credentials.sh
source /opt/node/credentials.sh
# shellcheck source=tests/cluster/node/pause-image.sh
source /opt/node/pause-image.sh

declare -A services

start() {
    "$@" >"$SHARED/$1.log" 2>&1 &
    services[$1]=$!
    echo $! >"$SHARED/$1.pid"
}

check_services() {
    local name
    for name in "${!services[@]}"; do
        kill -0 "${services[$name]}" 2>/dev/null || die "The cluster's $name ended." "$(log_tail "$SHARED/$name.log")"
    done
}

succeeds() {
    check_services
    "$@" >/tmp/answer 2>&1
}

# await_service NAME COMMAND...
await_service() {
    await succeeds "${@:2}" || die "The cluster's $1 is not ready: $(</tmp/answer)" "$(log_tail "$SHARED/$1.log")"
}

node_takes_pods() {
    kubectl get node "$NODE_NAME" --output json |
        jq --exit-status '.spec.taints == null and any(.status.conditions[]; .type == "Ready" and .status == "True")'
}

check_confinement
umask 022
prepare_machine
make_credentials
export HOME=/tmp KUBECONFIG=$SHARED/admin.kubeconfig

start etcd --data-dir /var/lib/etcd --logger zap --log-level warn \
    --listen-client-urls http://127.0.0.1:2379 --advertise-client-urls http://127.0.0.1:2379 \
    --listen-peer-urls http://127.0.0.1:2380 --initial-advertise-peer-urls http://127.0.0.1:2380 \
    --initial-cluster default=http://127.0.0.1:2380
start containerd --config /opt/node/containerd.toml
start kube-apiserver --etcd-servers http://127.0.0.1:2379 --advertise-address "$NODE_ADDRESS" \
    --service-cluster-ip-range 10.201.0.0/24 --authorization-mode Node,RBAC --enable-admission-plugins NodeRestriction \
    --client-ca-file "$PKI/ca.crt" --tls-cert-file "$PKI/server.crt" --tls-private-key-file "$PKI/server.key" \
    --kubelet-certificate-authority "$PKI/ca.crt" --kubelet-preferred-address-types InternalIP \
    --kubelet-client-certificate "$PKI/admin.crt" --kubelet-client-key "$PKI/admin.key" \
    --service-account-issuer https://cluster.invalid --service-account-key-file "$PKI/tokens.key" \
    --service-account-signing-key-file "$PKI/tokens.key"

await_service containerd test -S /run/containerd/containerd.sock
import_pause_image
touch "$SHARED/runtime-ready"

await_service kube-apiserver kubectl get --raw /readyz --request-timeout 5s
start kubelet --config /opt/node/kubelet.yaml --kubeconfig "$PKI/kubelet.kubeconfig" --node-ip "$NODE_ADDRESS"
start kube-controller-manager --kubeconfig "$KUBECONFIG" --leader-elect=false --secure-port 0 \
    --root-ca-file "$PKI/ca.crt" --service-account-private-key-file "$PKI/tokens.key" \
    --flex-volume-plugin-dir /var/lib/volume-plugins
start kube-scheduler --kubeconfig "$KUBECONFIG" --leader-elect=false --secure-port 0

await_service kube-controller-manager kubectl get serviceaccount/default configmap/kube-root-ca.crt
await_service kubelet node_takes_pods
touch "$SHARED/ready"

while true; do
    wait -n || true
    check_services
done
