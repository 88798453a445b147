"""The actors and their components."""
