import asyncio

from aggro import Bot


def test_it_joins_a_server_that_is_too_old_for_its_options(old_server):
    async def join():
        async with Bot(old_server) as bot:
            return (await bot.join()).name

    assert asyncio.run(join()) == "old"
