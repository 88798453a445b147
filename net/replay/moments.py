"""Finds the tick of a moment that is named by the wall clock, or by a kill's id."""

import contextlib
import datetime
import re

from combat.ticks import TICK_SECONDS, TICKS_PER_SECOND
from net.process.kill_ids import time_of_kill
from net.replay.recording import Recording
from protocol.errors import Refusal, quote

_KILL_ID = re.compile(r"[0-9a-f]{32}")
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d.*")
_UNIX_TIME = re.compile(r"\d{10}(\.\d+)?")
_DATE_AND_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*")


def tick_of(recording: Recording, moment: str) -> int:
    """Raises Refusal if the text names no moment, or none of this recording."""
    moment = moment.strip()
    began = recording.first_time
    if began is None:
        raise Refusal("bad_value", "a recording of format 1 has no times or kills; give a tick")
    if _KILL_ID.fullmatch(kill_id := moment.lower()):
        for line in recording.lines_around(time_of_kill(kill_id)):
            if kill_id in line.kills and line.at_tick >= recording.first_tick:
                return line.at_tick
        raise Refusal("bad_value", f"it has no kill {kill_id}; {_span(recording, began)}")
    time = _wall_time(moment, recording.last_time)
    # "21:34" is any second of that minute, and "21:34:05" any part of that second.
    grain = 60 if moment.count(":") == 1 else 1
    if not began - grain < time <= recording.last_time:
        span = _span(recording, began)
        raise Refusal("bad_value", f"it does not hold {clock_text(time)}; {span}")
    tick = _tick_at(recording, max(time, began))
    return max(recording.first_tick, min(tick, recording.last_tick))


def clock_text(time: float) -> str:
    """In this machine's time zone."""
    return _local(time).isoformat(" ", "seconds")


def iso_text(time: float) -> str:
    return _local(time).isoformat(timespec="milliseconds")


def _local(time: float) -> datetime.datetime:
    return datetime.datetime.fromtimestamp(time).astimezone()


def _wall_time(moment: str, ended: float) -> float:
    """A time of day means the last that there was before the recording ended."""
    with contextlib.suppress(ValueError, OverflowError, OSError):
        if _UNIX_TIME.fullmatch(moment):
            return float(moment)
        if _DATE_AND_TIME.fullmatch(moment):
            return datetime.datetime.fromisoformat(moment).timestamp()
        if _TIME_OF_DAY.fullmatch(moment):
            clock = datetime.time.fromisoformat(moment if moment[2] == ":" else f"0{moment}")
            last_day = datetime.datetime.fromtimestamp(ended, clock.tzinfo).date()
            that_day = datetime.datetime.combine(last_day, clock)
            late = that_day.timestamp() > ended
            return (that_day - datetime.timedelta(days=late)).timestamp()
    raise Refusal(
        "bad_value",
        f"{quote(moment)} is not a time such as 21:34:05 or 2026-03-01 21:34, nor a kill's id",
    )


def _tick_at(recording: Recording, time: float) -> int:
    """One tick in each second has its time, and the others are reckoned from the nearest."""
    known = [(line.time, line.at_tick) for line in recording.lines_around(time) if line.time]
    if not known:
        return recording.first_tick
    then, tick = min(known, key=lambda pair: abs(pair[0] - time))
    return tick + max(-TICKS_PER_SECOND, min(round((time - then) / TICK_SECONDS), TICKS_PER_SECOND))


def _span(recording: Recording, began: float) -> str:
    return f"it runs from {clock_text(began)} to {clock_text(recording.last_time)}"
