"""Conway's Game of Life as a calm wall display."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pi_life.engine.evolve import evolve
    from pi_life.objects.census import census
    from pi_life.patterns.library import read_pattern
    from pi_life.patterns.pattern import Pattern, PatternError

__all__ = ["Pattern", "PatternError", "census", "evolve", "read_pattern"]


def __getattr__(name: str) -> object:
    """Import a public name on first use, so that the command can start before numpy loads."""
    if name not in __all__:
        raise AttributeError(f"module 'pi_life' has no attribute '{name}'")
    module = {"census": "objects.census", "evolve": "engine.evolve"}.get(name, "patterns.library")
    return globals().setdefault(name, getattr(import_module(f"pi_life.{module}"), name))


def __dir__() -> list[str]:
    return __all__
