"""An oracle for Life, and a whole wall on a virtual clock."""

import contextlib
import gc
import socket
import sys
from collections import Counter
from queue import SimpleQueue
from unittest import mock

import numpy as np

from pi_life import evolve
from pi_life.cli import devices
from pi_life.cli.record import generations
from pi_life.cli.run import assembled, holding_the_wall
from pi_life.cli.start import Start
from pi_life.controls.intents import Push, Touch
from pi_life.displays.curve import SCREEN
from pi_life.grid import block_sums
from pi_life.settings.check import DEFAULTS
from pi_life.settings.precedence import Sources
from pi_life.storage.saver import Saver
from pi_life.wall.commands import Quit

PI_LIFE = [sys.executable, "-m", "pi_life"]
DAY = 86_400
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


def seen_layers(board):
    """A dead cell's shade and hue are not kept."""
    layers = board.cells, board.ages, board.shades * board.cells, board.hues * board.cells
    return [layer.tobytes() for layer in layers]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def settings_with(**values):
    return DEFAULTS.changed(values)


class VirtualClock:
    """Waiting takes no time. At `end` it stops the loop."""

    def __init__(self, date):
        self.seconds, self.end, self.date_at_start = 0.0, 0.0, date
        self.saver = None

    def finish_saving(self):
        if self.saver and self.saver.work:
            self.saver.work.result()

    def now(self):
        return self.seconds

    def date(self):
        return self.date_at_start + self.seconds

    def wait(self, queue, until):
        self.finish_saving()
        if not queue.empty():
            return queue.get()
        self.seconds = min(max(until, self.seconds), self.end)
        return Quit() if until > self.end else None


class KeptFrames:
    """A display that keeps its last frame."""

    frame_rate, curve, has_knob = 30.0, SCREEN, True

    def __init__(self, _settings, _machine, shape, _send, title):
        self.shape, self.count, self.title = shape, 0, title

    def show(self, _frame, _background):
        self.count += 1

    def attend(self, _wall, _now):
        return float("inf")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass


class Rig:
    """The wall as `pi-life run` puts it together, on a virtual clock. Flags are keywords.

    It is seeded, unless it is to `remember`. The rig before it has had a power cut, unless that
    was stopped or this one runs `beside` it.
    """

    locks = []  # noqa: RUF012

    def __init__(
        self, date=NOON, remember=False, config=None, fades_in=False, beside=False, **flags
    ):
        self.queue, self.clock = SimpleQueue(), VirtualClock(date)
        self._opened = contextlib.ExitStack()
        sources = Sources(config, flags if remember else {"seed": 1} | flags)
        if remember and not beside:
            Rig.cut_the_power()
        lock = self._opened.enter_context(holding_the_wall(sources, waits=False))
        Rig.locks += [lock] if lock else []
        with mock.patch.object(
            devices, "display", devices.display if "display" in flags else KeptFrames
        ):
            self.loop = self._opened.enter_context(
                assembled(Start(sources), self.queue, self.clock, lock)
            )
        gc.unfreeze()  # since this process has more walls than one
        owners = (getattr(listener, "__self__", None) for listener in self.loop.listeners)
        self.saver = self.clock.saver = next(one for one in owners if isinstance(one, Saver))
        self.saver.close = lambda _wall: None  # or the garbage collector would save after a cut
        self.wall, self.display = self.loop.wall, self.loop._display
        if not fades_in:
            self.loop.picture.settle()
            self.loop._draw(0)
            self.display.count = 1
        self.wait(0)

    @staticmethod
    def cut_the_power():
        while Rig.locks:
            Rig.locks.pop().release()

    settings = property(lambda self: self.wall.settings.changed(self.wall.world.laws._asdict()))
    board = property(lambda self: self.wall.world.board)
    frame = property(lambda self: self.loop.frame)
    frames = property(lambda self: self.display.count)
    now = property(lambda self: self.clock.now())

    def __getitem__(self, key):
        return self.settings.value(key)

    def send(self, *commands):
        for command in commands:
            self.queue.put(command)
            self.wait(0)
        return self.wait(0.01)

    def click(self, times=1):
        return self.send(*[Push(True), Push(False)] * times).wait(0.2)

    def tap(self):
        return self.send(Touch(True), Touch(False))

    def wait(self, seconds):
        self.clock.end = self.now + seconds
        self.loop.run()
        self.clock.finish_saving()
        return self

    def age(self, seconds):
        """As if so long had passed with nothing new, and it had been saved."""
        self.clock.seconds += seconds
        return self.wait(0.01)

    def stop(self):
        vars(self.saver).pop("close", None)
        self._opened.close()
        return self


def boards(ticks, wall=None, **flags):
    wall = wall or Rig(**flags).wall
    return np.array([wall.world.board.cells for _ in generations(wall, ticks, 0)])


def lively(day):
    changed = [(day[30:] ^ day[30 - n : -n]).sum(axis=(1, 2)) for n in (2, 30)]
    return np.minimum(*changed) >= max(24, day[0].size / 100)


def interventions(day, **world):
    """For each: what the rules gave, and what was shown instead."""
    by_the_rules = (evolve(board, **world) for board in day[:-1])
    return [pair for pair in zip(by_the_rules, day[1:], strict=True) if (pair[0] != pair[1]).any()]


def assert_is_a_small_stamp_in_empty_space(expected, shown, wraps, most_cells=48):
    stamp = shown ^ expected
    assert stamp.sum() <= most_cells
    assert not (block_sums(block_sums(stamp, wraps), wraps) & expected).any()
