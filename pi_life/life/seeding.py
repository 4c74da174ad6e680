"""A random first board."""

from typing import Literal, TypeAlias

import numpy as np

from pi_life.arrays import Cells, Shape

Seeding: TypeAlias = Literal["gradient", "uniform"]

# A soup above about 0.45 dies of crowding at once, which would leave the dense side the emptier.
_USUAL_DENSITY = {"gradient": 0.22, "uniform": 0.5}


def seeded(
    shape: Shape, seeding: Seeding, density: float | None, rng: np.random.Generator
) -> Cells:
    """A random board. `density` is the share of live cells over the whole of it."""
    mean = _USUAL_DENSITY[seeding] if density is None else density
    spread = 0.9 * min(mean, 1 - mean) if seeding == "gradient" else 0
    return rng.random(shape) < np.linspace(mean - spread, mean + spread, shape[1])
