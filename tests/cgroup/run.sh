#!/bin/bash
# Runs the tests of cells' memory in a cgroup that systemd has delegated: on Debian's kernel, in an emulated machine
# that sees this one's /usr and the build, read-only. It needs qemu-system-x86, busybox-static, cpio and systemd.
# Any arguments name tests of CellTest, to run in place of the usual ones.
set -euo pipefail
programs=$(realpath "$(dirname "$0")/../../build/release/bin")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

apt-get -qq download "$(apt-cache depends linux-image-amd64 | awk '/Depends: linux-image/ { print $2 }')" 2> /dev/null
dpkg-deb --extract linux-image-*.deb kernel
mkdir -p first/{bin,modules,root,etc/systemd/system}
cp /bin/busybox first/bin
modules="virtio_ring virtio virtio_pci_legacy_dev virtio_pci_modern_dev virtio_pci netfs fscache 9pnet 9pnet_virtio 9p"
for module in $modules; do
    find kernel -name "$module.ko*" -exec cp {} first/modules \;
done
cp -a /etc/{alternatives,group,ld.so.cache,passwd} first/etc
mkdir first/etc/ssl
cp /etc/ssl/openssl.cnf first/etc/ssl
touch first/etc/machine-id

if (($# == 0)); then
    for kind in script "warm session" "gVisor script"; do
        for row in "memory within" "shared pages over" "buffers of sockets" "memory for a moment"; do
            set -- "$@" "eachLimitIsNamed:$kind:$row"
        done
    done
fi
unit() {
    printf '%s\n' "[Unit]" DefaultDependencies=no "[Service]" StandardOutput=file:/dev/ttyS0 Environment=LANG=C.UTF-8 \
        "Environment=COUNTERSIGN_HOME=/tmp/$1" "${@:2}" > "first/etc/systemd/system/$1.service"
}
unit cells Type=oneshot User=nobody Delegate=memory "ExecStart=/programs/core-tests CellTest $(printf '"%s" ' "$@")"
unit as-root Type=oneshot Delegate=memory \
    'ExecStart=/programs/core-tests CellTest "eachLimitIsNamed:warm session:buffers of sockets"'
executor=(Type=notify "StandardError=append:/tmp/%N.log" ExecStart=/programs/countersignd)
unit delegated User=nobody Delegate=memory "${executor[@]}"
unit writable "${executor[@]}" # Root could write to its cgroup, and must leave it alone.
unit check Type=oneshot "ExecStart=/bin/sh /etc/check"
cat > first/etc/check <<'END'
for name in delegated writable; do
    systemctl restart $name && systemctl restart $name
    echo "$name: $(grep -o '"cgroup":[a-z]*' /tmp/$name.log | tail -1)"
done
systemctl start cells
systemctl start as-root
systemctl poweroff --force --force
END

# Bubblewrap cannot leave the kernel's first root, so everything moves to another.
cat > first/init <<END
#!/bin/busybox sh
/bin/busybox --install -s /bin
for module in $modules; do insmod /modules/\$module.ko*; done
mount -t tmpfs -o mode=755 none /root
cd /root
mkdir usr programs dev proc sys run var
mkdir -m 1777 tmp
for name in usr programs; do mount -t 9p -o trans=virtio,ro,cache=loose,msize=512000 \$name \$name; done
for name in bin lib lib64 sbin; do ln -s usr/\$name \$name; done
cp -a /etc etc
exec switch_root /root /usr/lib/systemd/systemd --unit=check.service
END
chmod +x first/init
(cd first && find . | cpio --quiet --create --format=newc --owner=0:0) > first.cpio

timeout 1h qemu-system-x86_64 -accel tcg -cpu max -smp 2 -m 3G -nic none -display none -monitor none -no-reboot \
    -serial stdio -kernel kernel/boot/vmlinuz-* -initrd first.cpio -append "console=ttyS0 loglevel=1 quiet panic=-1" \
    -virtfs local,path=/usr,mount_tag=usr,security_model=none,readonly=on,multidevs=remap \
    -virtfs "local,path=$programs,mount_tag=programs,security_model=none,readonly=on" < /dev/null | tee said

[[ $(grep -cE 'Totals: .* 0 failed|delegated: "cgroup":true|writable: "cgroup":false' said) == 4 ]]
echo "The cap holds in a delegated cgroup, and no other is taken."
