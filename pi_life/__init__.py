"""Conway's Game of Life as a calm wall display."""

from pi_life.engine.evolve import evolve
from pi_life.patterns.pattern import Pattern, PatternError
from pi_life.patterns.reader import read_pattern

__all__ = ["Pattern", "PatternError", "evolve", "read_pattern"]
