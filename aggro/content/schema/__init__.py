"""The format (what an editor reads)."""
