"""A world on the shared test content, driven one action at a time."""

from pathlib import Path

from actors.explain.snapshot import snapshot
from actors.units import orders
from actors.world.world import World
from actors.zone.outbox import Outbox
from aggro.content.compile.extensions import Extensions
from aggro.content.compile.world import Compiler
from aggro.content.schema import world
from aggro.content.schema.validation import validate
from aggro.content.source.document import Document
from aggro.content.source.yaml_reader import read_yaml
from combat.ticks import to_ticks
from protocol import commands
from scripts.faults.invariants import check_bounds, check_settled
from tests.support.wire import check_event

__all__ = ["CASES", "Arena", "check_bounds", "check_settled", "compile_content"]

CASES = Path(__file__).parent.parent / "cases"
_SHARED = read_yaml(CASES / "arena.yaml", [])


def compile_content(extensions=None, **sections):
    root = {key: {**_SHARED.get(key, {}), **sections.get(key, {})} for key in _SHARED | sections}
    document = Document("test", root)
    compiler = Compiler(document, validate(document, world.ContentFile), extensions or Extensions())
    compiler.finish()
    return compiler


class Arena:
    """While `hold` is set, actions only fill mailboxes, so that several can be in flight."""

    def __init__(self, *, seed=0, shuffle=None, hate=None, **sections):
        if hate:
            sections["rules"] = {"hate": hate}
        self.compiler = compile_content(**sections)
        self.world = World(self.compiler.content, seed, shuffle=shuffle)
        self.log = []
        self.world.trace.listeners.append(self.log.append)
        self.world.populate()
        self.hold = False
        self.expected_crashes = 0
        self._feeds = {}

    def add(self, name, unit, at, zone=None, client=False, **overrides):
        spawn = self.compiler.spawn(world.Spawn(unit=unit, at=at, **overrides), name, ())
        self.compiler.finish()
        feed = self._feeds[name] = Outbox() if client else None
        self.world.spawn(spawn, self.world.zone(zone, "1"), feed)
        self._settle()
        return self

    def heroes(self, names, at=(0, 0), **overrides):
        for name in names:
            self.add(name, "hero", at, **overrides)
        return self

    def dummies(self, names, at=(3, 0), **overrides):
        for name in names:
            self.add(name, "dummy", at, **overrides)
        return self

    def unit(self, name):
        return self.world.find(name)

    def order(self, who, order):
        """The refusal's code, or None."""
        answer = self.unit(who).actor_ref.ask(order, block=False)
        self._settle()
        refusal = None if self.hold else answer.get()
        return refusal and refusal.code

    def cast(self, who, target, *effects, skill=None, at=None, **keys):
        if skill is None:
            keys.setdefault("targets", "enemy" if target else "ground" if at else "self")
            made = self.compiler.abilities.skill(
                "inline", world.Skill(effects=list(effects), **keys), 1, ()
            )
            self.compiler.finish()
        else:
            made = (
                self.unit(who).presence.type.skills.get(skill) or self.world.content.skills[skill]
            )
        return self.order(who, orders.CastAny(made, target and self.unit(target).id, at))

    def hit(self, who, target, amount, **keys):
        return self.cast(who, target, {"damage": amount}, **keys)

    def hits(self, target, **amounts):
        for who, amount in amounts.items():
            assert self.hit(who, target, amount) is None
        return self

    def heal(self, who, target, amount, **keys):
        return self.cast(who, target, {"heal": amount}, targets="ally", **keys)

    def attack(self, who, target, **keys):
        return self.order(who, commands.Attack(target=self.unit(target).id, **keys))

    def move(self, who, to):
        return self.order(who, commands.Move(to=to))

    def teleport(self, who, to, zone=None):
        return self.order(who, orders.Relocate(zone or self.unit(who).zone.id, to))

    def buff(self, who, buff):
        return self.order(who, orders.GiveBuff(self.world.content.buffs[buff, 1]))

    def unbuff(self, who, buff):
        return self.order(who, orders.TakeBuff(buff))

    def kill(self, who):
        return self.order(who, orders.Kill())

    def revive(self, who):
        return self.order(who, commands.Revive())

    def logout(self, who):
        return self.order(who, orders.Leave("logout"))

    def until(self, seconds):
        assert to_ticks(seconds) >= self.world.tick
        while self.world.tick < to_ticks(seconds):
            self.world.advance()
        return self

    def deliver(self, count=1):
        assert self.world.runtime.run(count) == count

    def release(self):
        self.hold = False
        self._settle()

    def __getitem__(self, name):
        return snapshot(self.unit(name))

    def hate(self, name):
        return self[name]["hate"]

    def target(self, name):
        return self[name]["target"]

    def events(self, ev, **fields):
        return [e for e in self.log if e["ev"] == ev and fields.items() <= e.items()]

    def retargets(self, who):
        return [(e["cause"], e["target"]) for e in self.events("retarget", who=who)]

    def mail(self, *kinds):
        return [(e["kind"], e["from"], e["to"]) for e in self.events("mail") if e["kind"] in kinds]

    def heard(self, name, *kinds):
        """What the unit's client has been sent since the last call."""
        feed = self._feeds[name]
        events = [check_event(data) for data in feed]
        feed.clear()
        return [event for event in events if not kinds or event["ev"] in kinds]

    def _settle(self):
        if not self.hold:
            self.world.drain()
