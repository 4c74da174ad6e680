"""A random first board, and how each named rule is best seeded and tended."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from pi_life.engine.rule import parse_rule
from pi_life.grid import Cells, Shape
from pi_life.life.symmetry import symmetries

Seeding: TypeAlias = Literal["gradient", "uniform", "bloom"]

# A soup above about 0.45 dies of crowding at once, which would leave the dense side the emptier.
_USUAL_DENSITY = {"gradient": 0.22, "uniform": 0.5, "bloom": 0.4}
_BUD_SIDE_CELLS = 6


class RuleCare(NamedTuple):
    density: float | None = None  # of a new board, spread evenly, unless the owner says otherwise
    takes_stamps: bool = True  # else only a new seeding helps
    healthy_share: tuple[float, float] = (0, 1)  # of live cells


_CARE = {
    # Live and dead are alike here, so only an even half lasts. In the end one swallows the other.
    parse_rule("daynight"): RuleCare(0.5, takes_stamps=False, healthy_share=(0.15, 0.85)),
    # A maze is only worth watching while it grows, and from a few seeds that takes longest.
    parse_rule("maze"): RuleCare(0.035),
    # It fills the board from anything. A thin start shows it doing so.
    parse_rule("seeds"): RuleCare(0.05),
}


def care_for(rule: str) -> RuleCare:
    return _CARE.get(parse_rule(rule), RuleCare())


def seeded(
    shape: Shape, rule: str, seeding: Seeding, density: float | None, rng: np.random.Generator
) -> Cells:
    """A random board. `density` is the share of live cells over the whole of it."""
    seeding, mean = spelt_out(rule, seeding, density)
    if seeding == "bloom":
        return _bud(shape, mean, rng)
    spread = 0.9 * min(mean, 1 - mean) if seeding == "gradient" else 0
    return rng.random(shape) < np.linspace(mean - spread, mean + spread, shape[1])


def _bud(shape: Shape, density: float, rng: np.random.Generator) -> Cells:
    """A small patch of soup in the top left quarter, and its mirror images."""
    rows, columns = np.nonzero(rng.random((_BUD_SIDE_CELLS, _BUD_SIDE_CELLS)) < density)
    top, left = rng.integers(np.maximum(np.floor_divide(shape, 2) - _BUD_SIDE_CELLS, 1))
    every = symmetries(wraps=False)
    places = (rows + top) % shape[0], (columns + left) % shape[1]
    cells = np.zeros(shape, bool)
    for image in every[rng.integers(len(every))].images(*places, shape):
        cells[image] = True
    return cells


def spelt_out(rule: str, seeding: Seeding, density: float | None) -> tuple[Seeding, float]:
    if density is not None:
        return seeding, float(density)
    if rules_own := care_for(rule).density:
        return "uniform", rules_own
    return seeding, _USUAL_DENSITY[seeding]
