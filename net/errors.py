"""Why a process cannot start."""

import os

_FIRST_WINSOCK_ERROR = 10_000


class StartError(Exception):
    """A port, a file or a key cannot be used. The message is all that the operator is shown."""


def cause_of(error: Exception) -> str:
    number = getattr(error, "errno", None) or 0
    # OpenSSL and Winsock have numbers of their own, which strerror does not know.
    plain = 0 < number < _FIRST_WINSOCK_ERROR and not hasattr(error, "library")
    return os.strerror(number) if plain else str(getattr(error, "strerror", None) or error)
