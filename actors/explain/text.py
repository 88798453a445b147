"""An answer from `why`, as text for a terminal."""

from collections.abc import Mapping
from typing import Any


def why_text(answer: Mapping[str, Any]) -> str:
    lines = [answer["name"]]
    for section in answer["sections"]:
        lines += ["", section["title"]]
        for line in section["lines"]:
            lines.append(
                f"  {line['text']}  [{line['rule']}]" if line["rule"] else f"  {line['text']}"
            )
    return "\n".join(lines)
