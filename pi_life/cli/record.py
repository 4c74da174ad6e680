"""pi-life record: runs the wall on a virtual clock, as fast as it goes, into a file."""

import itertools
import math
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

import click
import numpy as np

from pi_life.cli.options import command_with_settings
from pi_life.cli.start import Start
from pi_life.displays.curve import SCREEN
from pi_life.errors import DeviceError, InputError, printable
from pi_life.grid import MOST_TICKS, Frame, Shape
from pi_life.patterns.rle import rle_of
from pi_life.picture.picture import Picture
from pi_life.settings.model import DisplaySettings
from pi_life.settings.precedence import Sources
from pi_life.storage.state import State
from pi_life.system.files import replacing
from pi_life.wall.commands import Change
from pi_life.wall.wall import Wall

_LONG_RUN_SECONDS = 0.5  # after which there is a progress bar

_MOST_GIF_TICKS = 10_000
_MOST_NPY_BYTES = 8 * 2**30
_MOST_PIXELS = 8192  # a side
_GIF_FRAME_SECONDS = 0.1
_USUAL_SIDE_PIXELS, _LONGEST_SIDE_PIXELS = 768, 2048  # unless a cell size is given

Moments = Iterable[float]  # when each generation began; the wall is at it until the next is taken
Writer = Callable[[BinaryIO, Wall, Moments, int], None]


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


def generations(wall: Wall, count: int, date: float) -> Iterator[float]:
    """The moments of a wall that started at time 0, from the board that it starts with."""
    yield 0
    for _ in range(count - 1):
        wall.finish_background_work()
        now = wall.next_wake()
        wall.advance(now, date + now)
        yield now


def writer_for(path: Path, settings: DisplaySettings, shape: Shape, ticks: int) -> Writer:
    """Refuses at once what would be too large."""
    kind, cells = path.suffix.lower(), math.prod(shape)
    if kind not in _WRITERS:
        raise InputError(f"{printable(path.name)}: end its name in one of {', '.join(_WRITERS)}.")
    if kind == ".gif" and ticks > _MOST_GIF_TICKS:
        raise InputError(f"A GIF holds {_MOST_GIF_TICKS:,} ticks at most. --skip starts it later.")
    if kind == ".npy" and ticks * cells > _MOST_NPY_BYTES:
        most = _MOST_NPY_BYTES // cells
        raise InputError(f"A .npy file holds 8 GB at most, which is {most:,} ticks of this board.")
    if kind in (".gif", ".png") and max(shape) * _cell_size(settings, shape) > _MOST_PIXELS:
        raise InputError(
            f"A picture has {_MOST_PIXELS:,} pixels a side at most. Lower --cell-size."
        )
    return _WRITERS[kind]


def _npy(file: BinaryIO, wall: Wall, moments: Moments, ticks: int) -> None:
    header = {"descr": "|b1", "fortran_order": False, "shape": (ticks, *wall.world.shape)}
    np.lib.format.write_array_header_1_0(file, header)
    file.writelines(wall.world.board.cells.tobytes() for _ in moments)


def _rle(file: BinaryIO, wall: Wall, moments: Moments, _ticks: int) -> None:
    deque(moments, maxlen=0)
    world = wall.world
    file.write(rle_of(world.board.cells, world.rule, world.edges, world.board.generation).encode())


def _png(file: BinaryIO, wall: Wall, moments: Moments, _ticks: int) -> None:
    from PIL import Image

    picture, photograph = _camera(wall)
    deque(moments, maxlen=0)
    picture.settle()
    Image.fromarray(photograph(0)).save(file, "PNG")


def _gif(file: BinaryIO, wall: Wall, moments: Moments, _ticks: int) -> None:
    from pi_life.displays.gif import write_gif

    def frames() -> Iterator[tuple[Frame, int]]:
        for now in moments:
            while now < wall.next_wake():
                pixels = photograph(now)
                then = min(picture.next_change(_GIF_FRAME_SECONDS), wall.next_wake())
                yield pixels, 10 * (round(100 * then) - round(100 * now))
                now = then

    picture, photograph = _camera(wall)
    write_gif(file, frames())


def _camera(wall: Wall) -> tuple[Picture, Callable[[float], Frame]]:
    """The wall's picture, and what gives its pixels at a moment."""
    from pi_life.displays.leds import Leds

    shape, display = wall.world.shape, wall.settings.display
    picture, leds = (
        wall.picture_for(SCREEN, 0),
        Leds(shape, _cell_size(display, shape), display.look),
    )
    return picture, lambda now: leds.pixels(picture.frame(now), picture.background(now))


def _cell_size(settings: DisplaySettings, shape: Shape) -> int:
    usual = min(max(_USUAL_SIDE_PIXELS // max(shape), 4), 16)
    return settings.cell_size or max(1, min(usual, _LONGEST_SIDE_PIXELS // max(shape)))


_WRITERS: dict[str, Writer] = {".gif": _gif, ".png": _png, ".npy": _npy, ".rle": _rle}
