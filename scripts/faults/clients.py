"""The simulator's players, each with the picture that its events add up to."""

import math
from dataclasses import replace
from typing import cast

import orjson

from actors.units.unit import Unit
from actors.world.world import World
from actors.zone.outbox import Outbox
from aggro.client.mirror import Mirror
from combat.ticks import TICK_SECONDS, to_seconds
from protocol.commands import Command

_OFF_METRES = 1.5


class Client:
    """One connection."""

    def __init__(self) -> None:
        self.outbox = Outbox()
        self.mirror = Mirror(lambda: 0)
        self._unanswered: set[int] = set()
        self._last_ref = 0
        # By unit. A walk that the budget held back is shown from up to one step before its end.
        self._last_steps: dict[int, float] = {}
        # A client hears of whole numbers, so each rising may put its resources out by a half.
        self._risings = 0

    def numbered(self, command: Command) -> Command:
        self._last_ref += 1
        self._unanswered.add(self._last_ref)
        return replace(command, ref=self._last_ref)

    def read(self, tick: int) -> None:
        events = [orjson.loads(bytes(data)) for data in self.outbox]
        self.outbox.clear()
        self.mirror.apply_frame(tick, events)
        for event in events:
            if event["ev"] == "move":
                self._last_steps[event["id"]] = event["speed"] * TICK_SECONDS
            elif event["ev"] == "revive" and event["id"] == self.mirror.you:
                self._risings += 1
            elif event["ev"] in ("ok", "error"):
                assert event["ref"] in self._unanswered, f"answered twice: {event}"
                self._unanswered.remove(event["ref"])

    def check_against(self, player: Unit) -> None:
        """Once the mailboxes are empty, the client knows all but what its budget holds back."""
        world, mirror, interest = player.world, self.mirror, player.zone.interest
        assert not self._unanswered, f"{player.name} has no answer to {self._unanswered}"
        assert (mirror.you, mirror.zone) == (player.id, player.zone.id), player.name
        assert mirror.now() == to_seconds(world.tick)
        in_view = {id_ for id_ in player.zone.units if interest.aware(player.id, id_)} | {player.id}
        assert mirror.units.keys() == in_view, f"{player.name} is wrong about who is in view"
        self._check_own_figures(player)
        held = self.outbox.budget.held if self.outbox.budget else {}
        for id_, seen in mirror.units.items():
            if id_ in held:
                continue
            unit = cast(World, world).units[id_]
            bar = unit.casting.current
            for what, believed, true in (
                ("state", seen.state, unit.presence.state),
                ("target", seen.target, unit.target),
                ("max_hp", seen.max_hp, unit.vitals.health.maximum),
                ("buffs", seen.buffs, unit.vitals.buffs.stacks()),
                ("cast", seen.casting, bar.cast.skill.id if bar else None),
                ("phase", seen.phase, unit.ai.phase),
                ("faction", seen.faction, unit.presence.type.faction),
                ("party", seen.party, unit.presence.type.party),
                ("level", seen.level, unit.presence.type.level),
            ):
                assert believed == true, (
                    f"{player.name} has {believed!r} for {unit.name}'s {what}, not {true!r}"
                )
            off = math.dist(seen.at, unit.presence.at)
            allowed = max(_OFF_METRES, self._last_steps.get(id_, 0))
            assert off < allowed, f"{player.name} sees {unit.name} {off:.2f} m from its place"

    def _check_own_figures(self, player: Unit) -> None:
        mirror, kit, name, tick = self.mirror, self.mirror.kit, player.name, player.world.tick
        assert mirror.fields().keys() <= player.zone.fields.active.keys(), f"{name}'s fields"
        assert set(mirror.hostile) == player.presence.type.enemies, f"{name}'s enemies"
        for resource, value in player.vitals.figures().resources.items():
            believed = kit.resources[resource].read(mirror.now())
            allowed = 1 + self._risings / 2
            assert abs(believed - value) <= allowed, f"{name}'s {resource}: {believed}, not {value}"
        for skill in player.presence.type.skills.values():
            wait = kit.cooldown(skill.id, mirror.now())
            true = to_seconds(max(0, player.casting.cooldowns.ready_tick(skill) - tick))
            assert abs(wait - true) < 1e-3, f"{name}'s {skill.id}: {wait} s, not {true}"
