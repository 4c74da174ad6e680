"""An oracle for Life, and a whole wall on a virtual clock."""

import socket
import sys
from collections import Counter
from queue import SimpleQueue

import numpy as np

from pi_life.cli.start import Start
from pi_life.commands import Push, Touch
from pi_life.loop import Loop
from pi_life.settings.sources import Sources
from pi_life.system.files import state_folder
from pi_life.system.memory import Memory

PI_LIFE = [sys.executable, "-m", "pi_life"]
NOON = 1_800_014_400  # UTC


def oracle(cells, born=(3,), survives=(2, 3), edges="wrap"):
    height, width = cells.shape
    alive = set(map(tuple, np.argwhere(cells).tolist()))
    around = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx]
    neighbours = [(y + dy, x + dx) for y, x in alive for dy, dx in around]
    counts = Counter((y % height, x % width) if edges == "wrap" else (y, x) for y, x in neighbours)
    return np.array([
        [counts[y, x] in (survives if (y, x) in alive else born) for x in range(width)]
        for y in range(height)
    ])  # fmt: skip


def cropped(cells):
    rows, columns = np.nonzero(cells)
    return cells[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Rig:
    """The real loop and wall, with a display that keeps the last frame. Flags are keywords."""

    frame_rate = 30.0

    def __init__(self, date=NOON, remember=False, **flags):
        sources = Sources(None, flags if remember else {"seed": 1} | flags)
        start = Start(sources)
        self.memory = Memory(state_folder(), sources) if remember else None
        saved, choices = self.memory.recall() if remember else (None, {})
        self.wall = start.wall(start.shape, saved, choices, date)
        self.queue, self.now, self.date, self.frames = SimpleQueue(), 0.0, date, 0
        self.loop = Loop(self.wall, self, self.queue)
        self.loop.listeners += [self.memory] if remember else []
        self._turn()

    settings = property(lambda self: self.wall.settings)
    board = property(lambda self: self.wall.board)

    def show(self, frame):
        self.frame = frame
        self.frames += 1

    def send(self, *commands):
        for command in commands:
            self.queue.put(command)
            self._turn()
        return self.wait(0.01)

    def click(self, times=1):
        return self.send(*[Push(True), Push(False)] * times)

    def tap(self):
        return self.send(Touch(True), Touch(False))

    def wait(self, seconds):
        end = self.now + seconds
        while self.now < end:
            while self.wall.gardener and self.wall.gardener.has_work:
                self.wall.gardener.think()
            self.now = min(max(self._wake, self.now), end)
            self._turn()
        return self

    def stop(self):
        self.memory.close(self.wall.snapshot())
        return self

    def _turn(self):
        self._wake = self.loop.turn(self.now, self.date + self.now)
        if self.memory:
            self.memory.wait()
