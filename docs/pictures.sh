#!/usr/bin/env bash
# Makes the README's screenshot from the samples of a finished build.
set -euo pipefail
cd "$(dirname "$0")/.."
settings=$(mktemp -d)
trap 'rm -rf "$settings"' EXIT
mkdir "$settings/deltascope"
printf '[General]\ndarkTheme=true\n' >"$settings/deltascope/deltascope.conf"
XDG_CONFIG_HOME=$settings build/bin/deltascope-gui build/share/deltascope/samples/{reference,test}.png \
    --size 1366x768 --screenshot docs/screenshot.png
