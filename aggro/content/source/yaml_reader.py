"""Reads a YAML file as version 1.2, keeping line numbers.

libyaml does the parsing. PyYAML's own loaders would apply version 1.1's types, under which `no` is
false and `1e6` is text, and would let a repeated key silently replace the first.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import yaml

from aggro.content.source.document import Mapping, Sequence, Spelt
from aggro.content.source.encoding import read_text
from aggro.content.source.problems import ContentError, Place, Problem, error_at
from protocol.errors import quote

MAX_DEPTH = 32
MAX_ALIASED_VALUES = 1_000_000

_Locate = Callable[[int | None], Place]

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_VALUE_EVENTS = yaml.ScalarEvent, yaml.CollectionStartEvent
_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
# A leading zero makes text, so that an id such as 0101 keeps it.
_WHOLE = re.compile(r"[-+]?(0|[1-9][0-9]{0,30})|0x[0-9a-fA-F]{1,30}|0o[0-7]{1,30}")
_REAL = re.compile(r"[-+]?(\.[0-9]+|(0|[1-9][0-9]*)(\.[0-9]*)?)([eE][-+]?[0-9]+)?")


def read_yaml(path: Path, problems: list[Problem], encoding: str | None = None) -> Mapping:
    """Problems that leave the rest readable are added to `problems`; others are raised."""
    file = str(path)
    root = _parse(read_text(path, problems, encoding), cache(partial(Place, file)), problems)
    if not isinstance(root, Mapping | None):
        raise error_at(Place(file, 1), "should be a mapping of sections, such as 'units:'")
    return root or Mapping()


def read_snippet(text: str, place: Place) -> object:
    """A value that is written as YAML inside a table's cell."""
    problems: list[Problem] = []
    value = _parse(text, lambda _: place, problems)
    if problems:
        raise ContentError(problems)
    return value


def _parse(text: str, locate: _Locate, problems: list[Problem]) -> object:
    try:
        return _Builder(locate, iter(_LOADER(text).get_event, None), problems).root()
    except yaml.MarkedYAMLError as error:
        mark, start = error.problem_mark, error.context_mark
        context = f" ({error.context} from line {start.line + 1})" if start else ""
        message = f"not valid YAML: {error.problem}{context}"
        raise error_at(locate(mark.line + 1 if mark else None), message) from None
    except yaml.YAMLError as error:
        raise error_at(locate(None), f"not valid YAML: {str(error).splitlines()[0]}") from None


class _Builder:
    def __init__(
        self, locate: _Locate, events: Iterator[yaml.Event], problems: list[Problem]
    ) -> None:
        self._locate = locate
        self._events = events
        # anchor -> its value, and how many values that holds
        self._anchors: dict[str, tuple[object, int]] = {}
        self._values = 0
        self._aliased_values = 0
        self._problems = problems

    def root(self) -> object:
        root: object = None
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                if root is not None:
                    raise error_at(self._place(event), "a second document; use one for each file")
                root = self._value(next(self._events), 0)
        return root

    def _place(self, event: yaml.Event) -> Place:
        return self._locate(event.start_mark.line + 1 if event.start_mark else None)

    def _value(self, event: yaml.Event, depth: int) -> object:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        assert isinstance(event, _VALUE_EVENTS)
        if depth > MAX_DEPTH:
            raise error_at(self._place(event), f"nested deeper than the limit of {MAX_DEPTH}")
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise error_at(self._place(event), f"the tag {quote(str(event.tag))} is not supported")
        before = self._values
        self._values += 1
        value: object
        if isinstance(event, yaml.ScalarEvent):
            value = event.value if event.style or event.tag else _typed(event.value)
        elif isinstance(event, yaml.MappingStartEvent):
            value = self._mapping(depth + 1)
        else:
            value = self._sequence(depth + 1)
        if event.anchor is not None:
            self._anchors[event.anchor] = value, self._values - before
        return value

    def _alias(self, event: yaml.AliasEvent) -> object:
        if event.anchor not in self._anchors:
            raise error_at(self._place(event), f"*{event.anchor} refers to no finished anchor")
        value, size = self._anchors[event.anchor]
        self._values += size
        self._aliased_values += size
        if self._aliased_values > MAX_ALIASED_VALUES:
            message = f"aliases expand to more than the limit of {MAX_ALIASED_VALUES:,} values"
            raise error_at(self._place(event), message)
        return value

    def _sequence(self, depth: int) -> Sequence:
        sequence = Sequence()
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            sequence.places.append(self._place(event))
            sequence.append(self._value(event, depth))
        return sequence

    def _mapping(self, depth: int) -> Mapping:
        mapping = Mapping()
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            place = self._place(event)
            if not isinstance(event, yaml.ScalarEvent):
                raise error_at(place, "a key must be plain text")
            if first := mapping.places.get(event.value):
                message = f"{quote(event.value)} is defined twice; the first is at {first}"
                self._problems.append(Problem(place, message))
            mapping.put(event.value, self._value(next(self._events), depth), place)
        if "<<" in mapping:
            self._merge_into(mapping, mapping.pop("<<"), mapping.places.pop("<<"))
        return mapping

    def _merge_into(self, mapping: Mapping, bases: object, place: Place) -> None:
        for base in bases if isinstance(bases, Sequence) else [bases]:
            if not isinstance(base, Mapping):
                raise error_at(place, "'<<' takes a mapping, or a list of them")
            for key, value in base.items():
                if key not in mapping:
                    mapping.put(key, value, base.places[key])


def _typed(text: str) -> object:
    if text in _WORDS:
        return _WORDS[text]
    if _WHOLE.fullmatch(text):
        return int(text, 0)
    if not _REAL.fullmatch(text):
        return text
    if repr(number := float(text)) == text:
        return number
    spelt = Spelt(number)
    spelt.text = text
    return spelt
