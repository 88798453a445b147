"""Why a process cannot start."""

import os


class StartError(Exception):
    """A port, a file or a key cannot be used. The message is all that the operator is shown."""


def cause_of(error: Exception) -> str:
    number = getattr(error, "errno", None) or 0
    plain = number > 0 and not hasattr(error, "library")
    return os.strerror(number) if plain else str(getattr(error, "strerror", None) or error)
