"""Space and interest management; sees only Presence, never Unit."""
