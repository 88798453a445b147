import math

from hypothesis import given, settings
from hypothesis import strategies as st

from actors.zone.grid import Grid, cell_of
from actors.zone.presence import Presence
from combat.definitions import Spawn
from tests.support.arena import compile_content

DUMMY = compile_content().content.units["dummy"]

points = st.tuples(st.integers(-130, 130), st.integers(-130, 130))


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(points, min_size=20, max_size=60), points, st.sampled_from([0, 5, 32, 50, 10**6]))
def test_near_finds_exactly_what_a_full_search_does(positions, centre, radius):
    grid = Grid()
    for number, at in enumerate(positions):
        unit = Presence(number, "u", Spawn(DUMMY, at))
        unit.cell = cell_of(*at)
        grid.add(unit)
    inside = [number for number, at in enumerate(positions) if math.dist(at, centre) <= radius]
    assert sorted(unit.id for unit in grid.near(*centre, radius)) == inside
