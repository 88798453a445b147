"""Builds HTML in which every string is escaped, unless it is already `Markup`."""

from collections.abc import Iterable
from typing import TypeAlias

from markupsafe import Markup, escape

Content: TypeAlias = "str | Iterable[Content]"


def tag(name: str, *children: Content, **attributes: str) -> Markup:
    """An element. `class_` is written `class`, and `data_value` is written `data-value`."""
    written = Markup().join(
        Markup(' {}="{}"').format(key.rstrip("_").replace("_", "-"), value)
        for key, value in attributes.items()
        if value
    )
    return Markup("<{0}{1}>{2}</{0}>").format(name, written, joined(children))


def joined(content: Content) -> Markup:
    """Flattens nested content into one piece of HTML."""
    return escape(content) if isinstance(content, str) else Markup().join(map(joined, content))
