#!/bin/bash
# Proves the package, its service and an install to a prefix, in a fresh Debian that cannot see the checkout. That is
# of this machine's release, with its security updates.
# It needs root and takes minutes. Downloads are kept in CACHE_FOLDER for the next run.
set -euo pipefail
self=$(realpath "$0")
cache=$(realpath -m -- "${1:-$(dirname "$0")/../build/install-check}")
cd "$(dirname "$0")/.."
source packaging/prepare.sh

APT=(env DEBIAN_FRONTEND=noninteractive apt-get -y -qq --no-install-recommends -o Dpkg::Options::=--force-unsafe-io)
OPTIONAL_PACKAGES=(nodejs runsc)
HARMFUL_SETTINGS=(RestrictSUIDSGID=yes ProtectKernelTunables=yes ProcSubset=pid ProtectHostname=yes
    RestrictNamespaces=~net RestrictAddressFamilies=~AF_NETLINK SystemCallFilter=~@mount)
root=$cache/root
store=/var/lib/countersign/.local/state/countersign

# Becomes the root's systemd. Linux refuses user namespaces in a chroot, hence pivot_root.
boot() {
    local device
    mount --bind "$root" "$root"
    cd "$root"
    mount -t proc proc proc
    mount --bind -o ro proc/sys proc/sys # Booting and installing would change the host's settings.
    mount -t sysfs -o ro sysfs sys
    mount -t cgroup2 cgroup2 sys/fs/cgroup
    mount -t tmpfs -o mode=755 tmpfs dev
    for device in null zero full random urandom tty; do
        cp -a "/dev/$device" dev
    done
    mkdir dev/pts
    mount -t devpts -o newinstance,ptmxmode=666 devpts dev/pts
    ln -s pts/ptmx dev/ptmx
    pivot_root . mnt
    umount --lazy /mnt
    exec env -i container=other /lib/systemd/systemd --unit=basic.target
}

# Runs in the root before it can boot, with the host's network.
prepare() {
    chroot "$root" env -i PATH=/usr/sbin:/usr/bin "$@"
}

inside() {
    nsenter --target "$init" --all --root --wd env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 "$@"
}

as_user() {
    inside runuser -u "$1" -- env COUNTERSIGN_PASSPHRASE_FILE=/etc/passphrase "${@:2}"
}

logged() {
    "$@" >"$cache/last.log" 2>&1 || die "$(tail "$cache/last.log")" "This failed: $*"
}

step() {
    printf '\n== %s\n' "$1"
}

# Debootstrap knows only the main archive, and nobody's machine runs on that alone.
add_updates() {
    local archive
    read -r _ archive _ <"$root/etc/apt/sources.list"
    printf 'deb %s %s main\n' "$archive" "$release-updates" "$archive-security" "$release-security" \
        >>"$root/etc/apt/sources.list"
    prepare apt-get update -qq --error-on=any
    logged prepare "${APT[@]}" dist-upgrade
}

