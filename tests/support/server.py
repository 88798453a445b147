"""A real server on real sockets, on the virtual clock."""

import contextlib

import pytest

from actors.world.world import World
from aggro import Bot
from aggro.client.admin import connect_admin
from net.auth.tokens import TokenKey
from net.gateway.settings import Settings
from net.limits import Limits
from net.server import serve
from tests.support.arena import check_settled, compile_content

SECRET = b"a secret of the tests' own, long enough for HS256"
KEY = TokenKey(SECRET)

SECTIONS = {
    "skills": {
        "strike": {"range": 10, "cooldown": 1, "effects": [{"damage": 40}]},
        "nova": {"cast_time": 1, "cost": 60, "effects": [{"damage": 10}, {"buff": "poison"}]},
    },
    "units": {
        "hero": {
            "kind": "player",
            "faction": "heroes",
            "stats": {
                "max_hp": 1000,
                "max_mana": 100,
                "attack": 20,
                "hp_regen": 2,
                "mana_regen": 1,
            },
            "skills": ["strike", "nova", "bless"],
        },
        "wolf": {"kind": "monster", "faction": "beasts", "stats": {"max_hp": 200, "attack": 30}},
    },
    "zones": {
        "field": {
            "entries": {"gate": [0, 0], "hill": [200, 0]},
            "spawns": [
                {"unit": "wolf", "name": "alpha", "at": [8, 0]},
                {"unit": "dummy", "name": "post", "at": [0, 20]},
            ],
        },
        "cave": {"entries": {"mouth": [5, 5]}},
    },
}


def token_for(name, seconds=600, **claims):
    return KEY.sign({"sub": name, **claims}, seconds)


@pytest.fixture
async def stack():
    async with contextlib.AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def start(stack, short_dir, caplog):
    def check(world):
        assert not [record for record in caplog.get_records("call") if record.exc_info]
        check_settled(world)

    async def start(
        content=None,
        *,
        seed=1,
        guests=True,
        checked=True,
        load=None,
        limits=None,
        settings=None,
        on=stack,
        record=None,
        fights=None,
        data=short_dir,
        **sections,
    ):
        """`limits` and `settings` are dicts. To stop it early, start it `on` a stack of its own."""
        world = World(content or compile_content(**SECTIONS | sections).content, seed)
        world.populate()
        if checked:
            stack.callback(check, world)
        where = {"host": "127.0.0.1", "port": 0, "admin_path": short_dir / "admin.sock"}
        usual = {**where, "token_key": KEY, "guests": guests, "limits": Limits(**limits or {})}
        chosen, store = Settings(**usual | (settings or {})), data / "store.sqlite3"
        serving = serve(world, chosen, store_path=store, load=load, record=record, fights=fights)
        return await on.enter_async_context(serving)

    return start


@pytest.fixture
def limits():
    """A test may be parametrized with other limits for its `server`."""
    return {}


@pytest.fixture
async def server(start, limits):
    return await start(limits=limits)


@pytest.fixture
def join(server, stack):
    async def join(name, **keys):
        bot = await stack.enter_async_context(Bot(server.url))
        await bot.join(name, **keys)
        return bot

    return join


@pytest.fixture
async def admin(server, stack):
    return await stack.enter_async_context(connect_admin(server.admin_path))
