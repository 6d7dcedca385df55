#!/usr/bin/env bash
# usage: sudo tests/install/portable.sh ARCHIVE [RELEASE...]
# Unpacks the portable archive in a bare root of each Debian release, by default 12 and 13. A user
# who is not root then compares, writes every report, and opens the window on a virtual screen.
# It needs debootstrap, Xvfb and xdotool outside the roots.
set -euo pipefail
archive=$(realpath "$1")
releases=("${@:2}")
((${#releases[@]})) || releases=(bookworm trixie)
here=$(dirname "$(realpath "$0")")
root=$(mktemp -d)

exec {announced}< <(exec Xvfb -displayfd 1 -ac -screen 0 1400x900x24 2>/dev/null)
screen=$!
trap 'kill "$screen"; umount "$root/proc" 2>/dev/null || true; rm -rf --one-file-system "$root"' EXIT
read -r number <&"$announced"
export DISPLAY=:$number

as_nobody() {
    chroot --userspec=nobody "$root" env HOME=/tmp LC_ALL=C.UTF-8 PATH=/usr/bin bash -euc "$1"
}

for release in "${releases[@]}"; do
    debootstrap --variant=minbase "$release" "$root" >/dev/null
    chmod 755 "$root"
    mount -t proc proc "$root/proc"
    install -m 755 "$archive" "$here/check_installed.sh" "$root/tmp"
    as_nobody 'mkdir "/tmp/my tools" && cd "$_" && tar -xf /tmp/*.tar.gz --strip-components 1
               bin/deltascope info
               for module in lib/deltascope/*.so; do
                   [[ -e ${module%.so}.needs ]] || ! ldd "$module" | grep "not found" || exit 1
               done
               /tmp/check_installed.sh .'
    as_nobody 'cd "/tmp/my tools"
               exec bin/deltascope share/deltascope/samples/{reference,test}.png' &
    window=$(timeout 60 xdotool search --sync --onlyvisible --name 'test.png')
    xdotool windowfocus --sync "$window" key ctrl+q
    wait $!
    echo "The archive works in $release."
    umount "$root/proc"
    rm -rf --one-file-system "$root"
done
