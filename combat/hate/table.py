"""A monster's hate table and its choice of target.

Invariants, whenever a public method returns:

- An entry is *pending* until its unit accepts the link. It holds its slot and collects gains, but
  it is not ranked, and its taunt, eviction or halving waits. If it is refused it never counted.
- `ranking` is the accepted entries, highest first: at most `table_size`, all below `cap`.
- `target` is in `ranking`. It is None only if that is empty, or while the answers to a call for
  help or a rally are still out.
- Only `_unlink` removes an entry, only `rank` orders them, and only `_retarget` picks one.

The table sends nothing itself. Its owner empties `mail` and `notes` after each change.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import ClassVar, Literal

from combat.definitions import HateRules
from combat.hate.changes import (
    Departure,
    EntryRefused,
    GainReason,
    HateChanged,
    LinkClosed,
    LinkOpened,
    LossReason,
    Note,
    RefusalReason,
    RetargetCause,
    Retargeted,
)
from combat.hate.entry import (
    Entry,
    HateSnapshot,
    Hold,
    HoldKind,
    IdleCount,
    TimeAndChance,
    WaitingTaunt,
    rank,
)
from combat.modifiers import Change
from combat.rounding import whole


class HateTable:
    __slots__ = (
        "_call",
        "_cause",
        "_in_melee",
        "_last_link",
        "_last_target",
        "_ranking_is_stale",
        "_world",
        "dismissed",
        "entries",
        "holds",
        "idle",
        "mail",
        "notes",
        "owner",
        "ranking",
        "rules",
        "target",
    )

    UNSAVED: ClassVar[dict[str, Callable[[], object]]] = {"_ranking_is_stale": bool}

    def __init__(
        self, owner: int, rules: HateRules, world: TimeAndChance, in_melee: Callable[[int], bool]
    ) -> None:
        self.owner = owner
        self.rules = rules
        self.entries: dict[int, Entry] = {}
        self.ranking: list[Entry] = []
        self.target: Entry | None = None
        self.idle = IdleCount()
        # Oldest first. One that is overridden keeps running, and may hold again.
        self.holds: list[Hold] = []
        # unit -> the last launch before a furious taunt removed it
        self.dismissed: dict[int, int] = {}
        self.mail: list[LinkOpened | LinkClosed] = []
        self.notes: list[Note] = []
        self._world = world
        self._in_melee = in_melee
        self._last_link = 0
        self._ranking_is_stale = False
        self._last_target: int | None = None
        self._cause: RetargetCause | None = None
        self._call: RetargetCause | None = None

    @property
    def top_value(self) -> int:
        return self.ranking[0].value if self.ranking else 0

    @property
    def second_value(self) -> int:
        return self.ranking[1].value if len(self.ranking) > 1 else 0

    @property
    def compared_value(self) -> int:
        """What H21.2 measures a rival against."""
        if self.rules.switch_against == "current" and self.target:
            return self.target.value
        return self.second_value

    @property
    def hold_in_force(self) -> Hold | None:
        """The newest fixation, or else the newest taunt."""
        return max(reversed(self.holds), key=lambda hold: hold.kind == "fixate", default=None)

    @property
    def held_by(self) -> Literal["timed_taunt", "fixate"] | None:
        hold = self.hold_in_force
        return hold and ("fixate" if hold.kind == "fixate" else "timed_taunt")

    def margin(self, unit: int) -> Fraction:
        """The ratio that H21.2 asks of this rival, where it stands now."""
        if self.rules.ranged_switch_ratio is not None and not self._in_melee(unit):
            return self.rules.ranged_switch_ratio
        return self.rules.switch_ratio

    def pull(self, entry: Entry) -> int | None:
        """The least value at which the entry would become the target, if any would do."""
        if self.target is None or entry is self.target or self.holds:
            return None
        to_beat = self.target.value
        if self.rules.switch_against == "second":
            to_beat = self.second_value if entry is self.ranking[0] else self.top_value
        margin = self.margin(entry.unit)
        return min(to_beat * margin.numerator // margin.denominator + 1, self.rules.cap)

    def snapshot(self) -> tuple[HateSnapshot, ...]:
        return tuple(HateSnapshot(entry.unit, entry.epoch, entry.value) for entry in self.ranking)

    def refuses(self, unit: int) -> bool:
        """Whether the unit has no entry, and no amount of hate would get it one (H4)."""
        full = len(self.entries) >= self.rules.table_size
        return full and self.rules.when_full == "refuse" and unit not in self.entries

    def changed_only_pending(self) -> bool:
        """Whether it has entries, and no note of an accepted one or of its target."""
        for note in self.notes:
            if type(note) is not EntryRefused:
                return False
        return bool(self.entries)

    def linked(self, unit: int, link: int) -> bool:
        """Whether a message that names this link is about the entry as it is now."""
        entry = self.entries.get(unit)
        return entry is not None and entry.link == link

    def gain(
        self, unit: int, epoch: int, amount: int, reason: GainReason, skill: str | None = None
    ) -> None:
        """Add to the unit's entry, or make one worth at least 1 (H6 to H10)."""
        entry = self.entries.get(unit)
        if entry is not None and entry.epoch == epoch:
            self._write(entry, max(1, entry.value + amount), reason, skill)
        else:
            self._add(unit, epoch, amount, reason, skill)
        self._settle()

    def notice(self, unit: int, epoch: int, reason: GainReason = "sight") -> None:
        """Sight (H5) and a linked pull (E1) make an entry, and never add to one."""
        entry = self.entries.get(unit)
        if entry is None or entry.epoch != epoch:
            self.gain(unit, epoch, self.rules.initial, reason)

    def answer_help(self, entries: Iterable[HateSnapshot]) -> None:
        """Gain the initial hate for each unit that the caller hates (H11)."""
        for unit, epoch, _ in entries:
            self._add(unit, epoch, self.rules.initial, "help")
        self._call = self._call or "help"
        self._settle()

    def answer_rally(self, entries: Iterable[HateSnapshot]) -> None:
        """Replace the table with a copy of the caller's (H12)."""
        for entry in list(self.entries.values()):
            self._unlink(entry, "rally")
        for unit, epoch, value in entries:
            self._add(unit, epoch, value, "rally")
        self._call = "rally"
        self._settle()

    def adjust(self, unit: int, epoch: int, change: Change) -> None:
        """Change an entry, but not to below 1 (H13, S3). Only a rise can make one."""
        entry = self.entries.get(unit)
        if entry is None:
            if amount := whole(change.of(0)):
                self.gain(unit, epoch, amount, "adjust")
        elif entry.value or whole(change.of(0)):
            value = max(1, whole(change.of(entry.value)))
            self._write(entry, value, "reduce" if value < entry.value else "adjust")
            self._settle()

    def furious_taunt(self, unit: int) -> None:
        """Retarget, and remove all but the target (H19). The skill's hate is already in.

        While the target is forced, the top entry stays too, so that it has the monster afterwards.
        """
        if not self._accepted_entry(unit, WaitingTaunt("furious_taunt")):
            return
        self._retarget("taunt")
        kept = (self.target, self.ranking[0] if self.holds else None)
        for other in list(self.entries.values()):
            if other not in kept:
                self._unlink(other, "taunt")
                self.dismissed[other.unit] = self._world.launches
        self._settle()

    def hold(self, unit: int, kind: HoldKind, ticks: int, skill: str | None = None) -> None:
        """Force the target for a time. A timed taunt also lifts its entry to the top value."""
        if entry := self._accepted_entry(unit, WaitingTaunt(kind, ticks, skill)):
            same = [hold for hold in self.holds if hold.entry is entry and hold.kind == kind]
            end_tick = max([self._world.tick + ticks, *(hold.end_tick for hold in same)])
            self.holds = [hold for hold in self.holds if hold not in same]
            self.holds.append(Hold(kind, entry, end_tick))
            if kind == "timed_taunt":
                self._write(entry, self.top_value, "taunt", skill)
            self._settle()

    def release(self, kind: HoldKind) -> None:
        """End the holds of one kind before their time."""
        self.holds = [hold for hold in self.holds if hold.kind != kind]
        for entry in self.entries.values():
            entry.waiting_taunts = [each for each in entry.waiting_taunts if each.kind != kind]
        self._settle()

    def end_holds(self) -> None:
        """A taunter keeps the monster until it is overtaken; after a fixation the top has it."""
        now = self._world.tick
        if any(hold.kind == "fixate" and hold.end_tick <= now for hold in self.holds):
            self._cause = "fixate_ended"
        self.holds = [hold for hold in self.holds if hold.end_tick > now]
        self._settle()

    def reserve(self, unit: int, epoch: int) -> bool:
        """Ask for a link before there is any hate to put in it. False if there is no room."""
        return self._open(unit, epoch, self.rules.cap) is not None

    def set_value(self, unit: int, epoch: int, value: int) -> None:
        """An operator's order. The usual rules follow from it."""
        entry = self.entries.get(unit)
        if value == 0:
            self.remove(unit, "order")
        elif entry is None or entry.epoch != epoch:
            self.gain(unit, epoch, value, "order")
        else:
            self._write(entry, value, "order")
            self._settle()

    def remove(self, unit: int, reason: LossReason) -> None:
        """Drop a unit, as for the leash (H17) or for giving no hate (H18)."""
        if entry := self.entries.get(unit):
            self._unlink(entry, reason)
            self._settle()

    def remove_all(self, reason: LossReason) -> None:
        """Empty the table, as at the monster's death (H15)."""
        for entry in list(self.entries.values()):
            self._unlink(entry, reason)
        self.dismissed.clear()
        self._settle()

    def departed(self, unit: int, link: int, reason: Departure) -> None:
        """H16 and H19: the unit has already dropped its side of the link."""
        if self.linked(unit, link):
            self._unlink(self.entries[unit], reason, send_clear=False)
            self._settle()

    def refused(self, unit: int, link: int, reason: RefusalReason) -> None:
        """The unit would not take the link, as when its own table is full (H4)."""
        if self.linked(unit, link):
            self._unlink(self.entries[unit], "forget", send_clear=False)
            self.notes.append(EntryRefused(unit, reason))
            self._settle()

    def accepted(self, unit: int, link: int) -> None:
        if not self.linked(unit, link):
            return
        entry = self.entries[unit]
        if not entry.value:
            self._unlink(entry, "forget")
            self._settle()
            return
        if len(self.ranking) >= self.rules.table_size:
            evicted = self._evictable(self.ranking, entry.value)
            self._unlink(evicted or entry, "evicted")
            if evicted is None:
                self.notes.append(EntryRefused(unit, "table_full"))
                self._settle()
                return
        entry.pending, self._ranking_is_stale = False, True
        self.notes += entry.waiting_notes
        entry.waiting_notes.clear()
        self._settle()
        while entry.waiting_taunts:
            kind, ticks, skill = entry.waiting_taunts.pop(0)
            if kind == "furious_taunt":
                self.furious_taunt(unit)
            else:
                self.hold(unit, kind, ticks, skill)

    def _accepted_entry(self, unit: int, taunt: WaitingTaunt) -> Entry | None:
        """The unit's entry. If that is still pending: None, and the taunt waits for it."""
        entry = self.entries.get(unit)
        if entry is None or not entry.pending:
            return entry
        entry.waiting_taunts.append(taunt)
        return None

    def _add(
        self, unit: int, epoch: int, amount: int, reason: GainReason, skill: str | None = None
    ) -> None:
        if entry := self._open(unit, epoch, min(max(1, amount), self.rules.cap)):
            entry.from_call = entry.from_call or reason in ("help", "rally")
            self._write(entry, max(1, entry.value + amount), reason, skill)

    def _open(self, unit: int, epoch: int, value: int) -> Entry | None:
        """The unit's entry, which is made if a newcomer with this value has room."""
        if unit == self.owner:
            return None
        entry = self.entries.get(unit)
        if entry is not None and entry.epoch != epoch:
            # The unit has asked to be forgotten, and a third party's message overtook that one.
            self._unlink(entry, "forget")
            entry = None
        if entry is None:
            if not self._has_room(value):
                self.notes.append(EntryRefused(unit, "table_full"))
                return None
            self._last_link += 1
            entry = self.entries[unit] = Entry(unit, epoch, self._last_link)
            self.mail.append(LinkOpened(unit, entry.link, epoch))
        return entry

    def _has_room(self, value: int) -> bool:
        """Whether a newcomer with this value gets a place (H4)."""
        if len(self.entries) < self.rules.table_size:
            return True
        return self._evictable(self.entries.values(), value) is not None

    def _evictable(self, entries: Iterable[Entry], newcomer_value: int) -> Entry | None:
        if self.rules.when_full == "refuse":
            return None
        others = rank(entry for entry in entries if entry is not self.target)
        return others[-1] if others and others[-1].value < newcomer_value else None

    def _write(
        self, entry: Entry, value: int, reason: GainReason | LossReason, skill: str | None = None
    ) -> None:
        old, new = entry.value, value if value < self.rules.cap else self.rules.cap
        if new == old:
            return
        entry.value = new
        note = HateChanged(entry.unit, old, new, reason, skill)
        if entry.pending:
            entry.waiting_notes.append(note)
            return
        self.notes.append(note)
        self._ranking_is_stale = True
        if entry is self.target:
            if new < old:
                self._cause = "target_fell"
            elif not self.idle.ignores_gains:
                self.restart_idle_count()

    def _unlink(self, entry: Entry, reason: LossReason, *, send_clear: bool = True) -> None:
        del self.entries[entry.unit]
        if send_clear:
            self.mail.append(LinkClosed(entry.unit, entry.link))
        if not entry.pending:
            self._ranking_is_stale = True
            self.notes.append(HateChanged(entry.unit, entry.value, 0, reason))
        if entry is self.target:
            self.target, self._cause = None, "target_removed"
        if self.holds:
            self.holds = [hold for hold in self.holds if hold.entry is not entry]

    def _settle(self) -> None:
        """H1, H14 and H21: what follows from any change."""
        if self._ranking_is_stale:
            self._refresh_ranking()
        if self.ranking and self.ranking[0].value >= self.rules.cap:
            self._retarget("cap")
            for entry in self.entries.values():
                self._write(entry, (entry.value + 1) // 2, "cap")
            self._refresh_ranking()
        if self._call and any(entry.pending and entry.from_call for entry in self.entries.values()):
            return
        cause, self._call, self._cause = self._call or self._cause, None, None
        if not self.ranking:
            self._last_target = None
        elif self.holds and (held := self._held_entry()):
            if held is not self.target:
                self._retarget(self.held_by or "timed_taunt")
        elif cause:
            self._retarget(cause)
        elif self.target is None:
            self._retarget("first_entry")
        elif self.ranking[0] is not self.target and (rivals := self._overtakers(self.target)):
            self._retarget("overtaken", rivals)

    def _refresh_ranking(self) -> None:
        ranking = [entry for entry in self.entries.values() if not entry.pending]
        self.ranking = rank(ranking) if len(ranking) > 1 else ranking
        self._ranking_is_stale = False

    def _held_entry(self) -> Entry | None:
        hold = self.hold_in_force if self.holds else None
        return hold.entry if hold else None

    def _overtakers(self, target: Entry) -> list[Entry]:
        """The rivals past the margin (H21.2). In floats, 1100 / 1000 * 100 is above 110."""
        compared, rivals = self.compared_value, []
        for entry in self.ranking:
            if entry.value <= target.value:
                break
            numerator, denominator = self.margin(entry.unit).as_integer_ratio()
            if entry.value * denominator > compared * numerator:
                rivals.append(entry)
        return rivals

    def _retarget(self, cause: RetargetCause, among: list[Entry] | None = None) -> None:
        """Choose the highest entry, at random among equals (H20)."""
        held = self._held_entry()
        among = [held] if held else among or self.ranking
        top = among[0].value
        equals = [entry for entry in among if entry.value == top]
        chosen = self._world.rng.choice(equals) if len(equals) > 1 else equals[0]
        grounds = top, self.compared_value, self.margin(chosen.unit), len(equals)
        self.notes.append(Retargeted(self._last_target, chosen.unit, cause, *grounds))
        if chosen is not self.target:
            self.restart_idle_count()
        self.target, self._last_target = chosen, chosen.unit

    def restart_idle_count(self) -> None:
        """Give the target its full time to gain hate again (H18)."""
        self.idle.restart(self.rules.idle_ticks, self._world.tick)
