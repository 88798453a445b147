"""Files to located plain data."""
