"""Encounters: fights of several monsters, or of waves, that begin and end as one."""
