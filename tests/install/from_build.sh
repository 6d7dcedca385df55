#!/usr/bin/env bash
# usage: from_build.sh BUILD
# Installs a build, moves the installation elsewhere, and checks it there.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cmake --install "$1" --prefix "$work/first" >/dev/null
mv "$work/first" "$work/second place"
if find "$work" -type f \( -path '*/bin/*' -o -name '*.so' \) -exec readelf -d {} + | grep -F "$1"; then
    echo "FAILED: a program still loads libraries from the build folder" >&2
    exit 1
fi
"$(dirname "$0")/check_installed.sh" "$work/second place"
