"""Schema to combat definitions."""
