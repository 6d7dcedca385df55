#!/usr/bin/env bash
# On a system without apt-get, ./bootstrap must name the packages and go on to the build.
set -euo pipefail
tools=$(mktemp -d)
trap 'rm -rf "$tools"' EXIT
ln -s "$(command -v dirname)" "$(command -v nproc)" "$(command -v realpath)" "$tools"
ln -s "$(type -P echo)" "$tools/cmake"
said=$(PATH=$tools "$BASH" "$(dirname "$0")/../../bootstrap" build 2>&1)
echo "$said"
[[ $said == *"no apt-get"*qt6-base-dev*--build* ]]
