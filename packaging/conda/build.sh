#!/bin/bash
set -euo pipefail
# The report embeds D3, which conda has no package of.
npm install --no-save --prefix d3 d3@7.9.2
read -ra conda_arguments <<<"${CMAKE_ARGS:-}"
cmake -S . -B conda-build -G Ninja "${conda_arguments[@]}" -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$PREFIX" \
  -DBUILD_TESTING=OFF -DD3_SCRIPT="$PWD/d3/node_modules/d3/dist/d3.min.js"
cmake --build conda-build --parallel "$CPU_COUNT"
cmake --install conda-build
