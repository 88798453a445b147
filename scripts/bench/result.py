from typing import NamedTuple


class Result(NamedTuple):
    what: str
    measured: str
    target: str = ""
    # None for a figure that has no target.
    met: bool | None = None


class CannotMeasure(Exception):
    """Something is missing, or a run was not sound."""
