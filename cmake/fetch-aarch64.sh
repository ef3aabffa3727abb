#!/usr/bin/env bash
# Unpacks Debian's arm64 builds of the packages that are named, and of all that they need, in
# build/aarch64-root. apt works on lists of its own there, so the system is not changed.
set -euo pipefail
root=$(dirname "$(readlink -f "$0")")/../build/aarch64-root
mkdir -p "$root"/apt/{lists,archives}/partial
touch "$root/apt/status"
apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=1
    -o "APT::Sandbox::User=$(id -un)" -o "Dir::State=$root/apt" -o "Dir::State::status=$root/apt/status"
    -o "Dir::Cache=$root/apt")
"${apt[@]}" update
"${apt[@]}" install --download-only --no-install-recommends "$@"
for package in "$root"/apt/archives/*.deb; do
    dpkg-deb --extract "$package" "$root"
done
find "$root" -type l -lname '/*' | while read -r link; do
    ln -sfnr "$root$(readlink "$link")" "$link"
done
