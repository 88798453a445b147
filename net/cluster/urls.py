"""A broker's URL, whose password may hold any character, with or without percent-escapes."""

import re
from urllib.parse import unquote


def split_urls(text: str) -> tuple[str, ...]:
    """A comma that no scheme follows is part of a password."""
    return tuple(re.split(r"\s*,\s*(?=\w+://)", text.strip()))


def without_credentials(url: str) -> str:
    scheme, _, rest = url.partition("://")
    return f"{scheme}://{rest.rpartition('@')[2]}"


def logins(urls: tuple[str, ...]) -> list[dict[str, str]]:
    """What the URLs' credentials may mean, as options of a client: each unescaped, and as it is."""
    written = [url.partition("://")[2].rpartition("@")[0] for url in urls if "@" in url]
    found: list[dict[str, str]] = []
    for user, colon, password in (each.partition(":") for each in written):
        literal = {"user": user, "password": password} if colon else {"token": user}
        for login in ({key: unquote(text) for key, text in literal.items()}, literal):
            if login not in found:
                found.append(login)
    return found or [{}]
