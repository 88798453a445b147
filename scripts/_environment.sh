# Sourced by the other scripts. `use_environment NAME EXTRAS` makes .venv on first use, and
# installs again when the dependencies have changed or the checkout has moved.

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
venv=$root/.venv

install_aggro() {
    echo "Installing aggro into $venv ..." >&2
    (cd "$root" && "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
        --constraint constraints.txt --editable ".$extras" >&2) && echo "$wanted" >"$stamp"
}

# Newer Pythons are faster, so it takes the newest in which aggro can be installed.
make_venv() {
    problem="aggro needs Python 3.11 or later. Install it, or name it in PYTHON."
    for python in ${PYTHON:-python3.15 python3.14 python3.13 python3.12 python3 python3.11 python}; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || continue
        if ! "$python" -m venv --clear "$venv" >&2; then
            problem="Could not make $venv. On Debian or Ubuntu: apt install python3-venv"
        elif ! install_aggro; then
            problem="Could not install aggro into $venv."
        else
            echo "$root" >"$venv/made-for"
            return
        fi
        rm -rf "$venv"
    done
    echo "$problem" >&2
    exit 2
}

use_environment() {
    stamp=$venv/installed-$1
    extras=$2
    wanted=$(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)
    if [ ! -x "$venv/bin/python" ] || [ "$(cat "$venv/made-for" 2>/dev/null)" != "$root" ]; then
        make_venv
    fi
    if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
        install_aggro || exit 2
    fi
}
