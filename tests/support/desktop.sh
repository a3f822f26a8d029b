#!/bin/sh
# Runs a command on a desktop of its own: a display, a session bus, and a real keyring that starts empty.
set -eu

if [ "${1:-}" = --inside ]; then
    shift
    printf 'test keyring' | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null 2>&1 &
    keyring=$!
    trap 'kill "$keyring"' EXIT
    until dbus-send --session --print-reply --dest=org.freedesktop.DBus / \
        org.freedesktop.DBus.GetNameOwner string:org.freedesktop.secrets >/dev/null 2>&1; do
        kill -0 "$keyring"
        sleep 0.1
    done
    "$@"
    exit
fi

scale=${SCALE:-1}
desktop=$(mktemp -d)
trap 'rm -rf "$desktop"' EXIT
# A bus that activates nothing, so that no portal or other keyring of the machine's joins in.
cat >"$desktop/bus.conf" <<END
<busconfig>
  <type>session</type>
  <listen>unix:dir=$desktop</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>
END
env -i PATH="$PATH" LANG=C.UTF-8 HOME="$desktop" XDG_RUNTIME_DIR="$desktop" QT_QPA_PLATFORM=xcb \
    ASAN_OPTIONS="${ASAN_OPTIONS:-}:detect_leaks=0" UBSAN_OPTIONS="${UBSAN_OPTIONS:-}" \
    SCREENSHOTS="${SCREENSHOTS:-}" QT_SCALE_FACTOR="$scale" \
    xvfb-run --auto-servernum --server-args="-screen 0 $((1366 * scale))x$((768 * scale))x24" \
    dbus-run-session --config-file="$desktop/bus.conf" -- "$0" --inside "$@"
