#!/bin/bash
# Makes the Debian package from build/release, and checks what is in it without installing it.
set -euo pipefail
cd "$(dirname "$0")/.."
source packaging/prepare.sh

install_missing appstream desktop-file-utils fish lintian man-db systemd zsh
packaging/deb.sh
package=$(echo build/release/countersign_*.deb)
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
dpkg-deb --raw-extract "$package" "$root"
share=$root/usr/share

# silent COMMAND… fails if it says anything, for the tools that succeed in spite of their warnings.
silent() {
    local said
    if ! said=$("$@" 2>&1) || [[ -n $said ]]; then
        die "$said" "This found fault: $*"
    fi
}

typeset_page() {
    LC_ALL=C.UTF-8 MANWIDTH=80 man --warnings --local-file "$1" >/dev/null
}

lintian --allow-root --fail-on error,warning "$package"

if grep -rlF -e "$PWD" -e "$(pwd -P)" "$root"; then
    die "Those files refer to the checkout."
fi
for program in "$root"/usr/bin/*; do
    [[ $(readelf --dynamic "$program") != *PATH\)* ]] || die "$program has a library path of its own."
    silent typeset_page "$share/man/man1/${program##*/}.1.gz"
done

silent desktop-file-validate "$share"/applications/*.desktop
# AppStream wants a licence and a website, and the project has neither.
said=$(appstreamcli validate --no-net --no-color "$share"/metainfo/*.xml) || true
[[ $(awk '/^[EW]:/ { print $3 }' <<<"$said" | sort | xargs) == "metadata-license-missing" ]] || die "$said"

sed "s|^ExecStart=\"|&$root|" "$root/usr/lib/systemd/system/countersignd.service" >"$root/countersignd.service"
silent systemd-analyze verify --man=no "$root/countersignd.service"
# Only check-install.sh can try the unit. These look like good hardening, and are known to break cells.
if grep -E '^(RestrictSUIDSGID|DynamicUser|Protect(ControlGroups|Hostname|KernelLogs|KernelTunables)|ProcSubset|MemoryDeny)' \
    "$root/countersignd.service"; then
    die "The unit must do without those."
fi

# Each shell must get from a group to its commands, and from a command to its options.
bash_offers() {
    bash -c 'source "$0"; COMP_WORDS=(countersign "$@") COMP_CWORD=$#; _countersign; echo "${COMPREPLY[*]}"' \
        "$share/bash-completion/completions/countersign.bash" "$@"
}
fish_offers() {
    # shellcheck disable=SC2016 # It is for fish to expand.
    HOME=$root PATH=$root/usr/bin:$PATH fish --no-config -c 'source $argv[1]; complete -C "countersign $argv[2..]"' -- \
        "$share/fish/vendor_completions.d/countersign.fish" "$@" | cut -f 1
}
zsh_offers() {
    HOME=$root timeout 20 zsh -f packaging/offers.zsh "$share/zsh/vendor-completions" "countersign $*"
}
for shell in bash fish zsh; do
    [[ $("${shell}_offers" --as ada policy app) == apply ]] || die "$shell does not complete a command."
    [[ $("${shell}_offers" approve art-1 --dig) == --digest* ]] || die "$shell does not complete an option."
    [[ $("${shell}_offers" reconcile --as ada --mark arr) == arrived ]] || die "$shell does not complete a choice."
done
echo "The package is sound."
