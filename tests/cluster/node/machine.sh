# shellcheck shell=bash
# Makes the node's namespaces look enough like a machine.

# A kubelet with the host's root among its users would rewrite the host's kernel settings.
check_confinement() {
    local outer_id
    read -r _ outer_id _ </proc/self/uid_map
    (($$ == 1 && outer_id != 0)) || die "The node runs only under with-cluster.sh."
}

prepare_machine() {
    local folder
    mount --bind -o ro /proc/sys /proc/sys
    # Everything that the node stores is in memory, and goes with the mount namespace.
    for folder in /etc /run /tmp /var; do
        mount -t tmpfs -o mode=755 tmpfs "$folder"
    done
    mount --make-rshared /
    mkdir -p /var/lib /var/log
    ln -s /run /var/run

    hostname "$NODE_NAME"
    echo "127.0.0.1 localhost $NODE_NAME" >/etc/hosts
    echo "root:x:0:0::/tmp:/bin/sh" >/etc/passwd
    echo "root:x:0:" >/etc/group
    openssl rand -hex 16 >/etc/machine-id
    touch /etc/resolv.conf

    # Pods join this bridge, and no interface leads anywhere else.
    ip link set lo up
    ip link add pods address 02:00:00:00:00:01 type bridge
    ip address add "$NODE_ADDRESS/16" dev pods
    ip link set pods up
    # A copy, since containerd watches the folder and would lose its network whenever the checkout changed.
    install -D --mode 644 /opt/node/pods.conflist /etc/cni/net.d/pods.conflist
}
