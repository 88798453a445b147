"""Starts the `aggro` command, once it is sure that the engine can be imported."""

import sys

from aggro.shadowing import require_engine

_BAD_INPUT = 2


def main() -> int:
    try:
        require_engine()
    except ImportError as error:
        print(f"aggro: {error}", file=sys.stderr)
        return _BAD_INPUT
    from aggro.cli.main import main as run_command

    return run_command()


if __name__ == "__main__":
    sys.exit(main())
