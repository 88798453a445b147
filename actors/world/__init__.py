"""The world and the inputs that change it."""
