"""A seeded fault simulator: random play with injected faults, checked against the invariants."""
