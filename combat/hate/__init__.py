"""The hate table."""
