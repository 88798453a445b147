"""Describes a public name as plain data, so that two releases can be compared."""

import inspect


def parameters_of(function):
    """Each is [name, how it is passed, the default's repr or None]."""
    return [
        [each.name, each.kind.name, None if each.default is each.empty else _shown(each.default)]
        for each in inspect.signature(function).parameters.values()
    ]


def _shown(default):
    return repr(default) if isinstance(default, int | float | str | tuple | None) else "..."


def describe(thing):
    if not inspect.isclass(thing):
        return {"parameters": parameters_of(thing), "async": inspect.iscoroutinefunction(thing)}
    names = {*dir(thing), *(n for base in thing.__mro__ for n in inspect.get_annotations(base))}
    members = {}
    for name in sorted(names - set(dir(Exception))):
        if not name.startswith("_") or name in ("__aenter__", "__aexit__", "__getitem__"):
            member = getattr(thing, name, None)
            members[name] = describe(member) if inspect.isfunction(member) else None
    return {"bases": [base.__name__ for base in thing.__mro__[1:-1]], "members": members}
