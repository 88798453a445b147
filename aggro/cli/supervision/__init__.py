"""Processes, signals and logs."""
