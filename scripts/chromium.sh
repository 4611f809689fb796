#!/usr/bin/env bash
# Makes sure of a Chromium for the browser tests: the system's, Debian's, or Playwright's own.
# Usage: chromium.sh system | chromium.sh VENV. The first needs no Python, so it can run beside pip.
set -euo pipefail

if type -P chromium >/dev/null || type -P chromium-browser >/dev/null || type -P google-chrome >/dev/null; then
    exit 0
elif [ "$1" != system ]; then
    "$1/bin/playwright" install chromium
elif [ "$EUID" = 0 ] && grep -qsx ID=debian /etc/os-release; then
    echo "Installing Debian's chromium."
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        -o Dpkg::Options::=--force-unsafe-io chromium >/dev/null
fi
