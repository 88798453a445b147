"""A session that uses protocol 1 of the game and admin sockets, and nothing of aggro's own code."""

import asyncio
import contextlib
import json

from websockets.asyncio.client import connect


class Player:
    def __init__(self, socket, frames):
        self.socket, self._frames, self._ids = socket, frames, {}

    async def ask(self, op, refusal=None, **fields):
        if "target" in fields:
            fields["target"] = self._ids[fields["target"]]
        await self.socket.send(json.dumps({"op": op, "ref": 1, **fields}))
        answer = await self.until(lambda event: "ref" in event)
        assert answer.get("code") == refusal, answer

    async def until(self, wanted):
        while True:
            frame = json.loads(await asyncio.wait_for(self.socket.recv(), 30))
            self._frames.append(frame)
            for event in frame["events"]:
                if event["ev"] in ("appear", "welcome"):
                    self._ids[event["name"]] = event["id"]
                if event["ev"] == "welcome":
                    self.welcome = event
            if found := next(filter(wanted, frame["events"]), None):
                return found


class Session:
    def __init__(self, stack, url, admin_path):
        self._stack, self._url, self._admin_path = stack, url, admin_path
        self.frames, self.results, self.trace = [], {}, []

    async def player(self, **join):
        socket = connect(self._url, proxy=None, ping_interval=None, max_queue=None)
        player = Player(await self._stack.enter_async_context(socket), self.frames)
        if join:
            await player.ask("join", protocol=1, **join)
        return player

    @contextlib.asynccontextmanager
    async def _request(self, op, **fields):
        reader, writer = await asyncio.open_unix_connection(self._admin_path, limit=2**20)
        with contextlib.closing(writer):
            writer.write(json.dumps({"op": op, "ref": 1, **fields}).encode() + b"\n")
            yield json.loads(await reader.readline()), reader

    async def admin(self, op, **fields):
        async with self._request(op, **fields) as (reply, _):
            assert (reply["ok"], reply["ref"]) == (True, 1), reply
        self.results[op] = reply["result"]
        return reply["result"]

    async def watch(self):
        async def collect():
            while line := await reader.readline():
                self.trace.append(json.loads(line))

        _, reader = await self._stack.enter_async_context(self._request("watch"))
        self._stack.callback(asyncio.create_task(collect()).cancel)

    def fields(self):
        """The path of every field that was sent. For an event, those that it always had."""
        events = [event for frame in self.frames for event in frame["events"]]
        return {
            "game": _always(events),
            "trace": _always(self.trace),
            "admin": {op: sorted(set(_paths(result))) for op, result in self.results.items()},
        }


def _paths(value, prefix=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield prefix + key
            yield from _paths(inner, f"{prefix}{key}.")
    elif isinstance(value, list):
        for inner in value:
            yield from _paths(inner, prefix)


def _always(events):
    fields = {}
    for event in events:
        kind = f"mail {event['kind']}" if event["ev"] == "mail" else event["ev"]
        fields[kind] = fields.get(kind, set(event)) & set(event)
    return {kind: sorted(names) for kind, names in sorted(fields.items())}


async def wound_and_kill(session, token):
    """Leaves a signed-in player in the cave, hurt and on a cooldown, with the rat dead."""
    player = await session.player(token=token)
    await player.ask("cast", skill="strike", target="nibbler")
    await player.ask("cast", skill="bleed")
    await player.ask("move", to=[6, 4])
    await asyncio.sleep(0.6)
    return player


async def play(session, token_for):
    """Every command and nearly every admin request, in a short fight."""
    admin = session.admin
    await session.watch()
    gus = await session.player()
    await gus.ask("ping")
    await gus.ask("lobby")
    await gus.ask("join", protocol=1, name="gus", unit="hero", zone="field", entry="gate")
    bea = await session.player(token=token_for("bea", level=2))
    await gus.ask("attack", target="alpha", chase=True)
    await bea.ask("cast", skill="strike", target="alpha")
    await bea.ask("cast", skill="bolt", target="alpha")
    await asyncio.sleep(2.5)
    await gus.ask("cast", skill="mend", target="bea")
    await bea.ask("cast", skill="draw", target="alpha")
    await bea.ask("release")
    await bea.ask("cast", "unknown_skill", skill="nothing")
    await bea.ask("steer", direction=[0, 1])
    await bea.ask("stop")
    await admin("set_hate", name="alpha", target="bea", value=900)
    for op in ("inspect", "why", "history"):
        await admin(op, name="alpha")
    for op in ("stats", "metrics", "zones", "units", "map", "reload"):
        await admin(op)
    bea = await session.player(token=token_for("bea"), resume=bea.welcome["resume"])
    await admin("set_character", name="bea", level=4, equipment=["sword"], skills=["mend"])
    await admin("reset", name="alpha")
    await gus.ask("stop")
    await admin("spawn", unit="rat", at=[0, 9], zone="field", name="extra", team="pack")
    await admin("kill", name="gus")
    await gus.ask("revive")
    await admin("teleport", name="gus", to=[1, 1])
    await admin("teleport", name="gus", zone="crypt", instance="red")
    await gus.ask("ping")
    await admin("kill", name="bea")
    await admin("kick", name="bea")
    ann = await wound_and_kill(session, token_for("ann", zone="cave", level=3, equipment=["sword"]))
    await admin("character", name="ann")
    await admin("kills", after=0, limit=10, wait=1)
    await gus.socket.close()
    await ann.socket.close()
    await asyncio.sleep(2.5)
