#!/bin/sh
# Usage: test.sh [BUILD_FOLDER [CMAKE_OPTION...]]
# Installs what is missing, builds vrsref with assertions (in build/ by default) and runs its tests,
# but for those whose names match VRSREF_TEST_EXCEPT.
set -eu
cd "$(dirname "$0")/.."

build=${1:-build}
[ $# -eq 0 ] || shift

tools/install-packages.sh build test
cmake -S . -B "$build" -DVRSREF_TESTS=ON -DVRSREF_ASSERTIONS=ON "$@"
cmake --build "$build" --parallel "$(nproc)"

# Most commands in the tests would spend most of their time on starting the GLSL compiler, for the same few shaders.
VRSREF_SHADER_CACHE=$(realpath "$build")/shader-cache
rm -rf "$VRSREF_SHADER_CACHE"
# Tests share the cores, so a thread that spins only takes another's time.
export VRSREF_SHADER_CACHE OMP_WAIT_POLICY=passive
tools/current-validation.sh ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error \
    ${VRSREF_TEST_EXCEPT:+--exclude-regex "$VRSREF_TEST_EXCEPT"}
