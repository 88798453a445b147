"""Geometry; terrain, line of sight and paths go here."""
