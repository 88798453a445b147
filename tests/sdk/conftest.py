"""The JavaScript package, installed, and the C# client, built. Each needs its own tools."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parents[1]


def give_up(why):
    (pytest.fail if os.environ.get("AGGRO_REQUIRE_TOOLS") else pytest.skip)(why)


def output_of(command, *, text_in="", **keys):
    done = subprocess.run(
        command, input=text_in, capture_output=True, encoding="utf-8", timeout=150, **keys
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="session")
def node(tmp_path_factory):
    """Runs a module's text in a project that has installed the package from its folder."""
    npm = shutil.which("npm") or give_up("the JavaScript package's tests need Node and npm")
    project = tmp_path_factory.mktemp("game")
    (project / "package.json").write_text('{"type": "module"}')
    # As a copy and not a link, so that a file which the package leaves out is missed.
    flags = ["--install-links", "--offline", "--no-audit", "--no-fund"]
    output_of([npm, "install", *flags, ROOT / "aggro/web/static/client"], cwd=project)

    def run(code, text_in=""):
        (project / "main.js").write_text(code, encoding="utf-8")
        # Node 20 has a WebSocket only when it is asked for.
        command = ["node", "--experimental-websocket", "main.js"]
        return output_of(command, text_in=text_in, cwd=project)

    return run
