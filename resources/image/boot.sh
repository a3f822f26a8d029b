#!/bin/bash
# Gives an image what a virtual machine boots from. mmdebstrap runs it with the image's root, whose /boot has init.
# Only the kernel and a few of its modules are taken, so nothing of those packages is installed.
set -euo pipefail

root=$1
# In the order in which they are loaded. A kernel may have some built in.
modules=(virtio_ring virtio virtio_mmio virtio_console virtio_blk squashfs)
export APT_CONFIG=$MMDEBSTRAP_APT_CONFIG

mkdir -p "$root"/tmp/boot/initrd/{bin,dev,modules,root}
cd "$root/tmp/boot"
kernel=$(apt-cache depends linux-image-cloud-amd64 | sed -n 's/^ *Depends: \(linux-image-.*\)/\1/p')
apt-get download -qq -o APT::Sandbox::User=root "$kernel" busybox-static
dpkg-deb --fsys-tarfile linux-image-*.deb | tar --extract --wildcards '*/vmlinuz-*' '*/virtio*.ko*' '*/squashfs.ko*'
dpkg-deb --extract busybox-static_*.deb busybox

find busybox -type f -path '*/bin/busybox' -exec cp {} initrd/bin/ \;
for place in "${!modules[@]}"; do
    file=$(find . -type f -name "${modules[place]}.ko*" -print -quit)
    [[ -z $file ]] || xz --decompress --stdout --force "$file" >"initrd/modules/$place.ko"
done
install -m 755 "$root/boot/init" initrd/init
(cd initrd && find . | bin/busybox cpio -o -H newc) >"$root/boot/initrd"
find . -type f -name 'vmlinuz-*' -exec cp {} "$root/boot/vmlinuz" \;

cd /
rm -r "$root/tmp/boot" "$root/boot/init" "$root/boot/boot.sh"
