"""Real servers in other processes, and headless Chromium to look at them."""

import contextlib
import os
import re
import shutil
import socket
import subprocess
import sys
import time

import orjson
import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_SECONDS = 20
FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]
# With no GPU, sixty frames a second would take the cores from the server and the test.
FEWER_FRAMES = """
window.requestAnimationFrame = (draw) => setTimeout(draw, 160 - (performance.now() % 160));
window.cancelAnimationFrame = clearTimeout;
"""


@contextlib.contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        give_up = pytest.fail if os.environ.get("AGGRO_REQUIRE_TOOLS") else pytest.skip
        give_up("the browser tests need chromium on the PATH")
    expect.set_options(timeout=1000 * PATIENCE_SECONDS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        # The layout is that of the full size, with a quarter of the pixels to paint.
        size = {"width": 1100, "height": 640}
        context = browser.new_context(viewport=size, device_scale_factor=0.5)
        context.set_default_timeout(1000 * PATIENCE_SECONDS)
        context.add_init_script(FEWER_FRAMES)
        yield context


@contextlib.contextmanager
def checked_tab(browser):
    """On closing, it fails if a script did, or if the page so much as tried another host."""
    page, problems, addresses = browser.new_page(), [], []
    page.on("pageerror", lambda error: problems.append(error.stack))
    page.on("console", lambda message: _is_problem(message) and problems.append(message.text))
    page.on("request", lambda request: addresses.append(request.url))
    page.on("websocket", lambda websocket: addresses.append(websocket.url))
    with page:
        yield page
        own = re.match(r"http(://[^/]+/)", page.url)[1]
    assert problems == []
    assert [url for url in addresses if not url.startswith((f"http{own}", f"ws{own}"))] == []


def _is_problem(message):
    """What the content security policy blocks is never requested, but is logged as an error."""
    return message.type == "error" and not message.text.startswith("WebSocket connection to")


def until(check):
    """Playwright's own wait_for_function needs `eval`, which the pages' policy forbids."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := check()):
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.03)
    return result


@contextlib.contextmanager
def aggro(folder, *arguments, ready):
    """Runs a command until the block ends. Gives its output, from when that matches `ready`."""
    log = folder / f"{arguments[0]}.log"
    command = [sys.executable, "-m", "aggro", *arguments]
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as process,
    ):
        try:
            until(lambda: re.search(ready, log.read_text()) or process.poll() is not None)
            assert process.poll() is None, log.read_text()
            yield log.read_text()
        finally:
            process.terminate()
    assert (process.returncode, "Traceback" in log.read_text()) == (0, False), log.read_text()


class Served:
    def __init__(self, folder, log):
        self.folder = folder
        self.page, self.console = re.findall(r"http://\S+", log)
        self.url = re.search(r"ws://\S+", log)[0]
        self.admin_token = (folder / ".aggro/admin.token").read_text().strip()

    def admin(self, op, **fields):
        with socket.socket(socket.AF_UNIX) as link, link.makefile("rb") as replies:
            link.settimeout(PATIENCE_SECONDS)
            link.connect(str(self.folder / ".aggro/admin.sock"))
            link.sendall(orjson.dumps({"op": op, **fields}) + b"\n")
            reply = orjson.loads(replies.readline())
        assert reply["ok"], reply
        return reply["result"]


@contextlib.contextmanager
def serving(folder, *arguments):
    ports = ("--port", "0", "--admin-port", "0")
    with aggro(folder, "serve", *ports, *arguments, ready=r"console: \S+\n") as log:
        yield Served(folder, log)
