"""A few hundred seeded mutants for each of the fuzzer's targets."""

from itertools import islice

import pytest

from actors.units.movement import Movement
from scripts.fuzz import mutate, targets


@pytest.fixture(autouse=True, scope="module")
def close_the_targets_loop():
    yield
    targets.close()


def fuzz(name, count):
    run, examples = targets.TARGETS[name]
    for data in islice(mutate.mutants(examples, seed=1), count):
        try:
            mutate.run_guarded(run, data)
        except BaseException as error:
            error.add_note(f"the input was {data!r}")
            raise


@pytest.mark.parametrize("name", targets.TARGETS)
def test_no_input_crashes_or_hangs(name):
    fuzz(name, 300)


def test_a_crash_is_found_even_if_the_server_only_logs_it(monkeypatch):
    monkeypatch.setattr(Movement, "walk_to", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        fuzz("commands", 100)


def test_a_hang_is_found(monkeypatch):
    monkeypatch.setattr(mutate, "HANG_SECONDS", 0.05)
    with pytest.raises(mutate.Hang):
        mutate.run_guarded(lambda _: all(True for _ in iter(int, 1)), b"")
