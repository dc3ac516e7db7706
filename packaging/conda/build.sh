#!/bin/bash
set -euo pipefail
read -ra conda_arguments <<<"${CMAKE_ARGS:-}"
cmake -S . -B conda-build -G Ninja "${conda_arguments[@]}" -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$PREFIX" \
  -DBUILD_TESTING=OFF
cmake --build conda-build --parallel "$CPU_COUNT"
cmake --install conda-build
