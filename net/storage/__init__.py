"""SQLite and the kill feed."""
