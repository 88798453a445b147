"""pykka on one thread; knows nothing of the game."""
