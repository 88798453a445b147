"""Fuzzes one target for a time: .venv/bin/python -m scripts.fuzz TARGET [--seconds N]

It is guided by coverage if atheris is installed, and otherwise mutates blindly.
"""

import argparse
import contextlib
import importlib
import os
import subprocess
import sys
import tempfile
import time
import traceback
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from .examples import WORDS
from .mutate import HANG_SECONDS, Hang, mutants, run_guarded

COMMAND = ".venv/bin/python -m scripts.fuzz"
_GUIDED_BY = ["net", "actors", "combat", "protocol", "websockets", "jwt"]


def main() -> int:
    parser = argparse.ArgumentParser(prog=COMMAND, description="Looks for crashes and hangs.")
    parser.add_argument("target", help="http, websocket, commands, admin, token or formula")
    parser.add_argument("--seconds", type=int, default=60, help="default: 60")
    parser.add_argument("--seed", type=int, default=1, help="default: 1")
    parser.add_argument("--blind", action="store_true", help="do without atheris")
    parser.add_argument("--input", type=Path, metavar="FILE", help="run one saved input")
    parser.add_argument("--corpus", type=Path, metavar="DIR", help="keep atheris's finds here")
    args = parser.parse_args()
    if args.seconds < 1:
        parser.error("--seconds must be at least 1")

    atheris: Any = None
    if not args.blind and args.input is None:
        with contextlib.suppress(ImportError):
            atheris = importlib.import_module("atheris")
    if atheris and args.corpus is None:
        # libFuzzer ends the process itself, so only a parent can remove the folder.
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-m", __package__, *sys.argv[1:], "--corpus", folder]
            return int(subprocess.run(command).returncode != 0)
    with atheris.instrument_imports(include=_GUIDED_BY) if atheris else contextlib.nullcontext():
        from .targets import TARGETS
    if args.target not in TARGETS:
        parser.error(f"the targets are {', '.join(TARGETS)}")
    run, examples = TARGETS[args.target]

    if args.input is not None:
        run_guarded(run, args.input.read_bytes())
        return 0
    attempt = partial(_attempt, args.target, run)
    if atheris:
        atheris.Setup(_libfuzzer_arguments(args, examples), attempt)
        atheris.Fuzz()
    deadline, inputs, count = time.monotonic() + args.seconds, mutants(examples, args.seed), 0
    while time.monotonic() < deadline:
        attempt(next(inputs))
        count += 1
    print(f"{args.target}: {count:,} inputs in {args.seconds} s, and no crash or hang")
    return 0


def _attempt(name: str, run: Callable[[bytes], None], data: bytes) -> None:
    try:
        run_guarded(run, data)
    except (Exception, Hang):
        traceback.print_exc()
        saved = Path(f"crash-{name}-{zlib.crc32(data):08x}")
        saved.write_bytes(data)
        print(f"To repeat it: {COMMAND} {name} --input {saved}", file=sys.stderr, flush=True)
        # libFuzzer would take an exception for a second crash.
        os._exit(1)


def _libfuzzer_arguments(args: argparse.Namespace, examples: tuple[bytes, ...]) -> list[str]:
    inputs, dictionary = args.corpus / args.target, args.corpus / "words"
    inputs.mkdir(parents=True, exist_ok=True)
    for number, example in enumerate(examples):
        (inputs / f"example-{number}").write_bytes(example)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word[:60]) for word in WORDS)
    dictionary.write_text("".join(f'"{word}"\n' for word in escaped))
    options = {"max_total_time": args.seconds, "seed": args.seed, "timeout": 10 * HANG_SECONDS}
    options |= {"dict": dictionary, "max_len": 20_000, "verbosity": 0, "print_final_stats": 1}
    return [COMMAND, str(inputs), *(f"-{name}={value}" for name, value in options.items())]


if __name__ == "__main__":
    sys.exit(main())
