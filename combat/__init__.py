"""The rules as plain Python: no I/O, no clock and no actors."""
