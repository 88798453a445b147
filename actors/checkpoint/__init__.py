"""A world as plain data, and back. docs/checkpoints.md describes the format."""
