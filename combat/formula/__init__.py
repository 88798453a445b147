"""Designers' formulas (N6, S1): what they read, how they are parsed, and why they came out so."""

from combat.formula.names import Vocabulary
from combat.formula.parser import MAX_FORMULA_CHARS, MAX_FORMULA_DEPTH, Formula, at_level
from combat.formula.scope import CastFactors, FormulaError, Readable, Scope, StatSnapshot

__all__ = [
    "MAX_FORMULA_CHARS",
    "MAX_FORMULA_DEPTH",
    "CastFactors",
    "Formula",
    "FormulaError",
    "Readable",
    "Scope",
    "StatSnapshot",
    "Vocabulary",
    "at_level",
]
