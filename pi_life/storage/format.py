"""The format of the saved state."""

import zlib
from typing import Any, NamedTuple

import msgspec
import numpy as np

from pi_life.arrays import MOST_BOARD_CELLS
from pi_life.life.board import OLDEST_TICKS, Board
from pi_life.settings.precedence import Choice

VERSION = 1
_LAYERS = 4


class StateError(Exception):
    """Why a state file cannot be used: 'damaged' or 'newer'."""


class State(NamedTuple):
    board: Board
    origin: dict[str, Any]  # the settings that asked for its first generation
    choices: dict[str, Choice]


class _Versioned(msgspec.Struct):
    version: int


class _File(_Versioned):
    origin: dict[str, Any]
    choices: dict[str, Choice]
    generation: int
    width: int
    height: int
    layers: bytes  # cells, ages, shades and hues: a byte a cell each, under zlib


def encoded(state: State) -> bytes:
    board, origin, choices = state
    height, width = board.shape
    layers = zlib.compress(np.stack(board.layers).tobytes(), 1)
    file = _File(VERSION, origin, choices, board.generation, width, height, layers)
    return msgspec.json.format(msgspec.json.encode(file)) + b"\n"


def decoded(content: bytes) -> State:
    try:
        if msgspec.json.decode(content, type=_Versioned).version > VERSION:
            raise StateError("newer")
        file = msgspec.json.decode(content, type=_File)
        unzipper = zlib.decompressobj()
        layers = np.frombuffer(
            unzipper.decompress(file.layers, _LAYERS * MOST_BOARD_CELLS + 1), "B"
        )
        cells, ages, shades, hues = layers.reshape(_LAYERS, file.height, file.width)
        if not unzipper.eof or min(file.width, file.height) < 1 or ages.max() > OLDEST_TICKS:
            raise StateError("damaged")
    except (msgspec.MsgspecError, zlib.error, ValueError, OverflowError, RecursionError):
        raise StateError("damaged") from None
    return State(Board(cells > 0, ages, shades, hues, file.generation), file.origin, file.choices)
