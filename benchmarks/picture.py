"""A frame in mid-fade, with its generation freshly painted: milliseconds"""

import itertools
import timeit
from functools import partial

from benchmarks.tools import table
from pi_life.life.timeline import Cause, Event
from pi_life.picture.styles import Scene
from pi_life.settings.palettes import BUILT_IN
from support import Rig


def milliseconds(size, palette):
    rig = Rig(size=size, palette=palette, gardener=False, tick=0.01).wait(0.2)
    world, seconds = rig.wall.world, itertools.count(10)

    def frame(picture):
        now = next(seconds)
        picture.follow(Event(Cause.STEP, world, world, now), Scene(world), tick_seconds=2.4)
        picture.frame(now + 0.5)

    return min(timeit.repeat(partial(frame, rig.loop.picture), number=200)) * 1000 / 200


def main():
    rows = (
        [size, *(milliseconds(size, name) for name in BUILT_IN)] for size in ("64x64", "256x128")
    )
    table(["Board", *BUILT_IN], rows)
