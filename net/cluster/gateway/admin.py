"""What each admin request does at a gateway: it goes to the worker concerned, or to them all."""

import asyncio
import contextlib
import os
import secrets
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from actors.world.admin_commands import check_destination
from actors.world.lookup import entry_point, full_zone_id, zone_plan
from actors.world.world import split_label
from combat.ticks import TICK_SECONDS, to_seconds
from net.admin.requests import Command, Ops, Query, Route
from net.admin.watching import check_watch
from net.cluster import rpc
from net.cluster.character_store import CharacterStore
from net.cluster.errors import Unreachable
from net.cluster.gateway.backend import RemoteBackend
from net.cluster.kill_stream import KillStream
from net.cluster.membership import Membership
from net.gateway.gateway import Gateway
from net.hosting.characters import describe_character, require_saved, with_loadout
from net.hosting.reloader import Reloader
from net.process.metrics import render_metrics
from net.process.slices import in_slices
from net.storage.kill_feed import read_feed
from protocol import admin
from protocol.codec import Request
from protocol.errors import Refusal, quote, unknown

_ANSWER_SECONDS = 10
_CLIP_SECONDS = 60
_SETTLE_TICKS = 100
_SUMMED = (
    *("players", "monsters", "npcs", "in_combat", "returning", "dead", "links", "messages"),
    *("backlog", "crashes", "joins_waiting", "late_ticks", "busy_seconds", "paused_seconds"),
    "instances_evicted",
)
_WORST = ("tick_ms_median", "tick_ms_p99", "tick_ms_max", "lag_ms")


