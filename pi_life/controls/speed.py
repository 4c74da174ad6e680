"""The ladder of speeds that the knob climbs. Rung 0 is the pause."""

import math
from typing import Any

import numpy as np

# About 1.25 times a rung, in two stretches so that the default of 2.4 s is one of them.
_SLOW, _FAST = np.geomspace(60, 2.4, 15), np.geomspace(2.4, 1 / 60, 23)
TICKS: list[float] = [*(float(f"{tick:.3g}") for tick in [*_SLOW, *_FAST[1:-1]]), 1 / 60]
TOP_RUNG = len(TICKS)


def rung_of(tick: float, paused: bool) -> int:
    nearest = min(TICKS, key=lambda rung: abs(math.log(rung / tick)))
    return 0 if paused else 1 + TICKS.index(nearest)


def at_rung(rung: int) -> dict[str, Any]:
    if rung < 1:
        return {"paused": True}
    return {"paused": False, "tick": TICKS[min(rung, TOP_RUNG) - 1]}


def turned(tick: float, paused: bool, detents: int) -> dict[str, Any]:
    """The settings after a turn. From between two rungs, the first detent goes to the next one."""
    if paused:  # by the knob or a remote: either way, one detent resumes at the speed it had
        return {"paused": False} if detents > 0 else {}
    if detents > 0:
        return at_rung(sum(rung >= tick for rung in TICKS) + detents) if tick > TICKS[-1] else {}
    return at_rung(sum(rung > tick for rung in TICKS) + 1 + detents)
