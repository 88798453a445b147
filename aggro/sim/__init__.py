"""Runs scenarios on the real actors, with a virtual clock and no network."""
