# shellcheck shell=bash
# What demo.sh, test.sh and CI have in common. Source it from the project's root.

os_release() {
    sed -n "s/^$1=//p" /etc/os-release | tr -d '"'
}

BUILD_PACKAGES=(
    cmake g++ ninja-build pkg-config qt6-base-dev libgl-dev qtkeychain-qt6-dev libsodium-dev libssl-dev
    libseccomp-dev libmagic-dev libre2-dev libtomlplusplus-dev nlohmann-json3-dev libcli11-dev libexpected-dev
    libzip-dev libexpat1-dev libarchive-dev libexif-dev libgsf-1-dev libgumbo-dev libmd4c-dev libmd4c-html0-dev
    libqpdf-dev libyara-dev qt6-pdf-dev qt6-svg-dev zlib1g-dev libcurl4-openssl-dev qt6-websockets-dev
    libgmime-3.0-dev libtesseract-dev libleptonica-dev libpng-dev libboost-dev
)
# QtKeychain loads libsecret at run time, though its package does not depend on it.
RUN_PACKAGES=(bubblewrap python3 python3-pandas python3-openpyxl libqt6sql6-sqlite qt6-qpa-plugins libsecret-1-0
    openssh-client fonts-dejavu-core fonts-inter ca-certificates libqt6sql6-psql qt6-image-formats-plugins tesseract-ocr-eng
    libreoffice-calc libreoffice-impress libreoffice-writer
    fonts-liberation2 fonts-crosextra-carlito fonts-crosextra-caladea fonts-droid-fallback)
# What tasks can count on. docs/cells.md and core/sandbox/Libraries.cpp list the same.
RUN_PACKAGES+=(python3-scipy python3-sklearn python3-matplotlib python3-seaborn python3-xlsxwriter python3-docx python3-odf
    python3-reportlab python3-pypdf2 python3-pil python3-bs4 python3-lxml python3-requests python3-jinja2 python3-tabulate
    python3-yaml python3-cloudpickle poppler-utils fonts-wqy-microhei fonts-freefont-ttf)
# Ubuntu's is a snap, which cannot start in a cell.
[[ -n $(os_release UBUNTU_CODENAME) ]] || RUN_PACKAGES+=(chromium)
# shellcheck disable=SC2034 # The scripts that source this use it.
TEST_PACKAGES=(dbus-daemon dbus-bin gnome-keyring openssl xauth xvfb python3-xlwt qpdf zip curl nodejs runsc
    libfaketime jq python3-aiosmtpd)

die() {
    printf '%s\n' "$@" >&2
    exit 1
}

# Installs what the programs need, and any packages given. This is the only use of sudo.
install_missing() {
    local package missing=() as_root=()
    command -v dpkg-query >/dev/null ||
        die "This script is for Debian and its relatives. Elsewhere, install the equivalents of" \
            "  ${BUILD_PACKAGES[*]} ${RUN_PACKAGES[*]}" \
            "and run: cmake --preset release && cmake --build --preset release"
    for package in "${BUILD_PACKAGES[@]}" "${RUN_PACKAGES[@]}" "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    echo "These Debian packages will be installed: ${missing[*]}"
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "There is no sudo here. As root, run: apt-get install ${missing[*]}"
        echo "That takes sudo. Nothing else here does."
        as_root=(sudo)
    fi
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Writes a profile like the package's for the programs that this checkout builds, and prints how to load it.
offer_apparmor_profile() {
    local folder name programs
    folder=$(pwd -P)/build
    name=countersign-checkout-$(cksum <<<"$folder" | cut -d ' ' -f 1)
    # shellcheck disable=SC2001 # Bash's own substitution can put back what it matched only since 5.2.
    programs=$(sed 's/[][{}*?^,@"\\]/\\&/g' <<<"$folder")"/*/bin/*"
    cat >"$folder/$name" <<END
abi <abi/4.0>,

profile $name "$programs" flags=(unconfined) {
  userns,
}
END
    echo "AppArmor restricts user namespaces. To allow them to any program in $folder/*/bin, run this and try again:"
    printf '  sudo cp %q /etc/apparmor.d && sudo apparmor_parser --replace %s\n' "$folder/$name" "/etc/apparmor.d/$name"
}

# Minutes of compiling would be wasted on a machine that cannot run a cell.
check_cells_can_start() {
    local said starter=() remedy="docs/install.md says how to allow them."
    if grep --quiet --no-messages '^1$' /proc/sys/kernel/apparmor_restrict_unprivileged_userns; then
        # Bubblewrap has the profile of the program that starts it, and AppArmor knows a program by its path.
        install -D /usr/bin/env build/probe/bin/env
        starter=("$PWD/build/probe/bin/env")
        remedy=$(offer_apparmor_profile)
    fi
    ((EUID != 0)) || starter+=(setpriv --reuid 65534 --regid 65534 --clear-groups)
    said=$(cd / && "${starter[@]}" bwrap --unshare-all --unshare-user --disable-userns --ro-bind / / \
        --proc /proc --dev /dev --size 65536 --tmpfs /tmp /bin/true 2>&1) ||
        die "Cells cannot start on this machine, so nothing was built. Bubblewrap said:" "  $said" "$remedy"
}

# Debian 12's usual Boost is too old, and its newer one cannot be installed beside SciPy. Only headers are needed.
unpack_newer_boost() {
    if grep --quiet --no-messages '^12\.' /etc/debian_version && [[ ! -d build/boost/usr ]]; then
        mkdir -p build/boost
        (cd build/boost && apt-get download -qq -o APT::Sandbox::User="$(id -un)" libboost1.81-dev &&
            dpkg-deb --extract ./*.deb . && rm ./*.deb)
    fi
}

# The tests need only its stand-in for a security key. Installing it would bring an SSH server.
unpack_dummy_security_key() {
    if [[ ! -d build/openssh-tests/usr ]]; then
        mkdir -p build/openssh-tests
        (cd build/openssh-tests && apt-get download -qq -o APT::Sandbox::User="$(id -un)" openssh-tests &&
            dpkg-deb --extract ./*.deb . && rm ./*.deb)
    fi
}

# build PRESET TARGET
build() {
    echo "Building. The first time takes a few minutes."
    unpack_newer_boost
    cmake --preset "$1" --log-level=WARNING >/dev/null
    cmake --build --preset "$1" --target "$2" --parallel "$(nproc)"
}
