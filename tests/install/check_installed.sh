#!/usr/bin/env bash
# usage: check_installed.sh PREFIX
# Uses an installed Deltascope as a newcomer would, from an empty folder with no display.
set -euo pipefail
prefix=$(realpath "$1")
samples=$prefix/share/deltascope/samples
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export PATH=$prefix/bin:$PATH HOME=$work XDG_RUNTIME_DIR=$work
unset DISPLAY WAYLAND_DISPLAY QT_QPA_PLATFORM XDG_CONFIG_HOME XDG_CACHE_HOME

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

differs() {
    local status=0
    deltascope compare "$@" >output.txt || status=$?
    ((status == 1)) || fail "deltascope compare $* gave exit $status"
}

# A portable archive has no OpenImageIO to write OpenEXR, and no headers.
portable=false render=exr
[[ ! -d $prefix/lib/bundled ]] || portable=true render=pfm

mkdir reference test
for side in reference test; do
    cp "$samples/$side.png" $side/page.png
    cp "$samples/$side.csv" $side/motor.csv
    cp "$samples/$side.pfm" $side/render.pfm
    $portable || deltascope composite max $side/render.pfm{,} -o $side/render.exr >/dev/null
done
for name in page.png motor.csv render.$render; do
    deltascope compare reference/$name reference/$name >/dev/null || fail "$name differs from itself"
    differs reference/$name test/$name
    deltascope reference/$name test/$name --screenshot window.png
    [[ $(head -c 4 window.png) == *PNG ]] || fail "no screenshot of $name"
    rm window.png
done

differs reference test --json r.json --report=r.{html,pdf,xml,md,csv}
for report in r.json r.html r.xml r.md r.csv; do
    grep -q motor.csv $report || fail "$report does not name the trace"
done
[[ $(head -c 4 r.pdf) == %PDF ]] || fail "r.pdf is no PDF"

for file in applications/deltascope.desktop icons/hicolor/256x256/apps/deltascope.png \
    mime/packages/deltascope.xml metainfo/app.deltascope.Deltascope.metainfo.xml; do
    [[ -s $prefix/share/$file ]] || fail "share/$file is missing"
done
$portable || compgen -G "$prefix/lib*/cmake/deltascope-kernels" >/dev/null ||
    compgen -G "$prefix/lib/*/cmake/deltascope-kernels" >/dev/null || fail "the kernels' package is missing"
zgrep -F 'max\-differing' "$prefix/share/man/man1/deltascope.1.gz" >/dev/null || fail "the manual page lacks the options"

# shellcheck source=/dev/null
source "$prefix/share/bash-completion/completions/deltascope"
completes() {
    local expected=$1
    shift
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _deltascope "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    [[ ${COMPREPLY[*]} == "$expected" ]] || fail "'$*' completes to '${COMPREPLY[*]}'"
}
set +e
completes approve deltascope app
completes --max-differing deltascope compare --max-di
completes cuda deltascope compare --backend cu
completes --screenshot deltascope-gui --scr
echo "The installation in $prefix works."
