"""`aggro replay --console`: serves the console over a recording."""

import asyncio
import secrets

from aggro.cli.common import note
from aggro.cli.server_options import LOOPBACK
from aggro.cli.supervision import process
from aggro.web.pages import console_page
from net.admin.playback import Playback
from net.admin.tcp import admin_port
from net.gateway.settings import AdminPortSettings
from net.limits import Limits
from net.process.health import Health
from net.replay.replay import Replayer


async def serve_console(replayer: Replayer, tick: int, port: int) -> None:
    playback, token = Playback(replayer, tick), secrets.token_urlsafe()
    settings = AdminPortSettings(host=LOOPBACK, port=port, token=token, pages=console_page)
    stopping = process.stop_on_signal()
    async with (
        admin_port(playback, settings, Limits(), Health()) as address,
        asyncio.TaskGroup() as group,
    ):
        playing = group.create_task(playback.run())
        print(f"Console: http://{address}/#token={token}", flush=True)
        note("Ctrl-C stops it.")
        await stopping.wait()
        playing.cancel()
