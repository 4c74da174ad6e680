"""pi-life record"""

import itertools
import math
import sys
import time
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import click

from pi_life.cli.options import command_with_settings
from pi_life.cli.start import Start
from pi_life.commands import Change
from pi_life.errors import DeviceError
from pi_life.recording import MOST_TICKS
from pi_life.recording.writers import generations, writer_for
from pi_life.settings.precedence import Sources
from pi_life.storage.state import State
from pi_life.system.files import replacing

_LONG_RUN_SECONDS = 0.5  # after which there is a progress bar


@command_with_settings(headings=("Life", "Patterns", "Picture", "Night", "Display"))
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--ticks",
    type=click.IntRange(1, MOST_TICKS),
    default=60,
    metavar="N",
    show_default=True,
    help="Generations to record, counting the first board.",
)
@click.option(
    "--skip",
    type=click.IntRange(0, MOST_TICKS),
    default=0,
    metavar="N",
    help="Generations to let pass first.",
)
@click.option(
    "--at",
    type=click.DateTime(["%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M"]),
    metavar='"2027-03-20 21:00"',
    help="The local time at which it starts, for the night and for aurora. [default: now]",
)
def record(sources: Sources, out: Path, ticks: int, skip: int, at: datetime | None) -> None:
    """Run the wall as fast as it goes, into a file.

    OUT is a .gif or .png that looks like the window, a .npy with every generation, or a .rle
    with the last one.
    """
    start, date = Start(sources), at.timestamp() if at else time.time()
    write = writer_for(out, sources.settings.display, start.shape, ticks)
    start.check(start.shape)
    lit = State(choices=sources.chosen_now({"on": True}))
    picture = sources.settings.picture
    marks_objects = picture.all_palettes[picture.palette].style == "aurora"
    wall = start.wall(start.shape, lit, date, watched=marks_objects)
    wall.apply(Change({"paused": False}), 0)
    moments = _with_progress(generations(wall, skip + ticks, date), skip + ticks)
    try:
        with replacing(out.resolve()) as file:
            write(file, wall, itertools.islice(moments, skip, None), ticks)
    except OSError as error:
        raise DeviceError(f"Cannot write {out}: {error.strerror}.") from None


def _with_progress(moments: Iterator[float], count: int) -> Iterator[float]:
    long_from = time.monotonic() + _LONG_RUN_SECONDS if sys.stderr.isatty() else math.inf
    for done, moment in enumerate(moments, 1):
        yield moment
        if time.monotonic() > long_from:
            steps = 1 + count // 500
            with click.progressbar(moments, count, file=sys.stderr, update_min_steps=steps) as bar:
                bar.update(done)
                yield from bar
