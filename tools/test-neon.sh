#!/bin/sh
# Usage: test-neon.sh [NATIVE_BUILD_FOLDER]
# On Debian for x86-64: builds vrsref for AArch64 in build-neon/, runs it under qemu-user, and compares what it renders
# with what the native build (build/ by default) does. VRSREF_TEST_EVERYTHING=1 adds the rasterizer's tests, the rest of
# the random passes and the large scenes, and optimises fully.
set -eu
cd "$(dirname "$0")/.."

native=${1:-build}
build=$PWD/build-neon
export VRSREF_AARCH64_ROOT="$build/root" VRSREF_SHADER_CACHE="${VRSREF_SHADER_CACHE:-$build/shader-cache}"
export OMP_WAIT_POLICY=passive TEST_DIGESTS=1
flags=-O2 suite=test_raster scenes="examples/*/*.json"
if [ -z "${VRSREF_TEST_EVERYTHING:-}" ]; then
    flags="-O1 -DVRS_QUICK_BUILD" suite='' scenes="examples/glow/scene.json examples/triangle/scene.json"
    export TEST_PASSES=10
fi

# With a state of its own, apt needs no privileges and leaves the system's packages alone.
apt_for_arm64() {
    apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=1 \
        -o Dir::State="$build/apt" -o Dir::State::status="$build/apt/status" -o Dir::Cache="$build/apt" "$@"
}

unpack_libraries() {
    mkdir -p "$build/apt/lists/partial" "$build/apt/archives/partial"
    touch "$build/apt/status"
    apt_for_arm64 update
    apt_for_arm64 install --yes --download-only --no-install-recommends check glslang-dev libjansson-dev \
        libshaderc-dev libspng-dev libssl-dev libvulkan-dev libx11-xcb-dev libxcb1-dev libxxhash-dev libzip-dev \
        libopenexr-dev libwayland-dev spirv-headers spirv-tools
    for package in "$build"/apt/archives/*.deb; do
        case ${package##*/} in
        libc6* | linux-libc-dev*) ;; # the cross compiler has its own
        *) dpkg-deb --extract "$package" "$VRSREF_AARCH64_ROOT.partial" ;;
        esac
    done
    # The C++ runtime's name for linking comes only with a C++ compiler.
    ln -sf libstdc++.so.6 "$VRSREF_AARCH64_ROOT.partial/usr/lib/aarch64-linux-gnu/libstdc++.so"
    mv "$VRSREF_AARCH64_ROOT.partial" "$VRSREF_AARCH64_ROOT"
}

emulate() {
    qemu-aarch64 -L /usr/aarch64-linux-gnu -E VRSREF_ISA=neon \
        -E LD_LIBRARY_PATH="$VRSREF_AARCH64_ROOT/usr/lib/aarch64-linux-gnu:$VRSREF_AARCH64_ROOT/lib/aarch64-linux-gnu" "$@"
}

tools/install-packages.sh build test neon
[ -d "$VRSREF_AARCH64_ROOT" ] || unpack_libraries
cmake -S . -B "$build" --toolchain cmake/aarch64-linux-gnu.cmake -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_C_FLAGS_RELEASE="$flags"
for folder in "$build" "$native"; do
    cmake --build "$folder" --parallel "$(nproc)" --target vrsref_cli test_raster_manners $suite
done

[ -z "$suite" ] || emulate "$build/tests/$suite"
emulate "$build/tests/test_raster_manners" >"$build/neon.txt" || { cat "$build/neon.txt" && exit 1; }
"$native/tests/test_raster_manners" >"$build/native.txt"
diff "$build/native.txt" "$build/neon.txt"
echo "same bytes: $(grep -c digest "$build/neon.txt") sets of random passes"

for scene in $scenes tests/diff/scenes/*.json; do
    # These are patterns, which their tests complete.
    if grep -Eq '"(drawn|stores)\.frag"' "$scene"; then continue; fi
    "$native/vrsref" render "$scene" -o "$build/native.png" >/dev/null
    emulate "$build/vrsref" render "$scene" -o "$build/neon.png" >/dev/null
    cmp "$build/native.png" "$build/neon.png"
    echo "same bytes: $scene"
done
