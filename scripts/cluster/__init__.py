"""Whole clusters of real processes: `scripts.cluster.faults` and `scripts.cluster.bench`."""
