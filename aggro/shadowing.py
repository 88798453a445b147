"""Notices a game's own module that has the name of one of the engine's top-level packages."""

import importlib.util
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

ENGINE_PACKAGES = ("actors", "combat", "net", "protocol")

_ROOT = Path(__file__).resolve().parent.parent


def require_engine() -> None:
    """Raises ImportError if an import of the engine would find a game's file. Runs none of it."""
    for name in ENGINE_PACKAGES:
        if file := _foreign_file(name, importlib.util.find_spec(name)):
            raise ImportError(
                f"{file} hides aggro's own package {name!r}; "
                "rename it, or move it into a package of your own",
                name=name,
                path=str(file),
            )


def hidden_neighbour(error: BaseException, folder: Path) -> str | None:
    """What went wrong, if a script asked for a module in its folder and got the engine's."""
    match error:
        case ImportError(name=str(module)):
            pass
        case AttributeError(obj=ModuleType(__name__=module)):
            pass
        case _:
            return None
    name = module.partition(".")[0]
    if name not in ENGINE_PACKAGES:
        return None
    spec = PathFinder.find_spec(name, [str(folder.absolute())])
    # A folder with no __init__.py has no file to name.
    file = spec and (_foreign_file(name, spec) if spec.origin else folder.absolute() / name)
    if file is None:
        return None
    return (
        f"{file} cannot be imported here, since aggro's own package {name!r} has that name; "
        "rename it, or run the script with python"
    )


def _foreign_file(name: str, spec: ModuleSpec | None) -> Path | None:
    if spec is None or spec.origin is None:
        return None
    file = Path(spec.origin)
    return None if file.resolve().parent == (_ROOT / name).resolve() else file
