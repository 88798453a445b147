"""Uses an installed `aggro` as a newcomer would, in a temporary folder, on any system.

scripts/check-windows runs it under wine. On Windows itself: python -I scripts/newcomer.py
"""

import asyncio
import contextlib
import json
import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from aggro import Bot

AGGRO = str(Path(sys.executable).with_name("aggro"))
NAME = "山田\u3000太郎"
PATIENCE_SECONDS = 120
# The command, with Ctrl-C pressed once a file appears. Without a console, as under wine, one
# process cannot send that to another.
STOPPABLE = """
import os, signal, sys, threading, time
from aggro.__main__ import main

def press_ctrl_c():
    while not os.path.exists("stop"):
        time.sleep(0.1)
    signal.raise_signal(signal.SIGINT)

threading.Thread(target=press_ctrl_c, daemon=True).start()
sys.exit(main())
"""


def aggro(folder: Path, *words: str, status: int = 0) -> str:
    """What the command printed, or if it is to fail, its error."""
    done = subprocess.run(
        [AGGRO, *words], cwd=folder, input=b"", capture_output=True, timeout=PATIENCE_SECONDS
    )
    output, errors = done.stdout.decode(), done.stderr.decode(errors="replace")
    assert done.returncode == status and "Traceback" not in errors, (words, output, errors)
    print(f"ok: aggro {' '.join(words)!a}", flush=True)
    return errors if status else output


def admin(folder: Path, *words: str) -> Any:
    return json.loads(aggro(folder, "admin", *words, "--json"))


class Server:
    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self.process = process
        self.url = self.logged(r"serving (\S+)")[1]

    def logged(self, pattern: str) -> re.Match[str]:
        """Waits for such a line."""
        lines = []
        for line in self.process.stderr or ():
            if found := re.search(pattern, line):
                return found
            lines.append(line)
        raise AssertionError(f"the server ended without {pattern!r}:\n{''.join(lines)}")


@contextlib.contextmanager
def serving(folder: Path, *flags: str) -> Iterator[Server]:
    command = [sys.executable, "-I", "-c", STOPPABLE, "serve", ".", "--port", "0", *flags]
    pipes: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, cwd=folder, encoding="utf-8", **pipes) as process:
        try:
            yield Server(process)
        finally:
            process.kill()


def design(game: Path) -> None:
    aggro(game, "--help")
    aggro(game, "check", ".")
    aggro(game, "sim", "fight.yaml")
    aggro(game, "sim", "hunt.yaml", "--runs", "8", "--jobs", "2", "--report", "report.html")
    aggro(game, "export", "world.yaml", "../world.xlsx")
    aggro(game, "check", "../world.xlsx")


async def play(url: str, token: str) -> None:
    async with Bot(url, token=token) as bot:
        await bot.join()
        await bot.move((3, 0))
        await bot.wait_until(lambda: bot.me.at[0] > 2.9, timeout=PATIENCE_SECONDS)


def operate(game: Path) -> None:
    with serving(game, "--guests", "--watch", "--record", "night.rec") as server:
        page = server.url.replace("ws", "http", 1).removesuffix("play")
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(page) as answer:
            assert b"<canvas" in answer.read()
        asyncio.run(play(server.url, aggro(game, "token", NAME, "--level", "3").strip()))
        assert "saw alpha die" in aggro(game, "bots", "bot.py", "--url", server.url)
        assert admin(game, "kills")["kills"][0]["victim"]["name"] == "alpha"
        assert "another" in aggro(game, "serve", ".", "--port", "0", status=2)
        port = page.split(":")[2].rstrip("/")
        assert "has it" in aggro(game, "serve", ".", "--port", port, "--data", "../two", status=2)
        world = game / "world.yaml"
        world.write_bytes(world.read_bytes().replace(b"max_hp: 200", b"max_hp: 250"))
        server.logged("reloaded")
        assert admin(game, "inspect", "beta")["max_hp"] == 250
        if not hasattr(socket, "AF_UNIX"):
            refuses_strangers(game / ".aggro/admin.sock")
    # That server was killed. The next one takes over its folder, and is asked to stop.
    time.sleep(1)
    aggro(game, "replay", "night.rec")
    assert "no server" in aggro(game, "admin", "stats", status=2)
    with serving(game) as server:
        assert admin(game, "character", NAME)["level"] == 3
        (game / "stop").touch()
        server.logged("stopped")
        assert server.process.wait(PATIENCE_SECONDS) == 0
        assert not (game / ".aggro/admin.sock").exists()


def refuses_strangers(admin_socket: Path) -> None:
    port = json.loads(admin_socket.read_bytes())["port"]
    with socket.create_connection(("127.0.0.1", port)) as stranger:
        stranger.sendall(b'{"op":"stats"}\n')
        assert b"unauthorized" in stranger.recv(1000)


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        aggro(folder, "init", "my game")
        design(folder / "my game")
        operate(folder / "my game")
        assert "alpha targets" in aggro(folder, "demo", "--port", "0", "--seconds", "8")
        if sys.platform == "win32":
            assert "Windows" in aggro(folder, "serve", "--workers", "2", status=2)
    print(f"all is well on {sys.platform}, with Python {sys.version.split()[0]}")


if __name__ == "__main__":
    main()
