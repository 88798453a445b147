import asyncio
import gc

from websockets.server import ServerProtocol

from actors.zone.presence import Presence
from aggro import Bot

SUMMONER = {
    "skills": {"call": {"targets": "self", "effects": [{"summon": "runner", "pet": True}]}},
    "units": {"hero": {"kind": "player", "faction": "heroes", "skills": ["call"]}},
    "zones": {
        "den": {"instanced": True, "empty_seconds": 1, "spawns": [{"unit": "dummy", "at": [3, 0]}]}
    },
}


async def test_what_has_gone_is_freed_without_the_collector(start):
    def alive():
        return sum(type(each) in (Presence, ServerProtocol) for each in gc.get_objects())

    server = await start(**SUMMONER)
    gc.collect()
    gc.disable()
    try:
        before = alive()
        async with Bot(server.url) as bot:
            await bot.join()
            await bot.cast("call")
            await bot.attack("dummy-1")
            assert alive() == before + 4
        await asyncio.sleep(4)
        assert alive() == before
    finally:
        gc.enable()
