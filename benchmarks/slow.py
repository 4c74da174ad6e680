"""A day of the whole wall, on a clock that runs at 15 times its CPU time, as on a Zero 2 W"""

import gc
import time
from unittest import mock

import numpy as np

import support
from benchmarks.days import DAY, counted
from benchmarks.gardener import HEAD, figures
from benchmarks.tools import table

SLOWER = 15
BOARDS = ["64x32 wrap", "64x64 wrap"]


class SlowClock(support.VirtualClock):
    """Waiting takes no time, and work takes `SLOWER` times what it does here."""

    def __init__(self, date):
        super().__init__(date)
        self._read_at = time.thread_time()
        self.longest_stall = self._waited_at = self.worked = 0

    def now(self):
        before, self._read_at = self._read_at, time.thread_time()
        self.seconds += SLOWER * (self._read_at - before)
        return self.seconds

    def wait(self, queue, until):
        stall = self.now() - self._waited_at
        self.longest_stall, self.worked = max(self.longest_stall, stall), self.worked + stall
        self._waited_at = self.seconds = max(self.seconds, min(until, self.end))
        return super().wait(queue, until) if self.seconds >= self.end else None


def row(board):
    size, edges = board.split()
    seed = int(np.random.default_rng().integers(10**9))
    with mock.patch.object(support, "VirtualClock", SlowClock):
        rig = support.Rig(size=size, edges=edges, seed=seed)
    rig.display.frame_rate = 5  # of a panel's 25, to keep the run short
    day, first = np.ones((DAY, *rig.board.shape), bool), rig.board.generation
    day[0] = rig.board.cells
    gc.freeze()  # as the wall does

    def note(wall, _now):
        day[wall.world.board.generation - first] = wall.world.board.cells
        return float("inf")

    rig.loop.listeners.append(note)
    rig.wait(0).clock.longest_stall = 0  # the first frame is timed in `wall`
    rig.clock.end = float("inf")
    rig.loop.run(first + DAY - 1)
    clock = rig.clock
    return (
        board,
        *figures([counted(day, edges)]),
        clock.longest_stall,
        100 * clock.worked / clock.now(),
    )


def main():
    table(["Board", *HEAD, "Longest stall, s", "% of a core"], map(row, BOARDS))
