"""pi-life record"""

import itertools
import math
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import click

from pi_life.cli.start import Start
from pi_life.commands import Change
from pi_life.errors import DeviceError
from pi_life.recording import generations, writer_for
from pi_life.settings.sources import Sources
from pi_life.system.files import replacing

_LONG_RUN = 0.5  # seconds, after which there is a progress bar


def record_wall(sources: Sources, out: Path, ticks: int, skip: int) -> None:
    start, date = Start(sources), time.time()
    write = writer_for(out, sources.settings, start.shape, ticks)
    wall = start.wall(start.shape, None, {"on": True}, date)
    wall.apply(Change({"paused": False}), 0)
    moments = _with_progress(generations(wall, skip + ticks, date), skip + ticks)
    try:
        with replacing(out.resolve()) as file:
            write(file, wall, itertools.islice(moments, skip, None), ticks)
    except OSError as error:
        raise DeviceError(f"Cannot write {out}: {error.strerror}.") from None


def _with_progress(moments: Iterator[float], count: int) -> Iterator[float]:
    long_from = time.monotonic() + _LONG_RUN if sys.stderr.isatty() else math.inf
    for done, moment in enumerate(moments, 1):
        yield moment
        if time.monotonic() > long_from:
            steps = 1 + count // 500
            with click.progressbar(moments, count, file=sys.stderr, update_min_steps=steps) as bar:
                bar.update(done)
                yield from bar
