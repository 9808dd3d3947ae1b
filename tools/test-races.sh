#!/bin/sh
# Builds vrsref with ThreadSanitizer in build-races/, and runs each kind of work that threads share.
set -eu
cd "$(dirname "$0")/.."

build=$PWD/build-races
tools/install-packages.sh build test clang
# Without optimisation it builds in a fraction of the time, and no access is optimised away.
cmake -S . -B "$build" -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DVRSREF_ASSERTIONS=ON \
    -DCMAKE_C_FLAGS="-O0 -g1 -fsanitize=thread"
cmake --build "$build" --parallel "$(nproc)" \
    --target vrsref_cli vrsref_capture_layer test_raster_manners test_driver test_driver_compiling

# Archer, which comes with LLVM's OpenMP, tells the sanitizer of that library's barriers.
OMP_TOOL_LIBRARIES=$(realpath "$(clang -print-resource-dir)/../../libarcher.so")
export OMP_TOOL_LIBRARIES OMP_NUM_THREADS=4 OMP_WAIT_POLICY=passive
export TSAN_OPTIONS="halt_on_error=1 ignore_noninstrumented_modules=1 allow_addr2line=1"
export VK_DRIVER_FILES="$build/vrsref_icd.json" VRSREF_SHADER_CACHE="${VRSREF_SHADER_CACHE:-$build/shader-cache}"

check() {
    "$@" >"$build/races.log" 2>&1 || { cat "$build/races.log" && exit 1; }
    echo "no race: $*"
}

check env TEST_PASSES=3 "$build/tests/test_raster_manners"
check "$build/tests/test_driver"
check env -C "$build/tests" ./test_driver_compiling
for scene in eyes hills meshlets subsampled veils; do
    check "$build/vrsref" render "tests/diff/scenes/$scene.json" -o "$build/picture.png"
done
check "$build/vrsref" capture --whole-frames -o "$build/glow.vrs" -- "$build/vrsref" render examples/glow --device gpu
check "$build/vrsref" tune "$build/glow.vrs"
check "$build/vrsref" diff tests/diff/nvidia/meshlets.vrs
