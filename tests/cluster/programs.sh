# shellcheck shell=bash
# Fetches the cluster's programs into $CACHE. They are unpacked, since installing them would start services.

DEBIAN_PACKAGES=(catatonit containerd containernetworking-plugins etcd-server runc runsc)
# Later kubelets refuse a host with cgroup v1.
CONDA_PACKAGES=(kubernetes-{client,node,server}'=1.34')

unpack_debian_packages() (
    mkdir "$1" && cd "$1" || exit
    apt-get download -qq -o APT::Sandbox::User="$(id -un)" "${DEBIAN_PACKAGES[@]}" || exit
    for package in ./*.deb; do
        dpkg-deb --extract "$package" . && rm "$package" || exit
    done
)

# Micromamba would otherwise keep its downloads, and a list of environments, in the home folder.
unpack_kubernetes() {
    HOME=$1/.home micromamba create --quiet --yes --root-prefix "$1.downloads" --prefix "$1" \
        --override-channels --channel conda-forge "${CONDA_PACKAGES[@]}" && rm -rf "$1.downloads" "$1/.home"
}

# fetch_once FOLDER FUNCTION PACKAGE...
fetch_once() {
    local folder=$CACHE/$1 unpack=$2
    shift 2
    [[ $(cat "$folder/.packages" 2>/dev/null) != "$*" ]] || return 0
    echo "Fetching $*" >&2
    rm -rf "$folder"
    "$unpack" "$folder" >&2 || die "Could not fetch $*."
    echo "$*" >"$folder/.packages"
}

fetch_programs() (
    for program in apt-get bwrap ip jq micromamba nsenter openssl pgrep; do
        command -v "$program" >/dev/null || die "The cluster needs $program, which is not on PATH."
    done
    umask 022 # The cluster's users own none of these files.
    mkdir -p "$CACHE"
    exec 9<"$CACHE"
    flock 9
    fetch_once debian unpack_debian_packages "${DEBIAN_PACKAGES[@]}"
    fetch_once kubernetes unpack_kubernetes "${CONDA_PACKAGES[@]}"
)
