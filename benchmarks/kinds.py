"""The rare kinds of $DAYS days on a board of $SIZE, counted day by day from the recorded cells"""

import itertools
import os

import numpy as np

from benchmarks.days import DAY, HOUR, counted
from benchmarks.tools import table
from pi_life.cli.record import generations
from pi_life.cli.start import Start
from pi_life.objects.names import NAMES
from pi_life.settings.precedence import Sources
from pi_life.storage.state import State

DAYS, SIZE = int(os.environ.get("DAYS", 7)), os.environ.get("SIZE", "64x64")


def rows():
    seed = int(np.random.default_rng().integers(10**9))
    start = Start(Sources(None, {"seed": seed, "size": SIZE}))
    wall, kinds, openings = start.wall(start.shape, State(), 0, watched=False), set(), []
    ticks = generations(wall, DAYS * DAY, 0)
    for number in range(1, DAYS + 1):
        cells = np.array([wall.world.board.cells for _ in itertools.islice(ticks, DAY)])
        day = counted(cells, "wrap")
        firsts = [NAMES.get(code, code) for code in day.sightings if code not in kinds]
        kinds |= day.sightings.keys()
        openings += day.openings
        blooms = len(openings), len(set(openings)), f"{sum(day.blooms) / DAY:.0%}"
        blooms += (f"{day.longest_without_a_bloom / HOUR:.1f}",)
        counts = day.stamps, day.wipes, f"{day.lively:.1%}", day.sightings.total(), len(kinds)
        yield number, *blooms, *counts, ", ".join(firsts)


def main():
    head = ["Day", "Blooms so far", "Different", "In bloom", "Longest without, h", "Stamps"]
    table([*head, "Wipes", "Lively", "Sightings", "Kinds so far", "Firsts"], rows())
