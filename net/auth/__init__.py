"""Who may join as whom."""
