"""Finds the files of a content folder, and notices when they change."""

import asyncio
import contextlib
import os
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable
from pathlib import Path

from aggro.content.source.problems import Place, Problem

YAML, TEXT_TABLES, WORKBOOKS = (".yaml", ".yml"), (".csv", ".tsv"), (".xlsx", ".xlsm")
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")
SUFFIXES = (*YAML, *TEXT_TABLES, *WORKBOOKS, *OTHER_SPREADSHEETS)
POLL_SECONDS = 0.25

# Hidden files, comments, Excel's lock files and what macOS adds to an archive.
_PASSED_OVER = (".", "#", "~$", "__MACOSX")

# For each file: its path, and what changes when it is written or replaced.
Stamp = list[tuple[Path, int, int, int, int]]


def content_files(root: Path, problems: list[Problem]) -> list[Path]:
    """In the same order on every system. Links are followed, but no folder is read twice."""
    files: list[Path] = []
    folders, seen = deque([root]), set(root.resolve().parents)
    while folders:
        folder = folders.popleft()
        try:
            if (real := folder.resolve()) in seen:
                continue
            seen.add(real)
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            problems.append(Problem(Place(str(folder)), f"cannot be read: {error.strerror}"))
            continue
        for entry in entries:
            path = folder / entry.name
            if entry.name.startswith(_PASSED_OVER):
                continue
            if entry.is_dir(follow_symlinks=False):
                # Before any link, so that a folder is known by its own name.
                folders.appendleft(path)
            elif path.is_dir():
                folders.append(path)
            elif path.suffix.lower() in SUFFIXES:
                files.append(path)
            elif entry.is_symlink() and not path.exists():
                problems.append(Problem(Place(str(path)), "this link leads nowhere", warning=True))
    return sorted(files, key=lambda file: file.parts)


def stamp(content: Path, others: Iterable[Path] = ()) -> Stamp:
    """Differs from the last one if a content file, or one of `others`, is no longer the same."""
    stamps: Stamp = []
    for file in (*(content_files(content, []) if content.is_dir() else [content]), *others):
        with contextlib.suppress(OSError):
            status = file.stat()
            times = status.st_mtime_ns, status.st_ctime_ns
            stamps.append((file, status.st_ino, status.st_size, *times))
    return stamps


async def changes(take_stamp: Callable[[], Stamp], stopping: asyncio.Event) -> AsyncIterator[None]:
    """Yields once the files have changed and then been left alone, so that a save is complete.

    It polls by path. The system's notifications follow a folder that is renamed away, and so miss
    the one that takes its place, as they do a link that is pointed elsewhere.
    """
    loaded = previous = await asyncio.to_thread(take_stamp)
    while not stopping.is_set():
        await asyncio.sleep(POLL_SECONDS)
        current = await asyncio.to_thread(take_stamp)
        if current == previous != loaded:
            loaded = current
            yield
        previous = current
