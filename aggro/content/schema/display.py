"""The keys that are only for display, which several sections share."""

from typing import Annotated

from pydantic import Field, WithJsonSchema

from aggro.content.schema.fields import AS_TEXT, Record, key
from combat.display.keys import Display
from protocol.values import MAX_META_BYTES, Meta

_TEXT_OR_NUMBER = WithJsonSchema({"type": ["string", "number"]})
Line = Annotated[str, Field(strict=True, max_length=256), AS_TEXT, _TEXT_OR_NUMBER]
Paragraph = Annotated[str, Field(strict=True, max_length=2000), AS_TEXT, _TEXT_OR_NUMBER]


class Displayed(Record):
    """A record that is in the catalog."""

    label: Line | None = key(None, "The name that players see; otherwise its id.")
    description: Paragraph | None = key(None, "Its tooltip; otherwise one is written for it.")
    icon: Line | None = key(None, "Any text by which the client finds its picture.")
    meta: Meta = key(None, f"The game's own data: any JSON of up to {MAX_META_BYTES} bytes.")

    @property
    def display(self) -> Display:
        return Display(self.label, self.description, self.icon, self.meta)
