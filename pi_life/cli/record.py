"""The `record` command makes a clip of the wall, without waiting for real time to pass."""

import itertools
import math
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import BinaryIO

import click
import numpy as np
from PIL import Image

from pi_life.cli.options import command_with_settings
from pi_life.cli.start import Start, refuse_the_wrong_wall, saved_wall
from pi_life.displays.clips import Camera, ClipFrame, ClipWriter, write_gif, write_webp
from pi_life.displays.curve import SCREEN
from pi_life.errors import DeviceError, InputError, SettingError, printable
from pi_life.grid import MOST_TICKS, Frame, Shape, centre_of
from pi_life.life.world import World
from pi_life.objects.census import census
from pi_life.objects.diary import DiaryEntry, find_entry
from pi_life.patterns.rle import rle_of
from pi_life.picture.picture import Picture
from pi_life.settings.forms import Colour, time_zone
from pi_life.settings.model import DisplaySettings, NightSettings, Values
from pi_life.settings.precedence import Sources
from pi_life.storage.state import State
from pi_life.system.files import replacing, state_folder
from pi_life.wall.commands import Change
from pi_life.wall.history import find_board
from pi_life.wall.wall import Wall

_LONG_RUN_SECONDS = 0.5  # a progress bar appears after this long

_USUAL_TICKS = 60
_CLIP_TICK_SECONDS, _LEAD_IN_TICKS, _CLIP_SIDE_PIXELS = 0.2, 12, 512  # for a sighting
_CHOICES_TO_RECORD = ("palette", "tick", "blooms", "time_zone")
_YEARS = range(2, 9999)  # a day further either way must still be a date
_PICTURES = (".webp", ".gif", ".png")
_MOST_GIF_TICKS = 10_000
_MOST_WEBP_CELL_TICKS = 4_000_000  # a WebP's frames are all held in memory
_MOST_NPY_BYTES = 8 * 2**30
_MOST_PIXELS = 8192  # along one side
_GIF_FRAME_SECONDS, _WEBP_FRAME_SECONDS = 0.1, 0.16  # during a fade
_SHORTEST_FRAME_MS = 20  # browsers slow down anything quicker
_USUAL_SIDE_PIXELS, _LONGEST_SIDE_PIXELS = 768, 2048  # unless a cell size is given
_LARGEST_CELL_PIXELS = 16

Moments = Iterable[float]  # each generation's start time; iterating advances the wall
Writer = Callable[[BinaryIO, Wall, Moments, int], None]


