"""A client that is teleported from zone to zone for ever, and checks that it stays itself.

Hop number n goes to zone n % 4 at x = n, so that any rollback or mix-up shows in the position.
"""

import asyncio
import contextlib
import random
import time
from typing import Any

import orjson
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from aggro import Refused
from scripts.cluster.rig import Rig

ZONES = ("north", "south", "east", "crypt")
_FAR = {"sight": 900, "leash": 900}
WORLD = {
    "factions": {"heroes": {"hostile": ["beasts"]}, "beasts": {}},
    "skills": {"scar": {"targets": "self", "cooldown": 86_400, "effects": [{"damage": 7}]}},
    "units": {
        "hero": {
            "kind": "player",
            "faction": "heroes",
            "growth": {"max_hp": 1},
            "skills": ["scar"],
        },
        # It hates all who come, so that every hand-off has links to clear.
        "eye": {"kind": "monster", "faction": "beasts", "aggressive": True, **_FAR},
    },
    "zones": {
        zone: {
            "instanced": zone == "crypt",
            "spawns": [{"unit": "eye", "at": [0, 0], "stats": {"move_speed": 0}}],
        }
        for zone in ZONES
    },
}
_PARTY_SIZE = 5
_PATIENCE_SECONDS = 40


class Hopper:
    def __init__(self, rig: Rig, index: int, violations: list[str]) -> None:
        self.name = f"hopper{index}"
        self.hand_offs = 0
        self.fresh_views = 0
        self.connections = 0
        self.hop = 0
        self.zone = ZONES[0]
        self.arrived_at = 0.0
        self._rig = rig
        self._index = index
        self._violations = violations
        self._rng = random.Random(index)
        self._asked_hop = 0
        self._id: int | None = None
        self._resume: str | None = None
        self._scarred = False
        self._socket: ClientConnection | None = None
        self._changed = asyncio.Event()

    @property
    def ready(self) -> bool:
        return self._scarred and self._socket is not None

    def zone_of(self, hop: int) -> str:
        zone = ZONES[hop % len(ZONES)]
        return f"crypt:{self._index // _PARTY_SIZE}" if zone == "crypt" else zone

    async def stay_connected(self) -> None:
        """Each time through the next gateway."""
        gateways = self._rig.gateways
        while True:
            url = gateways[(self._index + self.connections) % len(gateways)].url
            self.connections += 1
            with contextlib.suppress(OSError, WebSocketException):
                async with connect(
                    url,
                    proxy=None,
                    open_timeout=2,
                    ping_interval=1,
                    ping_timeout=3,
                    close_timeout=0,
                ) as socket:
                    await self._play(socket)
            self._socket = None
            await asyncio.sleep(0.2)

    async def keep_hopping(self, pause_seconds: float) -> None:
        while True:
            await asyncio.sleep(self._rng.uniform(0, 2 * pause_seconds))
            hop = self._asked_hop = self.hop + 1
            zone, _, instance = self.zone_of(hop).partition(":")
            fields = {"zone": zone, "instance": instance or None, "to": [hop, self._index]}
            self._changed.clear()
            with contextlib.suppress(OSError, Refused):
                # An order that was given up could be carried out late, and look like a rollback.
                gateway = self._rng.choice(self._rig.gateways)
                await gateway.ask("teleport", _PATIENCE_SECONDS, name=self.name, **fields)
                await asyncio.wait_for(self._changed.wait(), 1)

    async def _play(self, socket: ClientConnection) -> None:
        async def send(op: str, **fields: object) -> None:
            await socket.send(orjson.dumps({"op": op, **fields}), text=True)

        # The level is given only once, so that a character made afresh would show.
        level = self._index + 1 if self._id is None else None
        token = self._rig.key.sign({"sub": self.name, "level": level}, 60)
        await send("join", protocol=1, token=token, resume=self._resume, ref=0)
        async for frame in socket:
            for event in orjson.loads(frame)["events"]:
                if event["ev"] == "error" and event.get("ref") == 0:
                    self._expect(event["code"] == "busy", f"was refused: {event}")
                    return
                if event["ev"] == "welcome":
                    self._socket = socket
                    self._check_welcome(event)
                    if not self._scarred:
                        await send("cast", skill="scar")
                elif event["ev"] == "zone":
                    self._arrive(event["zone"], event["at"])
                elif event["ev"] == "cooldown":
                    self._scarred = True

    def _check_welcome(self, me: dict[str, Any]) -> None:
        self.fresh_views += self._id is not None
        self._id, self._resume = self._id or me["you"], me["resume"]
        found = me["you"], me["level"], me["max_hp"] - me["hp"], len(me["cooldowns"])
        wanted = self._id, self._index + 1, 7 * self._scarred, int(self._scarred)
        self._expect(found == wanted, f"has id, level, wound and cooldowns {found}, not {wanted}")
        self._arrive(me["zone"], me["at"])

    def _arrive(self, zone: str, at: list[float]) -> None:
        hop = int(at[0])
        self._expect(self.hop <= hop <= self._asked_hop, f"went from hop {self.hop} to {hop}")
        self._expect(zone == self.zone_of(hop), f"is in {zone} at hop {hop}")
        self.hand_offs += hop > self.hop
        self.hop, self.zone, self.arrived_at = hop, zone, time.monotonic()
        self._changed.set()

    async def check_stored(self) -> None:
        """Once it has logged out."""
        stored = await self._rig.gateways[0].ask("character", 10, name=self.name)
        found = [stored[key] for key in ("online", "level", "zone")] + [stored["at"][0]]
        wanted = [False, self._index + 1, self.zone, self.hop]
        self._expect(found == wanted and stored["hp_percent"] < 100, f"is stored as {stored}")

    def _expect(self, holds: bool, otherwise: str) -> None:
        if not holds:
            self._violations.append(f"{self.name} {otherwise}")
