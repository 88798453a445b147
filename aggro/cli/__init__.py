"""The `aggro` command."""
