"""The shape of a day: the wall is wild, it thins out, it blooms, and a glider breaks the mirror."""

import numpy as np
from msgspec.structs import replace

from pi_life.life.plan import Cycle
from pi_life.life.symmetry import symmetries, symmetry_of
from pi_life.life.world import World

HOUR_TICKS = 1500
_FIRST_WILD_TICKS = (2500, 4500)
_CYCLE_TICKS = (8500, 10_300)  # from one thinning to the next
_BLOOM_TICKS = (2450, 2850)
_LEAST_WILD_TICKS = 2000  # where thinning is slow, as on a large board
_LEAST_SIDE_CELLS, _MOST_CELLS = 16, 128 * 128


def can_bloom(world: World) -> bool:
    is_in_range = min(world.shape) >= _LEAST_SIDE_CELLS and world.board.cells.size <= _MOST_CELLS
    return world.is_life and is_in_range


def first_cycle(world: World, is_loaded: bool, rng: np.random.Generator) -> Cycle:
    """For a board with no plan. One that was seeded in symmetry is a bloom."""
    generation, symmetry = world.board.generation, symmetry_of(world.board.cells, world.wraps)
    wild = Cycle("wild", generation + _between(_FIRST_WILD_TICKS, rng), is_left_alone=is_loaded)
    if symmetry is None or is_loaded:
        return wild
    until = generation + _between(_BLOOM_TICKS, rng)
    return Cycle("bloom", generation + _between(_CYCLE_TICKS, rng), until, symmetry)


def after_a_touch(cycle: Cycle, calm_until: int) -> Cycle:
    thins_at = calm_until if cycle.phase == "thinning" else max(cycle.thins_at, calm_until)
    return replace(cycle, phase="wild", thins_at=thins_at)


def next_cycle(
    cycle: Cycle, generation: int, is_empty: bool, wraps: bool, rng: np.random.Generator
) -> Cycle:
    """For the stamp that is to come at this generation."""
    if cycle.phase == "wild" and generation >= cycle.thins_at and not cycle.is_left_alone:
        cycle = replace(cycle, phase="thinning", thins_at=generation + _between(_CYCLE_TICKS, rng))
    if cycle.phase == "thinning" and is_empty:
        last_kind = cycle.symmetry.kind if cycle.symmetry else None
        others = [symmetry for symmetry in symmetries(wraps) if symmetry.kind != last_kind]
        until = generation + _between(_BLOOM_TICKS, rng)
        return replace(
            cycle, phase="bloom", blooms_until=until, symmetry=others[rng.integers(len(others))]
        )
    has_stalled = cycle.phase == "thinning" and generation >= cycle.thins_at
    if has_stalled or (cycle.phase == "bloom" and generation >= cycle.blooms_until):
        thins_at = max(cycle.thins_at, generation + _LEAST_WILD_TICKS)
        return replace(cycle, phase="wild", thins_at=thins_at)
    return cycle


def _between(ticks: tuple[int, int], rng: np.random.Generator) -> int:
    return int(rng.integers(*ticks))
