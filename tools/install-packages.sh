#!/bin/sh
# Usage: install-packages.sh PURPOSE...
# Installs what is missing of packages.txt for these purposes. Without apt it names what is missing, and fails.
# For "build" it also sees to recent Vulkan headers.
set -eu

has_apt() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

# is_present PACKAGE PROBE
is_present() {
    if has_apt; then
        [ "$(dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null | grep -cx installed)" -gt 0 ]
        return
    fi
    case $2 in
    command:*) command -v "${2#*:}" ;;
    pkg-config:*) pkg-config --exists "${2#*:}" ;;
    header:*) echo "#include <${2#*:}>" | "${CC:-cc}" -E - ;;
    esac >/dev/null 2>&1
}

install_missing() {
    if ! has_apt; then
        echo "Install your system's equivalents of these Debian packages, then run this again:$missing" >&2
        exit 2
    fi

    as_root="env"
    if [ "$(id -u)" -ne 0 ]; then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing and there is no sudo. As root, run: apt-get install$missing" >&2
            exit 2
        fi
        as_root="sudo env"
    fi

    echo "Installing:$missing"
    $as_root apt-get update -qq
    # shellcheck disable=SC2086 # one word per package
    $as_root DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
}

missing=
while read -r purpose package probe; do
    case " $* " in
    *" $purpose "*) is_present "$package" "$probe" || missing="$missing $package" ;;
    esac
done <"$(dirname "$0")/packages.txt"
[ -z "$missing" ] || install_missing

case " $* " in
*" build "*) "$(dirname "$0")/vulkan-headers.sh" ;;
esac
