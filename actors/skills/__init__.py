"""From cast to damage."""
