"""Monsters, NPCs and pets: units that choose their targets by hate."""
