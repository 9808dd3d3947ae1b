#!/bin/sh
# Sees to it that there are Vulkan headers as new as cmake/VulkanHeaders.cmake asks for. Where the system's are older,
# it unpacks libvulkan-dev of the distribution's development suite into the user's cache. The package comes from the
# mirror that apt already uses and is verified with the distribution's keys. Nothing is installed.
set -eu

oldest=$(sed -n 's/^set(VRSREF_OLDEST_VULKAN_HEADERS 1\.4\.\([0-9]*\))$/\1/p' "$(dirname "$0")/../cmake/VulkanHeaders.cmake")
folder=${XDG_CACHE_HOME:-$HOME/.cache}/vrsref/vulkan-headers

# serves PREFIX
serves() {
    version=$(sed -n 's/^#define VK_HEADER_VERSION \([0-9]*\)$/\1/p' "$1/include/vulkan/vulkan_core.h" 2>/dev/null)
    [ "${version:-0}" -ge "$oldest" ] && [ -f "$1/share/vulkan/registry/vk.xml" ]
}

give_up() {
    echo "vrsref needs Vulkan-Headers 1.4.$oldest or later, and $1." >&2
    echo "Install them with their vk.xml under any prefix, and set VULKAN_SDK to that prefix." >&2
    exit 2
}

for prefix in "${VULKAN_SDK:-/usr}" /usr/local /usr "$folder"; do
    if serves "$prefix"; then exit 0; fi
done

command -v apt-get >/dev/null || give_up "there is no apt to get them with"
# shellcheck disable=SC1091 # the system's file
. /etc/os-release
case " ${ID:-} ${ID_LIKE:-} " in
*" ubuntu "*) suite=devel release=${UBUNTU_CODENAME:-} keys=/usr/share/keyrings/ubuntu-archive-keyring.gpg ;;
*) suite=sid release=${DEBIAN_CODENAME:-${VERSION_CODENAME:-}} keys=/usr/share/keyrings/debian-archive-keyring.gpg ;;
esac

mkdir -p "${folder%/*}"
work=$(mktemp -d "$folder.XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'exit 2' HUP INT TERM
cd "$work"
mkdir -p lists/partial none
touch status

# With a state of its own, apt needs no privileges and leaves the system's lists alone.
private_apt() {
    apt-get -qq -o Dir::Etc::sourcelist="$work/sources.list" -o Dir::Etc::sourceparts="$work/none" \
        -o Dir::State::lists="$work/lists" -o Dir::State::status="$work/status" -o Dir::Cache="$work" \
        -o Acquire::Languages=none -o APT::Sandbox::User="$(id -un)" "$@"
}

echo "Unpacking the Vulkan headers of $suite into $folder"
# Other vendors' archives may have the release's name too. The keys tell the distribution's own from them.
# shellcheck disable=SC2016 # apt expands these
mirrors=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $release" | sort -u)
for mirror in $mirrors; do
    echo "deb [signed-by=$keys] $mirror $suite main" >sources.list
    if private_apt update && private_apt download libvulkan-dev; then
        dpkg-deb --extract libvulkan-dev_*.deb package
        serves package/usr || give_up "those of $suite are older"
        mkdir -p headers/share
        mv package/usr/include headers
        mv package/usr/share/vulkan headers/share
        rm -rf "$folder"
        mv headers "$folder"
        exit 0
    fi
done
give_up "apt could not get those of $suite from any of its sources for $release"
