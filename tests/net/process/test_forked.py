"""Work in a copy of the process."""

import os
import socket
import sys
import time
from types import SimpleNamespace

import pytest

from net.process import forked
from net.process.forked import Forked, WorkFailed

forks = pytest.mark.skipif(sys.platform == "win32", reason="needs fork")


@pytest.mark.parametrize("platform", {sys.platform: 0, "win32": 0})
def test_it_sees_memory_as_it_was_and_tells_of_a_failure(monkeypatch, platform):
    monkeypatch.setattr(forked, "sys", SimpleNamespace(platform=platform))
    memory = bytearray(b"before" * 100_000)
    work = Forked(lambda: bytes(memory))
    memory.clear()
    assert work.result() == b"before" * 100_000
    with pytest.raises(WorkFailed, match="division by zero"):
        Forked(lambda: 1 / 0).result()


@forks
def test_it_keeps_no_socket_open_and_can_be_cancelled():
    ours, theirs = socket.socketpair()
    with theirs:
        work = Forked(lambda: time.sleep(60))
        ours.close()
        theirs.settimeout(20)
        assert theirs.recv(1) == b""
    work.cancel()
    with pytest.raises(WorkFailed, match="its process ended with -"):
        work.result()


@forks
def test_a_system_that_cannot_fork_is_a_failure_and_no_crash(monkeypatch):
    def refuse():
        raise OSError(12, "Cannot allocate memory")

    monkeypatch.setattr(os, "fork", refuse)
    with pytest.raises(WorkFailed, match="cannot fork: Cannot allocate memory"):
        Forked(bytes).result()
