# shellcheck shell=bash
# Makes the image that holds a Pod's namespaces open, from Debian's statically linked catatonit.

import_pause_image() (
    mkdir /tmp/pause && cd /tmp/pause || exit
    tar --create --file layer.tar --directory /opt/debian/usr/bin catatonit
    jq --null-input --arg layer "sha256:$(sha256sum <layer.tar | cut -d ' ' -f 1)" \
        --arg architecture "$(kubectl version --client --output json | jq -r '.clientVersion.platform[6:]')" \
        '{os: "linux", $architecture, config: {Entrypoint: ["/catatonit", "-P"], User: "65535"},
          rootfs: {type: "layers", diff_ids: [$layer]}}' >config.json
    echo '[{"Config": "config.json", "RepoTags": ["localhost/pause:1"], "Layers": ["layer.tar"]}]' >manifest.json
    tar --create manifest.json config.json layer.tar | ctr --namespace k8s.io images import - >/dev/null ||
        die "Could not import the pause image." "$(log_tail "$SHARED/containerd.log")"
)
