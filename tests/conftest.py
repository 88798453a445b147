import tempfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.support")
pytest_plugins = ["tests.support.server"]

from tests.support.arena import Arena, check_settled  # noqa: E402
from tests.support.virtual_loop import VirtualLoop  # noqa: E402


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
def short_dir():
    """A Unix socket's path may have only about 100 bytes, which pytest's own folders can exceed."""
    with tempfile.TemporaryDirectory(prefix="aggro-") as folder:
        yield Path(folder)
