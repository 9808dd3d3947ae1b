#!/bin/sh
# Usage: fuzz.sh SECONDS [TARGET...] [-LIBFUZZER_OPTION...]
# Builds the fuzzers of tests/fuzz/ with clang in build-fuzz/, seeds them, and runs each of the targets (by default all)
# for that long. What they learn, their logs and any input that fails stay in build-fuzz/fuzz/.
# VRSREF_BUILD names the ordinary build that makes the seeds (build/ by default), and VRSREF_FUZZ_BUILD a folder that
# is configured with sanitizers already, to use instead of build-fuzz/.
set -eu
cd "$(dirname "$0")/.."

seconds=${1:?how many seconds is each fuzzer to run?}
shift
targets=
while [ $# -gt 0 ] && [ "${1#-}" = "$1" ]; do
    targets="$targets $1"
    shift
done
targets=${targets:-profile spirv scene adapter}
native=${VRSREF_BUILD:-build}
build=${VRSREF_FUZZ_BUILD:-build-fuzz}

tools/install-packages.sh build test clang
if [ -z "${VRSREF_FUZZ_BUILD:-}" ]; then
    # Tracing comparisons too would make the kernels several times slower. The check on pointers also reports adding 0
    # to NULL, which a loop over an empty array may do harmlessly. So it ends no run, and the log is searched instead.
    cmake -S . -B "$build" -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DVRSREF_ASSERTIONS=ON \
        -DCMAKE_C_FLAGS="-O1 -g1 -DVRS_QUICK_BUILD -fsanitize=address,undefined -fno-sanitize-recover=all \
-fsanitize-recover=pointer-overflow -fsanitize-coverage=inline-8bit-counters,pc-table" >/dev/null
fi
for target in $targets; do
    cmake --build "$build" --parallel "$(nproc)" --target "fuzz_$target"
done

work=$(realpath "$build")/fuzz
export VRSREF_SHADER_CACHE="${VRSREF_SHADER_CACHE:-$work/shader-cache}" OMP_NUM_THREADS=1
if [ ! -d "$work/seeds" ]; then
    [ -f "$native/CMakeCache.txt" ] || cmake -S . -B "$native"
    cmake --build "$native" --parallel "$(nproc)" --target vrsref_cli vrsref_capture_layer
    rm -rf "$work/seeds.partial"
    python3 -B tests/fuzz/make_seeds.py "$native" "$work/seeds.partial"
    mv "$work/seeds.partial" "$work/seeds"
fi

# With this many edges, libFuzzer's entropic schedule would spend two thirds of the time on its own counts.
cd "$work/seeds"
for target in $targets; do
    mkdir -p "$work/corpus/$target"
    if "$work/../fuzz_$target" -max_total_time="$seconds" -timeout=60 -rss_limit_mb=4096 -print_funcs=0 -entropic=0 \
        -artifact_prefix="$work/failed-$target-" "$@" "$work/corpus/$target" "$target" >"$work/$target.log" 2>&1 &&
        ! grep -a 'runtime error' "$work/$target.log" | grep -v 'applying zero offset to null pointer'; then
        echo "$target: $(grep '^Done' "$work/$target.log")"
    else
        tail -n 100 "$work/$target.log"
        echo "$target failed: see $work/$target.log, and failed-$target-* beside it" >&2
        exit 1
    fi
done
