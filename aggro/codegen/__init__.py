"""Generated docs, schemas and SDK types."""
