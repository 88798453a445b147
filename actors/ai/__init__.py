"""Running behaviour trees."""
