"""A random first board."""

from typing import Literal, TypeAlias

import numpy as np

from pi_life.arrays import Cells, Shape
from pi_life.life.rule_care import care_for

Seeding: TypeAlias = Literal["gradient", "uniform"]

# A soup above about 0.45 dies of crowding at once, which would leave the dense side the emptier.
_USUAL_DENSITY = {"gradient": 0.22, "uniform": 0.5}


def seeded(
    shape: Shape, rule: str, seeding: Seeding, density: float | None, rng: np.random.Generator
) -> Cells:
    """A random board. `density` is the share of live cells over the whole of it."""
    seeding, mean = spelt_out(rule, seeding, density)
    spread = 0.9 * min(mean, 1 - mean) if seeding == "gradient" else 0
    return rng.random(shape) < np.linspace(mean - spread, mean + spread, shape[1])


def spelt_out(rule: str, seeding: Seeding, density: float | None) -> tuple[Seeding, float]:
    if density is not None:
        return seeding, float(density)
    if rules_own := care_for(rule).density:
        return "uniform", rules_own
    return seeding, _USUAL_DENSITY[seeding]
