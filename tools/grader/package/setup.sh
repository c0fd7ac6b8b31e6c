#!/usr/bin/env bash
# Gradescope runs this once, as root, in the unpacked upload: /autograder/source. It builds Ite there.
set -euo pipefail
cd "$(dirname "$0")"

packages=(gcc libc6-dev make libjansson-dev libcsv-dev libedit-dev libmd-dev libminizip-dev zlib1g-dev graphviz python3)
if ! dpkg --status "${packages[@]}" >/dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "${packages[@]}"
fi

mkdir -p ite
tar -xzf ite-*.tar.gz -C ite --strip-components=1
make -C ite -j "$(nproc)" build/ite

# An assignment installs the languages that its passes are written in.
if [ -f assignment/setup.sh ]; then
    cd assignment
    bash setup.sh
fi
