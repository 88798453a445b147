from functools import partial

import pytest

from aggro.cli.main import main
from aggro.content.bundle import load_bundle
from tests.released import GAME


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """Runs a command line in this process, and gives its exit status and all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            status = main([*map(str, arguments)])
        except SystemExit as stop:
            status = stop.code
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def start_game(start):
    load = partial(load_bundle, GAME, None, with_source=False)
    return lambda: start(load().content, load=load)
