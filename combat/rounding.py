"""How a real number becomes a whole amount such as health or hate (N8), and how it is shown."""

from math import floor

MAX_AMOUNT = 10**12
_MAX_FLOAT = float(MAX_AMOUNT)


def whole(value: float) -> int:
    """Round half up, as exact decimals would, to between 0 and MAX_AMOUNT."""
    if 0.0 < value < _MAX_FLOAT:
        # In floats 50 * 1.15 is 57.49999999999999; the nudge is just larger than such errors.
        return floor(value + 0.5 + 1e-9 + value * 4e-15)
    return MAX_AMOUNT if value > 0 else 0


def number(value: float) -> str:
    """For people: with thousands marked, and at most three decimals."""
    return f"{round(value, 3) + 0.0:,.3f}".rstrip("0").rstrip(".")
