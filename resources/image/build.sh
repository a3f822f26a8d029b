#!/bin/bash
# The recipe of a cell image. "countersign image build" runs it in an empty folder, beside init, boot.sh and cell_loader.py.
# Usage: build.sh MIRROR PACKAGE...     An empty MIRROR is Debian's own.
#
# It leaves the same files in three forms: root/ for cells in namespaces, disk.squashfs for virtual machines, and an
# OCI layout for a cluster. The digest of that layout's manifest is the image's.
set -euo pipefail
umask 022
export PATH=$PATH:/usr/sbin:/sbin

step() {
    echo "== $1" >&2
}

make_tar() {
    local mirror=$1 suite=trixie each options=()
    shift
    if grep --quiet '^ID=debian$' /etc/os-release; then
        suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    fi
    for each in doc man info locale; do
        options+=("--dpkgopt=path-exclude=/usr/share/$each/*")
    done
    while read -r each; do
        options+=("--aptopt=$each")
    done < <(apt-config dump | grep -i "^Acquire::.*proxy")
    if [[ $(dpkg --print-architecture) == amd64 ]]; then
        # shellcheck disable=SC2016 # mmdebstrap gives each hook its root.
        options+=('--customize-hook=copy-in init boot.sh cell_loader.py /boot' '--customize-hook=bash "$1/boot/boot.sh" "$1"')
    fi
    # Nothing of this machine's stays in it: not its name, its resolvers or its proxy.
    # shellcheck disable=SC2016 # mmdebstrap gives each hook its root.
    mmdebstrap --variant=essential --include="$*" "${options[@]}" \
        --customize-hook='rm -f "$1/etc/hostname" "$1/etc/resolv.conf" "$1/etc/apt/apt.conf.d/99mmdebstrap"' \
        --customize-hook=': >"$1/etc/apt/sources.list"' \
        "$suite" root.tar ${mirror:+"$mirror"} </dev/null
    rm init boot.sh cell_loader.py
}

# add_blob MEDIA_TYPE FILE: moves the file into the layout, and prints its descriptor.
add_blob() {
    local digest
    digest=$(sha256sum <"$2" | cut -d ' ' -f 1)
    printf '{"mediaType":"application/vnd.oci.image.%s","digest":"sha256:%s","size":%d}' "$1" "$digest" "$(stat -c %s "$2")"
    mv "$2" "blobs/sha256/$digest"
}

make_layout() {
    mkdir -p blobs/sha256
    printf '{"architecture":"%s","os":"linux","config":{"User":"1000:1000"},"rootfs":{"type":"layers","diff_ids":["sha256:%s"]}}' \
        "$(dpkg --print-architecture)" "$(sha256sum <root.tar | cut -d ' ' -f 1)" >config
    zstd --quiet --threads=0 --rm root.tar -o layer
    printf '{"schemaVersion":2,"mediaType":"application/vnd.oci.image.manifest.v1+json","config":%s,"layers":[%s]}' \
        "$(add_blob config.v1+json config)" "$(add_blob layer.v1.tar+zstd layer)" >manifest
    printf '{"schemaVersion":2,"manifests":[%s]}' "$(add_blob manifest.v1+json manifest)" >index.json
    printf '{"imageLayoutVersion":"1.0.0"}' >oci-layout
}

step "1 of 4: fetching and installing the packages"
make_tar "$@"
step "2 of 4: unpacking"
mkdir root
tar --extract --file root.tar --directory root --no-same-owner --no-same-permissions --anchored --exclude './dev/?*'
chmod -R a+rX,ug-s root
step "3 of 4: making its disk"
mksquashfs root disk.squashfs -all-root -no-xattrs -comp lz4 -quiet >&2
step "4 of 4: making its layer"
make_layout
chmod -R a+rX blobs disk.squashfs
