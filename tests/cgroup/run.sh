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
        set -- "$@" "aDelegatedCgroupCountsWhatTheKernelHoldsAndCapsTheWhole:$kind" "processesCanShareMemory:$kind" \
            "eachLimitIsNamed:$kind:memory within" "eachLimitIsNamed:$kind:shared pages over"
    done
fi
cat > first/etc/check <<END
systemctl start delegated.service
systemctl start undelegated.service
systemctl poweroff --force --force
END
unit() {
    printf '[Unit]\nDefaultDependencies=no\n[Service]\nType=oneshot\nStandardOutput=file:/dev/ttyS0\n' \
        > "first/etc/systemd/system/$1.service"
    printf '%s\n' Environment=LANG=C.UTF-8 Environment=QTEST_FUNCTION_TIMEOUT=1800000 "${@:2}" \
        >> "first/etc/systemd/system/$1.service"
}
unit check "ExecStart=/bin/sh /etc/check"
unit delegated User=nobody Delegate=memory "ExecStart=/programs/core-tests CellTest $(printf '"%s" ' "$@")"
unit undelegated "ExecStart=/programs/core-tests CellTest aDelegatedCgroupCountsWhatTheKernelHoldsAndCapsTheWhole:script"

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

# The second run is root's, which could write to its cgroup and must leave it alone.
[[ $(grep -c 'Totals: .* 0 failed' said) == 2 && $(grep -c 'needs a delegated cgroup' said) == 1 ]]
echo "The cap holds in a delegated cgroup, and no other is taken."
