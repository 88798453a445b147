"""What every server process needs."""
