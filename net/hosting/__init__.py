"""A world on the clock; shared by server and worker."""
