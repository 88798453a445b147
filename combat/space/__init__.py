"""Space: geometry, areas, and terrain with its sight and paths."""
