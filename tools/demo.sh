#!/bin/sh
# Installs what is missing, builds vrsref in build/ and renders the foveated example.
set -eu
cd "$(dirname "$0")/.."

tools/install-packages.sh build
cmake -S . -B build -DVRSREF_ASSERTIONS=OFF
cmake --build build --parallel "$(nproc)"
build/vrsref render examples/foveated/scene.json -o build/foveated.png --rate-map build/foveated-rates.png
echo "The picture is $PWD/build/foveated.png, and its rate map $PWD/build/foveated-rates.png"
