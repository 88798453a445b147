"""What content says about how it looks and reads; no rule depends on it."""
