# shellcheck shell=bash
# Hands images to the node's containerd.

# The name under which containerd looks for a repository. Nothing is fetched from it.
qualified_repository() {
    if [[ $1 != */* ]]; then
        echo "docker.io/library/$1"
    elif [[ ${1%%/*} == *[.:]* || $1 == localhost/* ]]; then
        echo "$1"
    else
        echo "docker.io/$1"
    fi
}

# import_image OCI_LAYOUT_FOLDER REPOSITORY
import_image() {
    local name
    name=$(qualified_repository "$2")
    tar --create --dereference --hard-dereference --directory "$1" oci-layout index.json blobs |
        in_node ctr --namespace k8s.io images import --digests --base-name "$name" - >/dev/null ||
        die "Could not import $1." "$(log_tail "$CLUSTER_STATE/node/containerd.log")"
}