@command_with_settings(headings=("Life", "Patterns", "Picture", "Night", "Display"))
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--ticks",
    type=click.IntRange(1, MOST_TICKS),
    metavar="N",
    help=f"Generations to record, counting the first board. [default: {_USUAL_TICKS}]",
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
@click.option(
    "--board", metavar="ID", help="Start from that saved board, or 'wall' for the one up."
)
@click.option("--sighting", metavar="ID", help="Record that sighting from the diary, as it arose.")
def record(
    sources: Sources,
    out: Path,
    ticks: int | None,
    skip: int,
    at: datetime | None,
    board: str | None,
    sighting: str | None,
) -> None:
    """Run the wall as fast as it goes, into a file.

    OUT is a .webp, .gif or .png that looks like the window, a .npy with every generation, or a .rle
    with the last one. The saved wall is never changed.
    """
    start, (world, saved, entry) = Start(sources), _what_to_record(sources, board, sighting)
    live: Values = {"paused": False, "gardener": False} if entry else {"paused": False}
    if entry and out.suffix.lower() in (".webp", ".gif"):  # a clip to post: short, and small
        world = _centred_on(entry)
        live["tick"] = sources.flags.get("tick", _CLIP_TICK_SECONDS)
        small_cell = max(1, _CLIP_SIDE_PIXELS // max(world.shape))
        live["cell_size"] = sources.flags.get("cell_size", min(small_cell, _LARGEST_CELL_PIXELS))
    elif entry and not ticks:
        ticks = entry.generation - entry.prelude.generation + min(entry.ticks, _USUAL_TICKS)
    shape, ticks = world.shape if world else start.shape, ticks or _USUAL_TICKS
    write = writer_for(out, sources.settings.changed(live).display, shape, ticks)
    start.check(None if world else shape)
    settings = start.settings(saved)
    picture, date = settings.picture, _unix_time(at, settings.night) if at else time.time()
    is_aurora = picture.all_palettes[picture.palette].style == "aurora"
    watched = is_aurora and out.suffix.lower() in _PICTURES  # no other style needs a census
    wall = start.wall(shape, saved, date, watched, world)
    wall.apply(Change(live), 0)
    moments = _with_progress(generations(wall, skip + ticks, date), skip + ticks)
    try:
        with replacing(out.resolve()) as file:
            write(file, wall, itertools.islice(moments, skip, None), ticks)
    except OSError as error:
        raise DeviceError(f"Cannot write {out}: {error.strerror}.") from None


def _what_to_record(
    sources: Sources, board_id: str | None, entry_id: str | None
) -> tuple[World | None, State, DiaryEntry | None]:
    """Load the saved board or sighting that the user wants a clip of, with display settings."""
    lit = State(choices=sources.chosen_now({"on": True}))
    if board_id is None and entry_id is None:
        return None, lit, None
    if board_id is not None and entry_id is not None:
        raise InputError("--board: this contradicts --sighting. Leave one of them out.")
    for key in sources.flags.keys() & {"size", "rule", "edges", "pattern", "seeding", "density"}:
        raise SettingError(key, "a saved board or a sighting has its own. Leave this out.")
    refuse_the_wrong_wall()
    saved = saved_wall(sources)
    look = {key: choice for key, choice in saved.choices.items() if key in _CHOICES_TO_RECORD}
    lit = State(choices=lit.choices | look)
    if entry_id is not None:
        entry = find_entry(saved.diary, entry_id)
        return entry.prelude.world().coloured(np.random.default_rng(0)), lit, entry
    if not saved.boards:
        raise InputError(f"--board: no wall has been saved in {state_folder()}.")
    is_the_wall = (board_id or "").strip().lower() == "wall"
    board = saved.boards[0] if is_the_wall else find_board(saved.boards, board_id or "")
    return board.world.unpacked(), lit, None


def _centred_on(entry: DiaryEntry) -> World:
    """Return the board from just before a sighting, with the object centred if edges wrap."""
    prelude, box = entry.world_before(_LEAD_IN_TICKS), entry.box
    if prelude.edges == "wrap":
        arisen = entry.world_before(0).cells
        travels = (one for one in census(arisen) if (one.top, one.left) == (box.top, box.left))
        ticks = min(entry.ticks, _USUAL_TICKS - _LEAD_IN_TICKS)
        flight = next((np.multiply(one.travel, ticks) // one.period for one in travels), 0)
        middle = np.add(box[:2], np.add(box[2:], flight) // 2)
        shift = tuple(np.subtract(centre_of(prelude.cells.shape), middle))
        prelude = prelude._replace(cells=np.roll(prelude.cells, shift, axis=(0, 1)))
    return prelude.coloured(np.random.default_rng(0))


def _unix_time(local: datetime, night: NightSettings) -> float:
    if local.year not in _YEARS:
        raise InputError(f"--at: give a year from {_YEARS[0]} to {_YEARS[-1]}.")
    return local.replace(tzinfo=time_zone(night.time_zone) if night.time_zone else None).timestamp()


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
    """Step the wall, and yield the time at which each generation begins, starting with 0."""
    yield 0
    for _ in range(count - 1):
        wall.finish_background_work()
        now = wall.next_wake()
        wall.advance(now, date + now)
        yield now


def writer_for(path: Path, settings: DisplaySettings, shape: Shape, ticks: int) -> Writer:
    """Return the function that writes this type of clip. Raise InputError if it is too large."""
    kind, cells = path.suffix.lower(), math.prod(shape)
    if kind not in _WRITERS:
        raise InputError(f"{printable(path.name)}: end its name in one of {', '.join(_WRITERS)}.")
    if kind == ".gif" and ticks > _MOST_GIF_TICKS:
        raise InputError(f"A GIF holds {_MOST_GIF_TICKS:,} ticks at most. --skip starts it later.")
    if kind == ".webp" and ticks > (most := max(_MOST_WEBP_CELL_TICKS // cells, _USUAL_TICKS)):
        raise InputError(f"A WebP holds {most:,} ticks of this board at most. A GIF holds more.")
    if kind == ".npy" and ticks * cells > _MOST_NPY_BYTES:
        most = _MOST_NPY_BYTES // cells
        raise InputError(f"A .npy file holds 8 GB at most, which is {most:,} ticks of this board.")
    if kind in _PICTURES and max(shape) * _cell_size(settings, shape) > _MOST_PIXELS:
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
    picture, camera = wall.picture_for(SCREEN, 0), _camera(wall)
    deque(moments, maxlen=0)
    picture.settle()
    Image.fromarray(camera(picture.frame(0), picture.background(0))).save(file, "PNG")


def _clip(
    write: ClipWriter,
    frame_seconds: float,
    file: BinaryIO,
    wall: Wall,
    moments: Moments,
    _ticks: int,
) -> None:
    write(
        file, _clip_frames(wall, wall.picture_for(SCREEN, 0), moments, frame_seconds), _camera(wall)
    )


def _clip_frames(
    wall: Wall, picture: Picture, moments: Moments, frame_seconds: float
) -> Iterator[ClipFrame]:
    """Yield a clip's frames, dropping any too close together to be played at the true speed."""
    waiting: tuple[Frame, Colour] | None = None
    since_ms = 0
    for now in moments:
        if waiting is None:
            picture.settle()  # so that it does not start from black
        while now < wall.next_wake():
            now_ms = 10 * round(100 * now)  # a GIF counts in hundredths
            frame = picture.frame(now), picture.background(now)
            if waiting is None or now_ms - since_ms >= _SHORTEST_FRAME_MS:
                if waiting:
                    yield ClipFrame(*waiting, now_ms - since_ms)
                waiting, since_ms = frame, now_ms
            now = min(picture.next_change(frame_seconds), wall.next_wake())
    if waiting:
        yield ClipFrame(*waiting, max(10 * round(100 * now) - since_ms, _SHORTEST_FRAME_MS))


def _camera(wall: Wall) -> Camera:
    from pi_life.displays.leds import Leds

    shape, display = wall.world.shape, wall.settings.display
    return Leds(shape, _cell_size(display, shape), display.look).pixels


def _cell_size(settings: DisplaySettings, shape: Shape) -> int:
    usual = min(max(_USUAL_SIDE_PIXELS // max(shape), 4), _LARGEST_CELL_PIXELS)
    return settings.cell_size or max(1, min(usual, _LONGEST_SIDE_PIXELS // max(shape)))


_WRITERS: dict[str, Writer] = {
    ".webp": partial(_clip, write_webp, _WEBP_FRAME_SECONDS),
    ".gif": partial(_clip, write_gif, _GIF_FRAME_SECONDS),
    ".png": _png,
    ".npy": _npy,
    ".rle": _rle,
}
