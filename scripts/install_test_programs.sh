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

postgresql=
if ! has initdb && ! ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1; then
    if debian_root; then apt_install postgresql; else postgresql=postgresql; fi
fi

if ! has pgbouncer && [ ! -x /usr/sbin/pgbouncer ]; then
    if debian_root; then
        apt_install pgbouncer
    else
        echo "PgBouncer was not found: its test will be skipped. Your system's package is named pgbouncer." >&2
    fi
fi

# The other servers come from conda-forge, into the virtual environment's folder.
programs=.venv/programs
if [ ! -x $programs/bin/llama-server ] || [ ! -x $programs/bin/weed ]; then
    conda=$(command -v micromamba || command -v mamba || command -v conda || true)
    if [ -n "$conda" ]; then
        rm -rf $programs
        "$conda" create --quiet --yes --prefix "$PWD/$programs" --override-channels --channel conda-forge \
            'llama.cpp=*=cpu*' seaweedfs $postgresql >/dev/null
    else
        echo "No micromamba or conda was found: the tests that need a server from conda-forge will be skipped." >&2
    fi
fi
