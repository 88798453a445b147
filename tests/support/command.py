"""Runs the `aggro` command in another process, as a user does."""

import contextlib
import os
import subprocess
import sys

AGGRO = [sys.executable, "-m", "aggro"]


def run(folder, *arguments, **environment):
    done = subprocess.run(
        [*AGGRO, *map(str, arguments)],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
        timeout=60,
    )
    assert "Traceback" not in done.stderr
    return done


@contextlib.contextmanager
def running(folder, *arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*AGGRO, *arguments], cwd=folder, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()
