"""The command in a Python that lacks what Windows lacks. scripts/check-windows is the full test."""

import json
import os
import re
import signal
import socket

import pytest

from aggro.cli.main import COMMANDS
from tests.support.command import run, running

pytestmark = pytest.mark.slow

LACKS = """
import asyncio, signal, socket, subprocess, sys

pair = socket.socketpair
socket.socketpair = lambda family=socket.AF_UNIX: pair(family)
sys.modules.update(uvloop=None, resource=None, fcntl=None)
del socket.AF_UNIX, signal.SIGHUP, signal.pthread_sigmask
"""


def test_a_server_is_found_with_no_flags_behind_a_token(short_dir, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(LACKS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    # The help imports every command.
    assert set(run(short_dir, "--help").stdout.split()) >= set(COMMANDS)
    address = short_dir / ".aggro/admin.sock"
    address.parent.mkdir()
    address.write_text('{"port": 1, "token": "that of a server which was killed"}')
    with running(short_dir, "serve", "--port", "0", "--record", "night.rec") as server:
        assert any(re.search("admin socket", line) for line in server.stderr)
        assert json.loads(run(short_dir, "admin", "stats", "--json").stdout)["pid"] == server.pid
        port = json.loads(address.read_text())["port"]
        with socket.create_connection(("127.0.0.1", port)) as stranger:
            stranger.sendall(b'{"op":"stats"}\n')
            assert b"unauthorized" in stranger.recv(1000)
        server.send_signal(signal.SIGINT)
        assert server.wait(30) == 0
    assert not address.exists()
