#!/usr/bin/env bash
# Installs the last commit as a user would, with no extras, and uses it with the network cut off.
# Usage: test_install.sh TORCH_REQUIREMENT [wheel] [git]. Needs Linux, for unshare.
set -euo pipefail
unset PYTHONDONTWRITEBYTECODE PYTHONPATH

torch=$1
shift
[ $# -gt 0 ] || set -- wheel git
url="git+file://$(git rev-parse --show-toplevel)"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

pvae() {
    HF_HOME="$work/$source/hub" PVAE_CACHE="$work/$source/cache" unshare --net --map-root-user "$source/bin/pvae" "$@"
}

refuses() {
    local advice=$1 status=0
    shift
    pvae "$@" 2>message || status=$?
    [ $status = 2 ] && grep -F "$advice" message || { cat message; exit 1; }
}

needs_extra() {
    refuses "pip install \".[$1]\"" "${@:2}"
}

seq -f "This is sentence %g." 40 >texts.txt
{ echo path; seq -f "%g.wav" 40; } >sounds.csv
for number in $(seq 40); do echo RIFF >"$number.wav"; done

for source in "$@"; do
    echo "== From $source"
    "${PYTHON:-python3}" -m venv "$source"
    pip=("$source/bin/python" -m pip --quiet)
    "${pip[@]}" install --no-compile "$torch"
    if [ "$source" = wheel ]; then
        "${pip[@]}" wheel --no-deps --wheel-dir dist "$url"
        "${pip[@]}" install --no-compile dist/*.whl
    else
        "${pip[@]}" install --no-compile "$url"
    fi
    ls "$source"/lib/*/site-packages/polarized_vae/py.typed
    pvae --version
    pvae paraphrase "A man is riding a horse in the park." --model english
    refuses "pvae download" paraphrase "How can I reset my password?"
    HF_HOME="$work/$source/hub" "$source/bin/pvae" download
    pvae paraphrase "How can I reset my password?"
    needs_extra web serve
    needs_extra eval inspect texts.txt --subspace meaning=embedding:some/model
    needs_extra media train sounds.csv --subspace rest=none --out sounds
    pvae demo
done
echo "Each install works offline."
