#!/bin/sh
# Usage: test.sh [BUILD_FOLDER [CMAKE_OPTION...]]
# Installs what is missing, builds vrsref with assertions (in build/ by default) and runs its tests.
set -eu
cd "$(dirname "$0")/.."

build=${1:-build}
[ $# -eq 0 ] || shift

tools/install-packages.sh build test
cmake -S . -B "$build" -DVRSREF_TESTS=ON -DVRSREF_ASSERTIONS=ON "$@"
cmake --build "$build" --parallel "$(nproc)"
ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error
