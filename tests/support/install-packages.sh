#!/bin/sh
# Installs those of the named Debian packages that are missing. `make setup` calls it.
set -eu

if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    cat "$(dirname "$0")/other-systems.txt"
    echo "These goals need the equivalents of these Debian packages:"
    printf '  %s\n' "$@"
    exit 0
fi

installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
missing=$(printf '%s\n' "$@" | grep -vxF "$installed" | tr '\n' ' ')
[ -n "$missing" ] || exit 0

as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

echo "Installing $missing"
as_root apt-get update -qq
# shellcheck disable=SC2086 # a list of words
as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing
