"""Game connections."""
