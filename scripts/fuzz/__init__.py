"""Fuzzing of everything that parses what strangers and designers write."""
