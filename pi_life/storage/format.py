"""The format of a saved state, and its migration from earlier versions."""

import zlib
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec
import numpy as np

from pi_life.arrays import MOST_BOARD_CELLS
from pi_life.engine.rule import Edges, parse_rule
from pi_life.guide.entries import Entry, Guide
from pi_life.life.board import OLDEST_TICKS, Board
from pi_life.life.history import Earlier, History, Pace
from pi_life.life.timeline import Cause
from pi_life.life.world import World
from pi_life.settings.check import checked
from pi_life.settings.model import Values
from pi_life.settings.precedence import Choices
from pi_life.storage.migration import from_version_1

VERSION = 2
_LAYERS = 4


class StateError(Exception):
    """Why a state file cannot be used: 'damaged' or 'newer'."""


@dataclass(frozen=True)
class State:
    world: World | None = None
    asked: Values = field(default_factory=dict)  # the settings of the runs that go on with it
    origin: Values = field(default_factory=dict)  # those that asked for its first generation
    board_choices: Choices = field(default_factory=dict)
    wall_choices: Choices = field(default_factory=dict)
    history: History = field(default_factory=History)
    guide: Guide = field(default_factory=dict)


class _Versioned(msgspec.Struct):
    version: int


class _World(msgspec.Struct):
    generation: int
    width: int
    height: int
    rule: str
    edges: Edges
    layers: bytes  # cells, ages, shades and hues: a byte a cell each, under zlib


class _Earlier(msgspec.Struct):
    cause: Cause
    date: float
    pace: dict[str, Any]
    board: _World
    lived_ticks: int = 0


class _Undo(msgspec.Struct):
    id: str  # of an earlier board, which may since have ended again in another way
    cause: Cause
    pace: dict[str, Any]


class _File(_Versioned):
    """A field that is added later needs a default, and then no new version."""

    asked: Values
    origin: Values
    board_choices: Choices
    wall_choices: Choices
    board: _World | None
    earlier: list[_Earlier] = []
    undo: list[_Undo] = []
    began_at: int = 0
    guide: dict[str, Entry] = {}


def encoded(state: State) -> bytes:
    file = _File(
        version=VERSION,
        asked=state.asked,
        origin=state.origin,
        board_choices=state.board_choices,
        wall_choices=state.wall_choices,
        board=_encoded_world(state.world) if state.world else None,
        earlier=[_encoded_earlier(board) for board in state.history.boards],
        undo=[
            _Undo(board.id, board.cause, board.pace._asdict())
            for board in state.history.undos
            if board.cause is not Cause.STAMP
        ],
        began_at=state.history.began_at,
        guide=dict(state.guide),
    )
    return msgspec.json.format(msgspec.json.encode(file)) + b"\n"


def decoded(content: bytes) -> State:
    try:
        version = msgspec.json.decode(content, type=_Versioned).version
        if version > VERSION:
            raise StateError("newer")
        fields = msgspec.json.decode(content)
        return _state(msgspec.convert(from_version_1(fields) if version == 1 else fields, _File))
    except (msgspec.MsgspecError, zlib.error, ValueError, TypeError, OverflowError, RecursionError):
        raise StateError("damaged") from None


def _state(file: _File) -> State:
    boards = tuple(map(_decoded_earlier, file.earlier))
    by_id = {board.id: board for board in boards}
    undos = tuple(
        replace(by_id[undo.id], cause=undo.cause, pace=Pace(**checked(undo.pace)))
        for undo in file.undo
        if undo.id in by_id
    )
    history = History(boards, undos, file.began_at)
    world = _decoded_world(file.board) if file.board else None
    choices = file.board_choices, file.wall_choices
    return State(world, file.asked, file.origin, *choices, history, file.guide)


def _encoded_earlier(board: Earlier) -> _Earlier:
    world = _encoded_world(board.world)
    return _Earlier(board.cause, board.date, board.pace._asdict(), world, board.lived_ticks)


def _decoded_earlier(saved: _Earlier) -> Earlier:
    world, pace = _decoded_world(saved.board), Pace(**checked(saved.pace))
    return Earlier(world, pace, saved.cause, saved.date, saved.lived_ticks)


def _encoded_world(world: World) -> _World:
    board, (height, width) = world.board, world.shape
    layers = zlib.compress(np.stack(board.layers).tobytes(), 1)
    return _World(board.generation, width, height, world.rule, world.edges, layers)


def _decoded_world(saved: _World) -> World:
    parse_rule(saved.rule)
    unzipper = zlib.decompressobj()
    layers = np.frombuffer(unzipper.decompress(saved.layers, _LAYERS * MOST_BOARD_CELLS + 1), "B")
    cells, ages, shades, hues = layers.reshape(_LAYERS, saved.height, saved.width)
    if not unzipper.eof or min(saved.width, saved.height) < 1 or ages.max() > OLDEST_TICKS:
        raise StateError("damaged")
    return World(Board(cells > 0, ages, shades, hues, saved.generation), saved.rule, saved.edges)
