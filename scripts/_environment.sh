# Sourced by the other scripts. `use_environment NAME EXTRAS` makes .venv on first use, and
# installs again when the dependencies have changed or the checkout has moved.

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
venv=$root/.venv

find_python() {
    for candidate in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11 python}; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    echo "aggro needs Python 3.11 or later. Install it, or name it in PYTHON." >&2
    return 2
}

make_venv() {
    python=$(find_python) || exit 2
    if ! "$python" -m venv --clear "$venv" >&2; then
        rm -rf "$venv"
        echo "Could not make $venv. On Debian or Ubuntu: apt install python3-venv" >&2
        exit 2
    fi
    echo "$root" >"$venv/made-for"
}

use_environment() {
    stamp=$venv/installed-$1
    wanted=$(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)
    if [ ! -x "$venv/bin/python" ] || [ "$(cat "$venv/made-for" 2>/dev/null)" != "$root" ]; then
        make_venv
    fi
    if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
        echo "Installing aggro into $venv ..." >&2
        (cd "$root" && "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
            --constraint constraints.txt --editable ".$2" >&2) || exit 2
        echo "$wanted" >"$stamp"
    fi
}
