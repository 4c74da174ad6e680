"""This module makes random first boards, and says how each named rule is best seeded and tended."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from pi_life.engine.evolve import evolve
from pi_life.engine.rule import parse_rule
from pi_life.grid import Cells, Shape
from pi_life.life.symmetry import symmetries

Seeding: TypeAlias = Literal["gradient", "uniform", "bloom"]

# A soup above about 0.45 dies of crowding at once, which would leave the dense side the emptier.
_USUAL_DENSITY = {"gradient": 0.22, "uniform": 0.5, "bloom": 0.4}
_BUD_SIDE_CELLS, _BUDS, _BUD_TICKS = 6, 24, 120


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
    """Return a random board. `density` is the share of live cells in the area that is seeded."""
    seeding, mean = spelt_out(rule, seeding, density)
    if seeding == "bloom":
        return bud(shape, rule, mean, rng)
    spread = 0.9 * min(mean, 1 - mean) if seeding == "gradient" else 0
    return rng.random(shape) < np.linspace(mean - spread, mean + spread, shape[1])


def bud(shape: Shape, rule: str, density: float | None, rng: np.random.Generator) -> Cells:
    """Return a board with a small random patch in its middle half, and the patch's mirror images.

    Most random patches die at once, so several are tried and the one that stays liveliest is used.
    """
    mirror, buds = symmetries(shape, wraps=False)[0], []
    (height, width), side = shape, _BUD_SIDE_CELLS
    for _ in range(_BUDS):
        soup = rng.random((side, side)) < (_USUAL_DENSITY["bloom"] if density is None else density)
        top, left = (rng.integers(n // 4, max(n // 2 - side, n // 4) + 1) for n in shape)
        cells = np.zeros(shape, bool)
        cells[top : top + side, left : left + side] = soup[: height - top, : width - left]
        buds.append(mirror.mirrored(cells))
    later = evolve(np.array(buds), _BUD_TICKS, rule=rule, edges="dead")
    changing = (later ^ evolve(later, 6, rule=rule, edges="dead")).sum(axis=(1, 2))
    return buds[int(changing.argmax())]


def spelt_out(rule: str, seeding: Seeding, density: float | None) -> tuple[Seeding, float]:
    if density is not None:
        return seeding, float(density)
    if rules_own := care_for(rule).density:
        return "uniform", rules_own
    return seeding, _USUAL_DENSITY[seeding]
