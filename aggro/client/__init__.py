"""The Python SDK; at run time it imports nothing of the engine."""
