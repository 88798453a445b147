"""Behaviour tree engine."""
