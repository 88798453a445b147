"""Players: units that a client steers, and that are saved as characters."""
