"""`aggro demo`."""

import asyncio
from urllib.parse import quote

from actors.tracing.trace import TraceEvent
from aggro.cli import server_options
from aggro.cli.commands.serve import running_server
from aggro.cli.common import (
    ADMIN_SOCKET_NAME,
    DEFAULT_DATA,
    SUCCESS,
    duration,
    note,
)
from aggro.cli.options import (
    Args,
    command,
    setting,
)
from aggro.cli.output.timeline import timeline_line
from aggro.content.bundle import ContentFiles
from aggro.demo import DEMO_WORLD
from aggro.demo.population import DemoPopulation
from net.process import system
from net.server import Server

_NARRATED = ("spawn", "leave", "retarget", "death", "reset", "phase")


@command(
    "demo",
    "the bundled world, with bots fighting in it",
    # The console is part of the show, on whichever port is free.
    *server_options.gateway_options(admin_port=0),
    *server_options.WORLD_OPTIONS,
    *server_options.PROCESS_OPTIONS,
    setting("--seconds", "N", duration, help="stop after this long"),
    epilog=server_options.ENVIRONMENT_NOTE,
)
def demo(args: Args) -> int:
    return system.run(_run(args))


async def _run(args: Args) -> int:
    files = ContentFiles(DEMO_WORLD, with_source=args.record is not None)
    async with running_server(args, files, guests=True) as (server, stopping):
        _greet(server)
        events: asyncio.Queue[TraceEvent] = asyncio.Queue()
        server.world.trace.listeners.append(events.put_nowait)
        population = DemoPopulation(server.url, note)
        server.world.trace.listeners.append(population.hear)
        jobs = (population.run(), _narrate(events), stopping.wait())
        tasks = [asyncio.create_task(job) for job in jobs]
        done, _ = await asyncio.wait(
            tasks, timeout=args.seconds, return_when=asyncio.FIRST_COMPLETED
        )
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        for task in done:
            task.result()
    return SUCCESS


def _greet(server: Server) -> None:
    admin = "aggro admin"
    if server.admin_path != DEFAULT_DATA / ADMIN_SOCKET_NAME:
        admin += f" --socket {system.shell_line([str(server.admin_path)])}"
    settings = server.gateway.settings.admin_port
    assert settings is not None
    print(f"The demo is running at {server.url}")
    print(f"Play at {server.page_url}")
    print(f"Console: {server.console_url}#token={quote(settings.token, safe='')}", flush=True)
    note(
        "Ctrl-C stops it. In another terminal, in this folder, try:\n"
        f"  {admin} units\n"
        f"  {admin} inspect alpha\n"
        f"  {admin} inspect king\n"
        f"  {admin} watch --unit alpha\n"
        f"  aggro bots --url {server.url} --count 5\n"
    )


async def _narrate(events: asyncio.Queue[TraceEvent]) -> None:
    while True:
        event = await events.get()
        if event["ev"] in _NARRATED:
            print(timeline_line(event), flush=True)
