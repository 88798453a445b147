"""Reads content and scenario files, and says exactly where they are wrong."""
