"""What every kind of unit has: its actor and its components."""
