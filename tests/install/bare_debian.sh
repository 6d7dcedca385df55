#!/usr/bin/env bash
# usage: sudo tests/install/bare_debian.sh [MIRROR]
# Proves the way from nothing to an installed package, for the last commit. In a bare Debian 12 root
# with no CUDA, a user who is not root clones the repository and runs ./bootstrap package. The clone
# and every package that the build needed are then removed, and the .deb is installed and checked.
# It needs debootstrap, and takes about 20 minutes of CPU time.
set -euo pipefail
source_folder=$(realpath "$(dirname "$0")/../..")
root=$(mktemp -d)
trap 'umount "$root/proc" || true; rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"

inside() {
    chroot "$root" env DEBIAN_FRONTEND=noninteractive LC_ALL=C.UTF-8 bash -euc "$1"
}

debootstrap --variant=minbase --include=git,sudo bookworm "$root" "$@" >/dev/null
mount -t proc proc "$root/proc"
git clone --quiet --bare "file://$source_folder" "$root/srv/deltascope.git"
inside '
    useradd --create-home newcomer
    chown -R newcomer /srv/deltascope.git
    echo "newcomer ALL=(ALL) NOPASSWD: ALL" >/etc/sudoers.d/newcomer
    dpkg-query -W -f "\${Package}\n" | sort >/tmp/bare
    sudo -iu newcomer bash -ec "git clone file:///srv/deltascope.git && deltascope/bootstrap package"
    cp /home/newcomer/deltascope/{build-release/*.deb,tests/install/check_installed.sh} /tmp
    rm -rf /home/newcomer/deltascope
    dpkg-query -W -f "\${Package}\n" | sort | comm -13 /tmp/bare - | xargs apt-get purge -y -qq >/dev/null
    apt-get install -y -qq --no-install-recommends /tmp/deltascope_*.deb >/dev/null
    deltascope info
    sudo -u newcomer /tmp/check_installed.sh /usr
'
