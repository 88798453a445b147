"""Loads a user's Python file, a bot script or an extension, and words its errors."""

import runpy
import sys
import traceback
from pathlib import Path
from typing import Any

from aggro.content.source.problems import ContentError, Place, Problem, error_at
from aggro.shadowing import hidden_neighbour


def run_file(path: Path) -> dict[str, Any]:
    """The file's globals."""
    if not path.is_file():
        raise unusable(path, "there is no such file")
    # As under `python script.py`, the file may import its neighbours.
    folder = str(path.parent.absolute())
    if folder not in sys.path:
        sys.path.append(folder)
    try:
        return runpy.run_path(str(path), run_name=f"aggro_user_{path.stem}")
    except SyntaxError as error:
        place = Place(error.filename or str(path), error.lineno)
        raise error_at(place, error.msg) from None
    except (Exception, SystemExit) as error:
        raise ContentError([explain(error, path)]) from None


def unusable(path: Path, message: str) -> ContentError:
    return error_at(Place(str(path)), message)


def explain(error: BaseException, path: Path) -> Problem:
    """The error, at the last line of the file that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(path)]
    message = f"{type(error).__name__}{f': {error}' if str(error) else ''}"
    message = hidden_neighbour(error, path.parent) or message
    return Problem(Place(str(path), lines[-1] if lines else None), message)
