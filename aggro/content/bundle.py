"""Checked content as one text, which a recording keeps and by which workers are compared."""

import contextlib
import hashlib
import json
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from aggro.content.compile.extensions import Extensions
from aggro.content.compile.world import Compiler
from aggro.content.loader import collector_paused, load_into
from aggro.content.schema.validation import validate
from aggro.content.schema.world import ContentFile
from aggro.content.source.document import Document, Mapping, Spelt
from aggro.content.source.encoding import MAX_FILE_BYTES
from aggro.content.source.folder import Stamp, stamp
from aggro.content.source.problems import Place
from combat.definitions import Content
from net.gateway.catalog import catalog_of
from net.hosting.reloader import ContentBundle

# No key of content holds a control character.
_SPELT = "\0spelt"
# The clock that dates files may be this far behind.
_FILE_CLOCK_NANOSECONDS = 20_000_000

_Digest = tuple[Path, object]


@dataclass
class ContentFiles:
    """A server's content on disk, which it loads at the start and at every reload."""

    path: Path
    extensions: Extensions = field(default_factory=Extensions)
    encoding: str | None = None
    with_source: bool = False
    _other_files: Sequence[Path] = ()
    # What was last loaded, under the digests of its files.
    _last: tuple[list[_Digest], ContentBundle] | None = None

    def load(self) -> ContentBundle:
        """The very same bundle if no file has changed, since parsing would hold up ticks."""
        began = time.time_ns() - _FILE_CLOCK_NANOSECONDS
        if self._last is not None and self._last[0] == self._digests():
            return self._last[1]
        bundle, digests = self._parse(), self._digests()
        # Otherwise the digests may not be those of what was parsed.
        changed_at = (max(times) for _, _, _, *times in self.stamp())
        untouched = not any(began <= each <= time.time_ns() for each in changed_at)
        self._last = (digests, bundle) if untouched else None
        return bundle

    def _parse(self) -> ContentBundle:
        document = Document(str(self.path), Mapping(), self.encoding)
        try:
            content, warnings, _ = load_into(document, self.path, self.extensions)
        finally:
            # After a failure too, since mending a map should load it again.
            self._other_files = document.other_files
        # Now, so that no tick has to wait for it.
        catalog_of(content)
        plain = json.dumps(_plain(document.root), separators=(",", ":")) if self.with_source else ""
        return ContentBundle(content, [str(warning) for warning in warnings], plain)

    def _digests(self) -> list[_Digest]:
        return [(file, _digest(file)) for file, *_ in self.stamp()]

    def stamp(self) -> Stamp:
        return stamp(self.path, self._other_files)


def _digest(file: Path) -> object:
    """One that equals no other, unless this is a plain file that can be read."""
    with contextlib.suppress(OSError):
        if file.is_file() and file.stat().st_size <= MAX_FILE_BYTES:
            with file.open("rb") as opened:
                return hashlib.file_digest(opened, "sha256").digest()
    return object()


def load_bundle(path: Path, extensions: Extensions | None, *, with_source: bool) -> ContentBundle:
    return ContentFiles(path, extensions or Extensions(), with_source=with_source).load()


def build(source: str, origin: str, extensions: Extensions) -> Content:
    """Raises ValueError."""

    def revive(fields: dict[str, Any]) -> object:
        if _SPELT in fields:
            text, number = fields[_SPELT]
            spelt = Spelt(number)
            spelt.text = text
            return spelt
        mapping = Mapping()
        for key, value in fields.items():
            mapping.put(key, value, Place(origin))
        return mapping

    with collector_paused():
        root = json.loads(source, object_hook=revive)
        if not isinstance(root, Mapping):
            raise ValueError("its content is not a mapping")
        document = Document(origin, root)
        return Compiler(document, validate(document, ContentFile), extensions).finish()


def digests(files: Iterable[Path]) -> dict[str, str]:
    return {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}


def _plain(value: object) -> object:
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return {_SPELT: [value.text, float(value)]} if isinstance(value, Spelt) else value