class ClusterOps(Ops):
    def __init__(
        self,
        gateway: Gateway,
        backend: RemoteBackend,
        membership: Membership,
        characters: CharacterStore,
        kills: KillStream,
        reloader: Reloader,
    ) -> None:
        self._gateway = gateway
        self._backend = backend
        self._broker = backend.broker
        self._membership = membership
        self._characters = characters
        self._kills = kills
        self._reloader = reloader

    async def query(self, request: Request, row: Query) -> object:
        return await self._forward(request, row.route)

    async def command(self, request: Request, row: Command) -> object:
        return await self._forward(request, row.route)

    async def metrics(self, request: admin.Metrics) -> str:
        return render_metrics(await self.stats(admin.Stats()))

    async def reload(self, request: admin.Reload) -> object:
        return await self._reloader.reload()

    async def kills(self, request: admin.Kills) -> object:
        return await read_feed(self._kills.read, request)

    async def get_character(self, request: admin.GetCharacter) -> object:
        return await self._character(request)

    async def set_character(self, request: admin.SetCharacter) -> object:
        return await self._character(request)

    async def watch(
        self, request: admin.Watch, send: Callable[[bytes], None]
    ) -> Callable[[], None]:
        check_watch(request)
        return await self._stream(partial(rpc.Watch, request=request), send)

    async def messages(self, send: Callable[[bytes], None]) -> Callable[[], None]:
        return await self._stream(rpc.Listen, send)

    async def send(self, request: admin.Send) -> object:
        request.check()
        if isinstance(request.near, str):
            zone, name = await self._locate(request.near)
            return await self._in_zone(zone, rpc.Admin(replace(request, near=f"{zone}/{name}")))
        if request.to is None and request.party is None:
            return await self._forward(request, Route.ZONE)
        names = await self._send_by_all(request)
        missed = [name for name in request.to or () if name not in names]
        if late := [name for name in missed if await self._has_just_arrived(name)]:
            names += await self._send_by_all(replace(request, to=tuple(late)))
        return {"sent": len(names), "names": names}

    async def _send_by_all(self, request: admin.Send) -> list[str]:
        answers = await self._ask_all(rpc.Admin(request))
        return [name for answer in answers.values() for name in answer["names"]]

    async def _has_just_arrived(self, name: str) -> bool:
        """Waits for a player who is being handed over."""
        record, _ = await self._characters.read(name)
        with contextlib.suppress(Refusal):
            return bool(record and record.connection and await self._locate(name))
        return False

    async def _stream(
        self, call_for: Callable[[str], rpc.Call[None]], send: Callable[[bytes], None]
    ) -> Callable[[], None]:
        """Has every worker publish to this gateway, those that start later too."""
        subject = self._broker.subject("watch", secrets.token_hex(8))
        call = call_for(subject)
        stop_listening = await self._broker.listen(subject, send)
        repeating = self._broker.every(rpc.WATCH_SECONDS / 5, lambda: self._ask_all(call))

        def stop() -> None:
            repeating.cancel()
            stop_listening()
            self._broker.start(self._end_stream(subject))

        try:
            await self._ask_all(call)
        except BaseException:
            stop()
            raise
        return stop

    async def _end_stream(self, subject: str) -> None:
        # A worker of an older release does not know the call, and lets the stream lapse.
        with contextlib.suppress(Refusal):
            await self._ask_all(rpc.EndStream(subject))

    # Asking

    async def _forward(self, request: Any, route: Route) -> object:
        if route is Route.TRAVEL:
            return await self._teleport(request)
        if route is Route.UNIT:
            zone, name = await self._locate(request.name)
            return await self._in_zone(zone, rpc.Admin(replace(request, name=f"{zone}/{name}")))
        if route is Route.EVERY_ZONE and getattr(request, "zone", None) is None:
            return await self._listed(request)
        zone = self._open_zone(request.zone)
        return await self._in_zone(zone, rpc.Admin(replace(request, zone=zone)))

    async def _ask_all(self, call: rpc.Call[rpc.Answer]) -> dict[str, rpc.Answer]:
        """By worker. One that does not answer is left out."""

        async def ask(worker: str) -> None:
            with contextlib.suppress(Unreachable):
                answers[worker] = await rpc.ask(self._broker, worker, call)

        answers: dict[str, rpc.Answer] = {}
        await asyncio.gather(*(ask(status.name) for status in self._membership.live()))
        return dict(sorted(answers.items()))

    async def _in_zone(self, zone: str, call: rpc.Call[rpc.Answer]) -> rpc.Answer:
        owner = self._membership.owner(zone)
        if owner is None:
            raise Refusal("busy", f"no worker has {zone} just now; try again")
        return await rpc.ask(self._broker, owner.name, call, _ANSWER_SECONDS)

    def _open_zone(self, zone: str | None) -> str:
        opened = [each for status in self._membership.live() for each in status.zones]
        return full_zone_id(self._backend.content, zone, None, opened)

    async def _locate(self, label: str) -> tuple[str, str]:
        zone, name = split_label(label)
        if zone:
            return self._open_zone(zone), name
        for _ in range(_SETTLE_TICKS):
            answers = (await self._ask_all(rpc.Find(name))).values()
            if zones := [zone for answer in answers for zone in answer["zones"]]:
                break
            # A player who is being handed over is in no zone for a few ticks.
            record, _ = await self._characters.read(name)
            if record is None or not record.connection:
                break
            await asyncio.sleep(TICK_SECONDS)
        if len(zones) > 1:
            labels = " or ".join(quote(f"{zone}/{name}") for zone in zones[:5])
            raise Refusal("unknown_target", f"{quote(name)} is in several zones: say {labels}")
        if not zones:
            near = [each for answer in answers for each in answer["near"]]
            raise Refusal("unknown_target", unknown("name", name, near))
        return zones[0], name

    # The requests that need more than one answer

    async def _listed(self, request: Request) -> list[dict[str, Any]]:
        answers = await self._ask_all(rpc.Admin(request))
        # In the content's order of zones, and then the instances.
        by_zone: dict[str, list[dict[str, Any]]] = {
            zone: [] for zone in self._backend.content.zones
        }
        for worker, answer in answers.items():
            async for some in in_slices(answer):
                for row in some:
                    row["worker"] = worker
                    by_zone.setdefault(row["zone"], []).append(row)
        rows = list(chain.from_iterable(by_zone.values()))
        return rows[: getattr(request, "limit", None)]

    async def stats(self, request: admin.Stats) -> dict[str, Any]:
        gateway = self._gateway
        workers = list((await self._ask_all(rpc.Admin(request))).values())
        refusals, problems = Counter(gateway.refusals), gateway.health.problems()
        for worker in workers:
            refusals.update(worker.pop("refusals"))
            problems |= {f"{worker['name']} {k}": v for k, v in worker.pop("problems").items()}
        return {
            "pid": os.getpid(),
            "seed": workers[0]["seed"] if workers else None,
            "tick": gateway.tick,
            "t": to_seconds(gateway.tick),
            "zones": sum(len(worker["zones"]) for worker in workers),
            **{key: round(sum(worker[key] for worker in workers), 3) for key in _SUMMED},
            **{key: max((worker[key] for worker in workers), default=0) for key in _WORST},
            **gateway.stats(),
            "refusals": dict(refusals),
            "problems": problems,
            "broker_messages": self._broker.client.stats["out_msgs"],
            "workers": workers,
        }

    async def drain(self, request: admin.Drain) -> object:
        return await rpc.ask(self._broker, self._worker(request.worker), rpc.Admin(request))

    async def clip(self, request: admin.Clip) -> dict[str, Any]:
        """With no zone or worker it is the first worker's, and names the others."""
        if request.worker is not None:
            workers = [self._worker(request.worker)]
        elif request.zone is not None:
            owner = self._membership.owner(self._open_zone(request.zone))
            workers = [owner.name] if owner else []
        else:
            workers = sorted(status.name for status in self._membership.live())
        if not workers:
            raise Refusal("busy", "no worker can give that clip just now; try again")
        page: Any = await rpc.ask(self._broker, workers[0], rpc.Admin(request), _CLIP_SECONDS)
        others = {"other_workers": workers[1:]} if workers[1:] else {}
        return {**page, "worker": workers[0], **others}

    def _worker(self, name_or_pid: str) -> str:
        names = [status.name for status in self._membership.live()]
        found = [name for name in names if name_or_pid in (name, name.split("-")[1])]
        if len(found) != 1:
            raise Refusal("unknown_target", unknown("worker", name_or_pid, names))
        return found[0]

    async def _teleport(self, request: admin.Teleport) -> object:
        check_destination(request)
        (origin, name), content = await self._locate(request.name), self._backend.content
        label, zone = f"{origin}/{name}", origin
        if request.zone is not None:
            opened = [each for status in self._membership.live() for each in status.zones]
            zone = full_zone_id(content, request.zone, request.instance, opened)
        if zone == origin:
            local = replace(request, name=label, zone=zone, instance=None)
            return await self._in_zone(zone, rpc.Admin(local))
        to = request.to or entry_point(zone_plan(content, zone), request.entry)
        if await self._backend.place(zone) is None:
            raise Refusal("busy", f"no worker has {zone} just now; try again")
        if zone in (await self._in_zone(zone, rpc.Find(name)))["zones"]:
            raise Refusal("name_taken", f"the name {quote(name)} is taken in {zone}")
        departed = await self._in_zone(origin, rpc.Depart(label, zone, to))
        looking = rpc.Admin(admin.Inspect(name=f"{zone}/{name}"))
        for _ in range(_SETTLE_TICKS if departed["connected"] else 0):
            await asyncio.sleep(TICK_SECONDS)
            with contextlib.suppress(Refusal):
                return await self._in_zone(zone, looking)
        return departed["unit"]

    async def _character(self, request: admin.GetCharacter | admin.SetCharacter) -> object:
        name = request.name
        for _ in range(_SETTLE_TICKS):
            content = self._backend.content
            record, revision, zone = await self._characters.find(name, content)
            if zone is not None:
                claim = await self._backend.place(zone)
                asking = rpc.Admin(request)
                if claim and (found := await rpc.ask(self._broker, claim.worker, asking)):
                    return found
            else:
                lapsed_guest = record and record.saved.character.guest and not record.connection
                saved = require_saved(name, None if not record or lapsed_guest else record.saved)
                if isinstance(request, admin.GetCharacter):
                    return describe_character(saved.character, content, online=False)
                assert record is not None
                saved = with_loadout(saved, request, content)
                # Its client would not hear of the change if it arrived as a mere traveller.
                changed = replace(record, saved=saved, travelling=False)
                if await self._characters.swap(name, changed, revision):
                    result = describe_character(saved.character, content, online=False)
                    return {**result, "saved": not saved.character.guest}
            await asyncio.sleep(TICK_SECONDS)
        raise Refusal("busy", f"{quote(name)} is in a zone that has no worker just now; try again")
