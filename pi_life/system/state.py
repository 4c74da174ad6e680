"""The format of the saved state."""

import zlib
from typing import Any

import msgspec
import numpy as np

from pi_life.arrays import MOST_BOARD_CELLS
from pi_life.board import OLDEST, Board

VERSION = 1
_LAYERS = 4


class StateError(Exception):
    """Why a state file cannot be used: 'damaged' or 'newer'."""


class Choice(msgspec.Struct, frozen=True):
    """A value set at the knob or a remote. It holds for as long as the file says `over`."""

    value: Any
    over: Any


class _Versioned(msgspec.Struct):
    version: int


class _State(_Versioned):
    choices: dict[str, Choice]
    generation: int
    width: int
    height: int
    layers: bytes  # cells, ages, shades and hues: a byte a cell each, under zlib


def encoded(board: Board, choices: dict[str, Choice]) -> bytes:
    layers = np.stack([board.cells, board.ages, board.shades, board.hues]).tobytes()
    height, width = board.shape
    state = _State(VERSION, choices, board.generation, width, height, zlib.compress(layers, 1))
    return msgspec.json.format(msgspec.json.encode(state)) + b"\n"


def decoded(content: bytes) -> tuple[Board, dict[str, Choice]]:
    try:
        if msgspec.json.decode(content, type=_Versioned).version > VERSION:
            raise StateError("newer")
        state = msgspec.json.decode(content, type=_State)
        unzipper = zlib.decompressobj()
        layers = np.frombuffer(
            unzipper.decompress(state.layers, _LAYERS * MOST_BOARD_CELLS + 1), "u1"
        )
        cells, ages, shades, hues = layers.reshape(_LAYERS, state.height, state.width)
        if not unzipper.eof or min(state.width, state.height) < 1 or ages.max() > OLDEST:
            raise StateError("damaged")
    except (msgspec.MsgspecError, zlib.error, ValueError, OverflowError, RecursionError):
        raise StateError("damaged") from None
    return Board(cells > 0, ages, shades, hues, state.generation), state.choices