# Every bubblewrap that the release offers, the newest last. They differ in what they ask of the kernel.
fetch_bubblewraps() {
    local version
    mapfile -t bubblewraps < <(prepare apt-cache madison bubblewrap | awk '{ print $3 }' | uniq | tac)
    ((${#bubblewraps[@]})) || die "The release has no bubblewrap."
    for version in "${bubblewraps[@]}"; do
        logged prepare apt-get download "bubblewrap=$version"
    done
}

make_root() {
    step "A fresh Debian ($release) boots, with its security updates"
    rm -rf "$root"
    mkdir -p "$cache/debs"
    logged debootstrap --variant=minbase --cache-dir="$cache/debs" "$release" "$root"
    cp build/release/countersign_*.deb "$root/countersign.deb"
    cp -ln "$cache"/debs/*.deb "$root/var/cache/apt/archives"
    add_updates
    fetch_bubblewraps
    prepare "${APT[@]}" install --download-only dbus systemd /countersign.deb "${OPTIONAL_PACKAGES[@]}"
    cp -ln "$root"/var/cache/apt/archives/*.deb "$cache/debs"
    logged prepare "${APT[@]}" install dbus systemd
    mkdir -p "$root/usr/lib/modules" # A real machine has it, and the unit covers it with a mount that cells inherit.
    prepare useradd --create-home reviewer
    echo "only for this check" >"$root/etc/passphrase"
    # The kernel is the host's, and is not to be configured from here.
    prepare systemctl mask --quiet systemd-{sysctl,binfmt,modules-load,random-seed,pstore}.service \
        proc-sys-fs-binfmt_misc.automount timers.target
}

start_root() {
    cgroup=$(findmnt --noheadings --first-only --types cgroup2 --output TARGET)/countersign-check-$$
    mkdir "$cgroup"
    (
        echo "$BASHPID" >"$cgroup/cgroup.procs"
        CHECK_INSTALL_BOOTS=1 exec setpriv --bounding-set -sys_time,-sys_module,-sys_rawio \
            unshare --mount --pid --net --ipc --uts --cgroup --kill-child "$self" "$cache"
    ) </dev/null >"$cache/boot.log" 2>&1 &
    keeper=$!
    trap stop_root EXIT
    for _ in {1..60}; do
        sleep 0.5
        init=$(pgrep --parent "$keeper" --exact systemd) || continue
        inside systemctl is-active --quiet basic.target 2>/dev/null && return
    done
    die "systemd did not start. See $cache/boot.log."
}

stop_root() {
    local status=$?
    ((status == 0)) || inside journalctl --no-pager --lines 15 || true
    kill -KILL "${init:-$keeper}"
    wait "$keeper" 2>/dev/null || true
    find "$cgroup" -depth -type d -delete
}

# expect_demo COMMAND…
expect_demo() {
    local said
    said=$("$@" 2>&1) || die "$said" "The demo failed."
    grep -F "That is all." <<<"$said" || die "$said" "The demo did not reach its end."
}

check_installation() {
    step "The package installs, with its dependencies alone"
    logged inside "${APT[@]}" install /countersign.deb
    # Cells cannot mount a /proc of their own while part of this one is covered.
    inside umount --lazy /proc/sys
}

check_personal_use() {
    step "An ordinary user walks the demo, and sets up a home"
    expect_demo as_user reviewer countersign demo --headless
    as_user reviewer countersign init --tenant trial --name reviewer
    as_user reviewer countersign doctor
    as_user reviewer countersign stop
}

# under_unit COMMAND runs it in the executor's place, under all of the unit's restrictions.
under_unit() {
    local folder=/run/systemd/system status=0
    inside cp /usr/lib/systemd/system/countersignd.service $folder/trial.service
    inside tee -a $folder/trial.service >/dev/null <<END
[Unit]
ConditionPathExists=
StartLimitIntervalSec=0
[Service]
Type=oneshot
Restart=no
StandardOutput=truncate:/run/trial.log
ExecStart=
ExecStart=$*
END
    inside systemctl daemon-reload
    inside truncate --size 0 /run/trial.log
    inside systemctl start trial.service 2>/dev/null || status=$?
    inside cat /run/trial.log
    return $status
}

# amend UNIT [LINE…] gives it a drop-in with these lines, in place of the last.
amend() {
    inside mkdir -p "/run/systemd/system/$1.service.d"
    printf '%s\n' '[Service]' "${@:2}" | inside tee "/run/systemd/system/$1.service.d/check.conf" >/dev/null
    inside systemctl daemon-reload
}

use_bubblewrap() {
    logged inside dpkg --install "/bubblewrap_$1_$(dpkg --print-architecture).deb"
}

# expect_blame SETTING=VALUE COMMAND…
expect_blame() {
    local said
    ! said=$("${@:2}") || die "$said" "Cells start with $1."
    [[ $said == *"${1%%=*}"* && $said != *container* ]] || die "$said" "The doctor did not blame $1."
}

check_cells() {
    local said setting
    step "Every kind of cell starts under the unit's restrictions, with bubblewrap $1"
    use_bubblewrap "$1"
    said=$(under_unit countersign doctor) || die "$said"
    grep -F gVisor <<<"$said" || die "$said" "gVisor was not tried."
    expect_demo under_unit countersign demo --headless

    step "The doctor names a restriction that stops them"
    for setting in "${HARMFUL_SETTINGS[@]}"; do
        [[ $setting != RestrictSUIDSGID=* ]] || dpkg --compare-versions "$1" ge 0.12 || continue
        amend trial "$setting"
        expect_blame "$setting" under_unit countersign doctor
    done
    amend trial
}

check_restrictions() {
    local version
    logged inside "${APT[@]}" install "${OPTIONAL_PACKAGES[@]}"
    for version in "${bubblewraps[@]}"; do
        check_cells "$version"
    done
    under_unit node --eval "'for (let i = 0; i < 1e8; i++);'"

    step "The service can make cgroups below its own, and nowhere else"
    under_unit mkdir /sys/fs/cgroup/system.slice/trial.service/cell
    [[ $(under_unit mkdir /sys/fs/cgroup/system.slice/cell) == *"Permission denied"* ]] || die "It can make others."

    step "The service writes only where it is meant to"
    under_unit touch /var/backups/countersign/kept
    under_unit test -S /dev/log
    inside install -d -o countersign /srv/inbox
    [[ $(under_unit touch /srv/inbox/file) == *"Read-only file system"* ]] || die "The service can write to /srv."
    amend trial ReadWritePaths=/srv/inbox
    under_unit touch /srv/inbox/file
}

service_pid() {
    inside systemctl show --value --property MainPID countersignd
}

set_up_service() {
    invitation=$(as_user countersign countersign team init --address 127.0.0.1 --tenant trial --name first | tail -n 1)
}

check_team() {
    step "An ordinary user joins the service, which runs their task and forwards its log"
    as_user reviewer countersign join "$invitation"
    inside install -d -o countersign /var/lib/inbox
    as_user reviewer countersign tenant set trial --folder /var/lib/inbox
    as_user reviewer sh -ec 'cd; countersign policy starter simple-report --folder /var/lib/inbox --alone >policy.toml
        countersign policy apply policy.toml
        printf "a,b\n1,2\n" >data.csv
        echo "cp inputs/data.csv outputs/report.csv" >task.sh
        countersign run --policy simple-report --input data=data.csv task.sh
        countersign backup /var/backups/countersign/first
        countersign health
        countersign agent add probe | grep ^COUNTERSIGN_ >agent.env
        printf "%s\n" "name = \"open\"" "tenant = \"trial\"" "purpose.result = \"Nothing\"" \
            "execution.tools = [\"code\"]" "identity.requesters = [\"probe\"]" >open.toml
        countersign policy apply open.toml
        countersign executor use local'
    inside journalctl --no-pager --identifier countersign-audit | grep -F '"person.added"' || die "The log was not forwarded."
    ! as_user reviewer ls $store 2>/dev/null || die "An ordinary user can read the store."
}

# A session falls back to a cold cell, so only a look inside shows that the unit lets a warm one be made.
expect_warm_session() {
    as_user reviewer sh -ec 'cd; set -a; . ./agent.env; python3 -' <packaging/warm_session.py
}

check_sessions() {
    local version before
    step "The service's sessions are warm, with every bubblewrap"
    for version in "${bubblewraps[@]}"; do
        use_bubblewrap "$version"
        inside systemctl reset-failed countersignd # Or a quick machine meets the limit on starts.
        inside systemctl restart countersignd
        expect_warm_session
    done

    step "The service comes back from a crash, whatever that left in its cgroup"
    before=$(service_pid)
    inside systemctl kill --kill-whom=main --signal=KILL countersignd
    for _ in {1..60}; do
        [[ $(service_pid) =~ ^(0|$before)$ ]] || ! inside systemctl is-active --quiet countersignd || break
        sleep 0.5
    done
    expect_warm_session
}

check_service_doctor() {
    local setting
    step "From a shell, the doctor finds what would stop the service's cells"
    as_user countersign countersign doctor | grep -F "ok      service's settings"
    for setting in "${HARMFUL_SETTINGS[@]}" DynamicUser=yes MemoryDenyWriteExecute=yes; do
        amend countersignd "$setting"
        expect_blame "$setting" as_user countersign countersign doctor
    done
    amend countersignd
}

check_service() {
    local before
    step "The service is off until it is set up"
    [[ $(inside systemctl is-enabled countersignd) == disabled ]] || die "Installing enabled the service."
    [[ $(inside stat -c '%U %a' /var/lib/countersign) == "countersign 700" ]] || die "Its folder is not private."
    inside systemctl start countersignd
    [[ $(service_pid) == 0 ]] || die "The service started without being set up."

    step "An upgrade restarts the service only if it is running"
    set_up_service
    inside dpkg --install /countersign.deb >/dev/null
    [[ $(service_pid) == 0 ]] || die "An upgrade started the service."
    inside systemctl enable --now countersignd
    before=$(service_pid)
    inside dpkg --install /countersign.deb >/dev/null
    [[ $before != 0 && $(service_pid) != 0 && $(service_pid) != "$before" ]] || die "The service was not restarted."
}

check_apparmor() {
    step "The AppArmor profile is put in place only for a version that can read it"
    inside test ! -L /etc/apparmor.d/countersign || die "Debian 12's parser would fail on the profile."
    inside install -D /dev/null /etc/apparmor.d/abi/4.0
    inside dpkg --install /countersign.deb >/dev/null
    inside grep -F /usr/bin/countersign /etc/apparmor.d/countersign
}

check_removal() {
    local pid kept
    step "Removing stops the service, and purging keeps the data"
    pid=$(service_pid)
    inside dpkg --remove countersign >/dev/null
    inside test ! -e "/proc/$pid" || die "The service is still running."
    inside dpkg --purge countersign >/dev/null
    for kept in {$store,/home/reviewer/.local/state/countersign}/{store.sqlite,log.key} /var/backups/countersign/kept; do
        [[ -f $root$kept ]] || die "$kept is gone."
    done
    ! find "$root/usr" "$root/etc" -name '*countersign*' | grep '' || die "Those were left."
}

check_prefix() {
    step "An install to a prefix walks the demo, and opens the home that the package left"
    DESTDIR=$root cmake --install build/release --prefix /opt/countersign >/dev/null
    inside test ! -e "$PWD" || die "The checkout can be seen from the root."
    inside systemd-analyze verify --man=no /opt/countersign/lib/systemd/system/countersignd.service
    expect_demo as_user reviewer /opt/countersign/bin/countersign demo --headless
    as_user reviewer /opt/countersign/bin/countersign audit verify
}

[[ -z ${CHECK_INSTALL_BOOTS:-} ]] || boot
(($# <= 1 && EUID == 0)) || die "Usage, as root: packaging/check-install.sh [CACHE_FOLDER]"
[[ $(os_release ID) == debian ]] || die "This check is for Debian."
release=$(os_release VERSION_CODENAME)
install_missing debootstrap procps
packaging/deb.sh
make_root
start_root
check_installation
check_personal_use
check_restrictions
check_service
check_team
check_sessions
check_service_doctor
check_apparmor
check_removal
check_prefix
printf '\nThe package, the service and the prefix all work.\n'
