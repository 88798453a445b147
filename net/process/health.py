"""What is wrong with a running process, if anything, and the probes that tell of it."""

from collections.abc import Callable
from http import HTTPStatus

import orjson
from websockets.http11 import Response

from net.transport.http import Page, respond

# Says what is wrong, or returns None.
Check = Callable[[], str | None]


class Health:
    def __init__(self) -> None:
        # What degrades the process while combat goes on, and what makes it refuse new players.
        self.checks: dict[str, Check] = {}
        self.readiness: dict[str, Check] = {}

    def problems(self) -> dict[str, str]:
        return _failing(self.checks | self.readiness)

    def probe(self, path: str) -> Response | None:
        """Probes are public, so they name only the part that is in trouble."""
        if path == "/healthz":
            # Never an error: a supervisor would kill the process, and with it what is not saved.
            problems = self.problems()
            return _answer(HTTPStatus.OK, "degraded" if problems else "ok", problems)
        if path != "/readyz":
            return None
        if problems := _failing(self.readiness):
            return _answer(HTTPStatus.SERVICE_UNAVAILABLE, "not_ready", problems)
        return _answer(HTTPStatus.OK, "ready", problems)


def _failing(checks: dict[str, Check]) -> dict[str, str]:
    return {part: problem for part, check in checks.items() if (problem := check())}


def _answer(status: HTTPStatus, word: str, problems: dict[str, str]) -> Response:
    body = orjson.dumps({"status": word, "problems": list(problems)})
    return respond(status, Page("application/json", body + b"\n"))
