"""A server that the system allows too few open files."""

import asyncio
import contextlib
import re
import subprocess
import sys

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from aggro.client.admin import connect_admin
from net.process import system
from tests.support.command import AGGRO


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it needs prlimit")
def test_it_warns_at_the_start_and_tells_and_counts_the_players_that_do_not_fit(short_dir):
    system.run(asyncio.wait_for(crowd_in(short_dir), 90))


async def crowd_in(short_dir):
    log, data = short_dir / "log", short_dir / "data"
    command = ["prlimit", "--nofile=120", *AGGRO, "serve", "--port", "0", "--data", data]
    async with contextlib.AsyncExitStack() as stack:
        output = stack.enter_context(log.open("wb"))
        process = stack.enter_context(subprocess.Popen(command, stderr=output))
        stack.callback(process.kill)
        while not (found := re.search(r"serving (\S+)", log.read_text())):
            await asyncio.sleep(0.05)
        assert "120 open files leaves room for about 60 connections" in log.read_text()

        async def dial():
            return await stack.enter_async_context(connect(found[1], proxy=None))

        # All at once, which is how the last descriptors would be lost.
        outcomes = await asyncio.gather(*(dial() for _ in range(200)), return_exceptions=True)
        refused = sum(isinstance(each, Exception) for each in outcomes)
        async with connect_admin(data / "admin.sock") as admin:
            # Those that were refused hold their descriptors until they have closed.
            while (await admin.request("stats"))["connections"] > 200 - refused:
                await asyncio.sleep(0.05)
            with pytest.raises(InvalidStatus, match="503"):
                await dial()
            stats = await admin.request("stats")
        assert 200 - refused >= 60
        assert stats["turned_away"] == {"open_files": refused + 1}
        assert list(stats["problems"]) == ["open_files"]
        assert log.read_text().count("connections are refused") == 1
