"""Read-only views for operators."""
