"""Walls from shapes, grids, Tiled and LDtk. Imported only for terrain, since shapely is large."""
