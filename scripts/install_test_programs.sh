#!/bin/sh
# Installs the programs that the tests drive, unless they are there already.
set -eu

has() { command -v "$1" >/dev/null 2>&1; }
debian_root() { [ "$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release; }
apt_install() {
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

if ! has chromium && ! has chromium-browser && ! has google-chrome; then
    if debian_root; then
        apt_install chromium
    else
        .venv/bin/playwright install --with-deps chromium
    fi
fi
