"""This module times the wall's cycle: ordinary Life, a clearing of the board, then a bloom."""

import numpy as np
from msgspec.structs import replace

from pi_life.life.plan import Cycle
from pi_life.life.symmetry import Symmetry, symmetries, symmetry_of
from pi_life.life.world import World

# Each phase's shortest and longest duration. Both grow on a board of more than _USUAL_CELLS.
WILD_TICKS = (2600, 2900)
BLOOM_TICKS = (3500, 3900)
_USUAL_CELLS = 64 * 64
CALM_TICKS = 1500  # after a touch, before any thinning: an hour at the usual speed
_LEAST_SIDE_CELLS, _MOST_CELLS = 16, 128 * 128


def can_bloom(world: World) -> bool:
    is_in_range = min(world.shape) >= _LEAST_SIDE_CELLS and world.board.cells.size <= _MOST_CELLS
    return world.is_life and is_in_range


def first_cycle(world: World, is_loaded: bool, may_bloom: bool, rng: np.random.Generator) -> Cycle:
    """Return the stage that a new board starts in: a bloom if it may be one and is symmetric."""
    generation, symmetry = world.board.generation, symmetry_of(world.board.cells, world.wraps)
    if symmetry and may_bloom:
        return Cycle("bloom", 0, generation + _ticks(BLOOM_TICKS, world, rng), symmetry)
    return Cycle("wild", generation + _ticks(WILD_TICKS, world, rng), is_left_alone=is_loaded)


def after_a_stamp(cycle: Cycle, world: World) -> Cycle:
    """Return the wall's stage after a person's stamp, which ends a bloom if it breaks symmetry."""
    if cycle.mirror and cycle.mirror.holds_for(world.board.cells):
        return cycle
    calm_until = world.board.generation + CALM_TICKS
    thins_at = max(cycle.thins_at, calm_until) if cycle.phase == "wild" else calm_until
    return replace(cycle, phase="wild", thins_at=thins_at)


def next_cycle(
    cycle: Cycle, world: World, generation: int, is_empty: bool, rng: np.random.Generator
) -> Cycle:
    """Return the wall's stage at this generation: ordinary Life, clearing the board, or a bloom."""
    if cycle.phase == "thinning" and is_empty:
        until = generation + _ticks(BLOOM_TICKS, world, rng)
        symmetry = _next_symmetry(cycle.symmetry, world, rng)
        return replace(cycle, phase="bloom", blooms_until=until, symmetry=symmetry)
    # An end that is further off than any phase lasts was saved by 0.3.0, and is not waited for.
    if 0 < cycle.ends_at - generation <= max(CALM_TICKS, _scaled(max(BLOOM_TICKS), world)):
        return cycle
    if cycle.phase == "wild":  # a thinning that has not emptied the board by then is given up
        gives_up_at = generation + _scaled(max(BLOOM_TICKS), world)
        return replace(cycle, phase="thinning", thins_at=gives_up_at)
    return replace(cycle, phase="wild", thins_at=generation + _ticks(WILD_TICKS, world, rng))


def _next_symmetry(last: Symmetry | None, world: World, rng: np.random.Generator) -> Symmetry:
    """Pick the next bloom's symmetry. Eightfold, fourfold and twofold take turns, in that order."""
    every = symmetries(world.shape, world.wraps)
    kinds = list(dict.fromkeys(one.kind for one in every))
    turn = kinds.index(last.kind) + 1 if last and last.kind in kinds else 0
    choices = [one for one in every if one.kind == kinds[turn % len(kinds)]]
    return choices[rng.integers(len(choices))]


def _ticks(between: tuple[int, int], world: World, rng: np.random.Generator) -> int:
    return _scaled(int(rng.integers(*between)), world)


def _scaled(ticks: int, world: World) -> int:
    return int(ticks * size_factor(world))


def size_factor(world: World) -> float:
    """Return the board's area as a multiple of a 64x64 board's, or 1 for a smaller board."""
    return max(1, world.board.cells.size / _USUAL_CELLS)
