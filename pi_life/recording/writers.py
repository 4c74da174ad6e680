"""The kinds of file that a recording can be."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from pi_life.arrays import Frame, Shape
from pi_life.curve import SCREEN
from pi_life.errors import InputError, printable
from pi_life.patterns.writer import rle_of
from pi_life.picture.picture import Picture
from pi_life.settings.model import DisplaySettings
from pi_life.wall.wall import Wall

_MOST_GIF_TICKS = 10_000
_MOST_NPY_BYTES = 8 * 2**30
_MOST_PIXELS = 8192  # a side
_GIF_FRAME_SECONDS = 0.1
_USUAL_SIDE_PIXELS, _LONGEST_SIDE_PIXELS = 768, 2048  # unless a cell size is given

Moments = Iterable[float]  # when each generation began; the wall is at it until the next is taken
Writer = Callable[[BinaryIO, Wall, Moments, int], None]


def generations(wall: Wall, count: int, date: float) -> Iterator[float]:
    """The moments of a wall that started at time 0, from the board that it starts with."""
    yield 0
    for _ in range(count - 1):
        wall.thinkers.think()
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
    from pi_life.recording.gif import write_gif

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
