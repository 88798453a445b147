"""The JavaScript package, installed, and the C# client, built. Each needs its own tools."""

import contextlib
import os
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path

import orjson
import pytest
from filelock import FileLock
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.sdk.cases import whole
from tests.support.browser import serving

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


@pytest.fixture(scope="session")
def dotnet(tmp_path_factory):
    """Runs the sample, `FirstKill`, or the program in csharp/, `Checks`."""
    program = shutil.which("dotnet") or give_up(
        "the C# client's tests need the .NET SDK, 8 or later"
    )
    # The processes of one parallel run share a build.
    base = tmp_path_factory.getbasetemp()
    built = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "dotnet"
    quiet = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_NOLOGO": "1"}
    # No compiler stays behind, and the SDK needs no ICU library.
    environment = os.environ | quiet | {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
    flags = ["--disable-build-servers", "-maxcpucount:1", "--artifacts-path", built]
    with FileLock(built.with_suffix(".lock")):
        if not (built / "bin/Checks/debug/Checks.dll").exists():
            output_of([program, "build", HERE / "csharp", *flags], env=environment)

    def run(name, *arguments, text_in=""):
        command = [program, built / "bin" / name / "debug" / f"{name}.dll", *arguments]
        return output_of(command, text_in=text_in, env=environment)

    return run


@pytest.fixture(scope="package")
def served():
    with (
        tempfile.TemporaryDirectory(prefix="aggro-") as folder,
        serving(Path(folder), str(HERE / "world.yaml"), "--guests") as served,
    ):
        yield served


@pytest.fixture
def old_server():
    """Answers as version 0.1 does, which knows no `immediate` or `compact`. Gives its URL."""

    def answer(socket):
        with contextlib.suppress(ConnectionClosed):
            for join in map(orjson.loads, socket):
                events = [whole({"ev": "welcome", "name": "old"}), {"ev": "ok", "ref": join["ref"]}]
                if extra := join.keys() & {"immediate", "compact"}:
                    message = f"join: unknown field {min(extra)!r}"
                    events = [events[1] | {"ev": "error", "code": "bad_value", "message": message}]
                socket.send(orjson.dumps({"tick": 1, "events": events}).decode())

    with serve(answer, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"ws://127.0.0.1:{server.socket.getsockname()[1]}/play"
