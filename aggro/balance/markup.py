"""HTML in which any string is text, unless it was made here."""

import html
from collections.abc import Iterable
from typing import TypeAlias


class Markup(str):
    __slots__ = ()


Content: TypeAlias = "str | Iterable[Content]"


def tag(name: str, *children: Content, **attributes: str) -> Markup:
    """`class_` is written `class`, and `data_value` `data-value`."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{html.escape(value)}"'
        for key, value in attributes.items()
        if value
    )
    return Markup(f"<{name}{written}>{joined(children)}</{name}>")


def joined(content: Content) -> Markup:
    if isinstance(content, Markup):
        return content
    if isinstance(content, str):
        return Markup(html.escape(content))
    return Markup("".join(map(joined, content)))
