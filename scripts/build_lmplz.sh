#!/usr/bin/env bash
# Builds KenLM's programs lmplz and query into VENV/bin. Its Python module lacks the first, and does not
# compile on Python 3.13.
set -euo pipefail

KENLM_VERSION=0.3.0
DEBIAN_PACKAGES=(cmake make g++ zlib1g-dev libboost-{program-options,system,thread,test}-dev)

fail() {
    echo "$*" >&2
    exit 2
}

[[ $# -eq 1 && -x $1/bin/python ]] || fail "Usage: $0 VENV, where VENV is a Python virtual environment."
venv=$1
if [[ -x $venv/bin/lmplz && -x $venv/bin/query ]]; then
    echo "$venv/bin/lmplz is already built."
    exit 0
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Asks cmake itself, so that Boost counts wherever it is installed.
can_build() {
    rm -rf "$work/probe" && mkdir "$work/probe"
    printf '%s\n' 'cmake_minimum_required(VERSION 3.10)' 'project(probe CXX)' \
        'find_package(Boost REQUIRED COMPONENTS program_options system thread unit_test_framework)' \
        >"$work/probe/CMakeLists.txt"
    cmake -S "$work/probe" -B "$work/probe/build" >/dev/null 2>&1
}

if ! can_build; then
    if [[ $EUID -ne 0 ]] || ! command -v apt-get >/dev/null; then
        fail "lmplz needs cmake, a C++ compiler and Boost. Install them, then run this again.
  Debian, Ubuntu: sudo apt-get install ${DEBIAN_PACKAGES[*]}
  Elsewhere: cmake, and Boost's program_options, system, thread and unit_test_framework"
    fi
    apt-get -o DPkg::Lock::Timeout=300 update -qq
    DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -qq -y --no-install-recommends \
        "${DEBIAN_PACKAGES[@]}" >/dev/null
fi

"$venv/bin/python" -m pip download --quiet --no-deps --no-binary kenlm --dest "$work" "kenlm==$KENLM_VERSION"
tar -xzf "$work"/kenlm-*.tar.gz -C "$work"
# cmake 4 refuses KenLM's old cmake_minimum_required without the policy setting.
cmake -S "$work/kenlm-$KENLM_VERSION" -B "$work/build" -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_POLICY_VERSION_MINIMUM=3.5 -Wno-dev --no-warn-unused-cli >/dev/null
cmake --build "$work/build" --target lmplz query --parallel "${JOBS:-2}"
install "$work"/build/bin/{lmplz,query} "$venv/bin"
echo "Built lmplz and query in $venv/bin."
