"""What `why` says, and what a trace reports as refused."""

import json

from actors.explain.why import why


def said(arena, who, about=None):
    """All its lines, as one text."""
    answer = json.loads(json.dumps(why(arena.unit(who), about)))
    return "\n".join(line["text"] for part in answer["sections"] for line in part["lines"])


def refusals(arena):
    return [event["message"] for event in arena.events("refused")]


def amounts(arena, target=None, ev="damage"):
    return [each["amount"] for each in arena.events(ev) if target in (None, each["target"])]
