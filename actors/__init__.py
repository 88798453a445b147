"""Units as actors, the runtime that schedules them, and the zones that they stand in."""
