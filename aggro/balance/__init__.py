"""Plays a scenario over many seeds, and reports what a designer needs to balance it."""
