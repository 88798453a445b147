"""Running bot scripts."""
