import os
import tempfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.support")
pytest_plugins = ["tests.support.server", "tests.support.broker"]

from tests.support.arena import Arena, check_settled  # noqa: E402
from tests.support.pinned import first_difference, read_pinned, write_pinned  # noqa: E402
from tests.support.virtual_loop import VirtualLoop  # noqa: E402

_SLOW_FIXTURES = {"browser", "nats_server"}

# Container images often set this, and each of the many processes that the tests start would then
# compile all of aggro again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_addoption(parser):
    parser.addoption("--repin", action="store_true", help="write the pinned fights again")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that uses the browser or the broker is `slow` without saying so."""
    for item in items:
        if _SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)


def pytest_asyncio_loop_factories(config, item):
    return {"virtual": VirtualLoop}


@pytest.fixture
def arena():
    """Makes arenas, and checks each one's invariants when the test ends."""
    made = []

    def make(**keys):
        made.append(Arena(**keys))
        return made[-1]

    yield make
    for each in made:
        assert each.world.crashes == each.expected_crashes
        check_settled(each.world)


@pytest.fixture
def pinned(request, capsys):
    """Checks lines against a pinned file. With --repin it shows the change, and keeps it."""

    def check(path, lines):
        if difference := first_difference(read_pinned(path), lines):
            if not request.config.getoption("--repin"):
                advice = "If the change is meant, run this test again with --repin."
                pytest.fail(f"{path.name}: {difference}\n{advice}", pytrace=False)
            write_pinned(path, lines)
            with capsys.disabled():
                print(f"\npinned {path.name} again: {difference}")

    return check


@pytest.fixture
def short_dir():
    """A Unix socket's path may have only about 100 bytes, which pytest's own folders can exceed."""
    with tempfile.TemporaryDirectory(prefix="aggro-") as folder:
        yield Path(folder)
