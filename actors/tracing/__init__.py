"""What the engine writes for observers."""
