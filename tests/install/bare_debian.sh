#!/usr/bin/env bash
# usage: sudo tests/install/bare_debian.sh [package|test|arm64] [RELEASE] [MIRROR]
# Proves the way from nothing, for the last commit. In a bare Debian root with no CUDA, by default of
# bookworm, a user who is not root clones the repository and runs that command of ./bootstrap. After
# `package`, the clone and all that the build needed are removed, and the .deb is installed and checked.
# It needs debootstrap.
set -euo pipefail
job=${1:-package}
source_folder=$(realpath "$(dirname "$0")/../..")
root=$(mktemp -d)
trap 'umount "$root"/{proc,dev/shm,dev/pts} || true; rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"

inside() {
    chroot "$root" env DEBIAN_FRONTEND=noninteractive LC_ALL=C.UTF-8 bash -euc "$1"
}

debootstrap --variant=minbase --include=git,sudo "${2:-bookworm}" "$root" "${@:3}" >/dev/null
mount -t proc proc "$root/proc"
mount -t tmpfs tmpfs "$root/dev/shm"
mount -t devpts -o newinstance devpts "$root/dev/pts"
git clone --quiet --bare "file://$source_folder" "$root/srv/deltascope.git"
# A network that inspects TLS has its certificates here.
cp -r --parents /usr/local/share/ca-certificates "$root" 2>/dev/null || true
inside 'useradd --create-home newcomer'
[[ ! -d $source_folder/../shared ]] || cp -rH "$source_folder/../shared" "$root/home/newcomer"
inside '
    chown -R newcomer /srv/deltascope.git
    echo "newcomer ALL=(ALL) NOPASSWD: ALL" >/etc/sudoers.d/newcomer
    dpkg-query -W -f "\${Package}\n" | sort >/tmp/bare
    sudo -iu newcomer bash -ec "git clone file:///srv/deltascope.git && deltascope/bootstrap '"$job"'"
'
[[ $job == package ]] || exit 0
inside '
    cp /home/newcomer/deltascope/{build-release/*.deb,tests/install/check_installed.sh} /tmp
    rm -rf /home/newcomer/deltascope
    apt-get install -y -qq --no-install-recommends lintian >/dev/null
    lintian --allow-root --fail-on error /tmp/deltascope_*.deb
    dpkg-query -W -f "\${Package}\n" | sort | comm -13 /tmp/bare - | xargs apt-get purge -y -qq >/dev/null
    apt-get install -y -qq --no-install-recommends /tmp/deltascope_*.deb >/dev/null
    deltascope info
    sudo -u newcomer /tmp/check_installed.sh /usr
'
