"""The rare kinds of a month at 64x32, counted day by day from the recorded cells"""

import itertools
import os

import numpy as np

from benchmarks.days import DAY, counted
from benchmarks.tools import table
from pi_life.cli.record import generations
from pi_life.cli.start import Start
from pi_life.objects.names import NAMES
from pi_life.settings.precedence import Sources
from pi_life.storage.state import State

DAYS = int(os.environ.get("DAYS", 30))


def rows():
    start = Start(Sources(None, {"seed": int(np.random.default_rng().integers(10**9))}))
    wall, kinds = start.wall(start.shape, State(), 0, watched=False), set()
    ticks = generations(wall, DAYS * DAY, 0)
    for number in range(1, DAYS + 1):
        cells = np.array([wall.world.board.cells for _ in itertools.islice(ticks, DAY)])
        day = counted(cells, "wrap")
        firsts = [NAMES.get(code, code) for code in day.sightings if code not in kinds]
        kinds |= day.sightings.keys()
        counts = len(day.blooms), day.stamps, f"{day.lively:.1%}", day.sightings.total(), len(kinds)
        yield number, *counts, ", ".join(firsts)


def main():
    table(["Day", "Blooms", "Stamps", "Lively", "Sightings", "Kinds so far", "Firsts"], rows())
