"""N8: how a real number becomes health, mana, damage, healing or hate."""

MAX_AMOUNT = 10**12


def whole(value: float) -> int:
    """Round half up, as exact decimals would, to between 0 and MAX_AMOUNT."""
    if not value > 0:
        return 0
    if value >= MAX_AMOUNT:
        return MAX_AMOUNT
    # In floats 50 * 1.15 is 57.49999999999999; the nudge is just larger than such errors.
    return int(value + 0.5 + 1e-9 + value * 4e-15)
