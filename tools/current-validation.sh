#!/bin/sh
# Usage: current-validation.sh COMMAND [ARGUMENT...]
# Runs the command with a validation layer that knows Vulkan 1.4. Where the system's is older, micromamba unpacks
# conda-forge's into the user's cache. Where that cannot be done, or with VRSREF_TEST_SYSTEM_LAYER=1, the command runs
# with the system's.
set -eu

version=1.4.341
folder=${XDG_CACHE_HOME:-$HOME/.cache}/vrsref/validation-layer-$version
manifest=vulkan/explicit_layer.d/VkLayer_khronos_validation.json
data=${XDG_DATA_DIRS:-/usr/local/share:/usr/share}

system_is_current() {
    echo "$data" | tr : '\n' | sed "s|\$|/$manifest|" | xargs -d '\n' grep -qs '"api_version": *"1\.[4-9]'
}

# The layer needs a newer C++ library than the system's. The packages' other libraries are left behind.
unpack() (
    mkdir -p "${folder%/*}" && work=$(mktemp -d "$folder.XXXXXX") || exit
    trap 'rm -rf "$work"' EXIT
    trap 'exit 2' HUP INT TERM
    echo "Unpacking the validation layer $version into $folder"
    cd "$work" &&
        micromamba create --quiet --yes --prefix "$work/all" --override-channels --channel conda-forge \
            "vulkan-validation-layers=$version" &&
        mkdir -p layer/lib "layer/share/${manifest%/*}" &&
        cp all/lib/libVkLayer_khronos_validation.so all/lib/libstdc++.so.6 all/lib/libgcc_s.so.1 layer/lib &&
        cp "all/share/$manifest" "layer/share/$manifest" &&
        mv -T layer "$folder"
)

if [ "${VRSREF_TEST_SYSTEM_LAYER:-}" = 1 ] || system_is_current; then
    exec "$@"
fi
if [ -d "$folder" ] || { command -v micromamba >/dev/null && unpack; }; then
    # Both manifests name the library without a path, so it is this one whichever of them the loader takes.
    export XDG_DATA_DIRS="$folder/share:$data" LD_LIBRARY_PATH="$folder/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
else
    echo "The validation layer predates Vulkan 1.4, and micromamba is missing or failed: what is newer goes unvalidated."
fi
exec "$@"
