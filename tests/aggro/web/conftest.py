import contextlib
import tempfile
from pathlib import Path

import orjson
import pytest
from websockets.sync.client import connect

from tests.support.browser import checked_tab, chromium, serving

WORLD = str(Path(__file__).parent / "world.yaml")
# Markup for a page, and for plotly. A name may not hold a slash.
HOSTILE = "<img src=x onerror=alert(1)><b>&amp;<a href='x'>"


# Not the session's: while playwright runs, no other event loop can run in this thread.
@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def served(browser):
    with (
        tempfile.TemporaryDirectory(prefix="aggro-") as folder,
        serving(Path(folder), WORLD, "--guests", "--record", "run.rec") as served,
    ):
        yield served


@pytest.fixture
def page(browser):
    with checked_tab(browser) as page:
        yield page


@pytest.fixture
def seat():
    """Puts another player in an instance of the den, and gives a way to send its commands."""

    def seat(served, name, instance, unit="fighter"):
        socket = stack.enter_context(connect(served.url, proxy=None, max_queue=None))

        def send(op, **fields):
            socket.send(orjson.dumps({"op": op, "ref": 1, **fields}).decode())
            events = []
            while not any("ref" in event for event in events):
                events = orjson.loads(socket.recv(10))["events"]
            assert {"ev": "ok", "ref": 1} in events

        send("join", protocol=1, name=name, unit=unit, zone="den", instance=instance)
        return send

    with contextlib.ExitStack() as stack:
        yield seat
