"""30 days on the virtual clock, with people, remotes, restarts and a clock that jumps"""

import gc
import logging
import random
import sys

import psutil

from benchmarks.tools import table
from pi_life.controls.intents import Push, Touch, Turn
from pi_life.patterns.classics import CLASSICS
from pi_life.settings.check import live_change
from pi_life.settings.palettes import BUILT_IN
from pi_life.storage.store import Store
from pi_life.wall import commands
from pi_life.wall.commands import Change
from support import KeptFrames, Rig

DAY, YEAR, VISITS = 86_400, 365 * 86_400, 12
counts = {"saves": 0, "lines": 0}


def count(what):
    counts[what] += 1


def gesture():
    return random.choice(
        [Turn(random.randint(-9, 9)), Push(True), Push(False), Touch(True), Touch(False)]
    )


def remote_command(rig):
    request = random.choice([
        {"palette": random.choice(list(BUILT_IN))},
        {"brightness": random.randrange(101)},
        {"night": random.choice(["clock", "sun", "off"]), "latitude": 78, "longitude": 15},
        {"rule": random.choice(["life", "life", "highlife", "maze"])},
    ])  # fmt: skip
    change = Change(live_change(request, rig.settings, ()))
    name, wall = random.choice(list(CLASSICS)), rig.wall.snapshot()
    layout = CLASSICS[name].bare_world(wall.world.shape, "wrap")
    return random.choice([
        change, change, change, commands.Stamp(), commands.Reseed(), commands.Step(),
        commands.Undo(), commands.Show(name, layout), commands.Return(), commands.Load(layout),
        *(commands.Restore(board.id) for board in wall.history.earlier[-1:]),
    ])  # fmt: skip


def visit(rig):
    """A few minutes of meddling, after which the wall is left at its usual speed."""
    for _ in range(random.randrange(1, 20)):
        rig.send(random.choice([gesture(), remote_command(rig)]))
        rig.wait(random.expovariate(1))
    usual = Change({"tick": 2.4, "paused": False, "on": True})
    rig.send(Push(False), Touch(False), commands.Return(), usual).wait(20)


def days(count, age):
    rig = Rig(remember=True)
    rig.clock.seconds += age
    for _ in range(count):
        routine, lines = 0, counts["lines"]
        for _ in range(VISITS):
            visit(rig)
            saves = counts["saves"]
            rig.wait(DAY / VISITS)
            routine += counts["saves"] - saves
            if random.random() < 0.1:
                rig.clock.date_at_start += random.uniform(-YEAR, YEAR)
            if not age and random.random() < 0.02:  # a clean stop, or a power cut
                if random.random() < 0.5:
                    rig.stop()
                rig = Rig(rig.clock.date(), remember=True)
        gc.collect()
        megabytes = psutil.Process().memory_info().rss / 1e6
        yield f"{megabytes:.1f} ({sys.getallocatedblocks():,})", routine, counts["lines"] - lines


def main():
    save = Store.save
    Store.save = lambda *call, **options: (count("saves"), save(*call, **options))
    handler = logging.Handler()
    handler.emit = lambda _record: count("lines")
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    KeptFrames.frame_rate = 2  # two frames a fade

    def row(name, *span):
        memory, saves, lines = zip(*days(*span), strict=True)
        most = max(saves), max(lines)
        return name, *(memory[len(memory) * n // 3 - (n > 0)] for n in range(4)), *most

    head = ["", "MB (Python objects) after day 1", "a third in", "two thirds", "at the end"]
    head += ["Routine saves a day", "Log lines a day"]
    table(head, (row(*run) for run in [("30 days", 30, 0), ("3 days, a year in", 3, YEAR)]))
