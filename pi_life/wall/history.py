"""This module keeps the list of earlier boards, and the changes that can be undone."""

import os
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from msgspec import Struct

from pi_life.engine.rule import Edges, parse_rule
from pi_life.errors import InputError, printable
from pi_life.grid import MOST_BOARD_CELLS, Shape
from pi_life.life.plan import Plan
from pi_life.life.timeline import Cause
from pi_life.life.world import OLDEST_TICKS, Board, Keyframe, World

MOST_BOARDS, MOST_BYTES = 500, 100_000_000
LATEST_KEPT = 20
MOST_UNDOS = 10
STAMP_UNDO_SECONDS, UNDO_SECONDS = 120, 86_400
_LAYERS = 4


class PackedWorld(Struct, frozen=True):
    """A board with its rule and other state, compressed for storage."""

    shape: Shape
    rule: str
    edges: Edges
    generation: int
    population: int
    layers: bytes  # cells, ages, shades and hues, each one byte per cell, compressed with zlib
    plan: Plan | None = None
    keyframes: tuple[Keyframe, ...] = ()

    @classmethod
    def of(cls, world: World) -> Self:
        board = world.board
        layers = np.stack(board.layers)
        layers[2:] *= board.cells  # zero the unseen colours of dead cells, which compress badly
        packed = zlib.compress(layers.data, 1)
        facts = world.shape, *world.laws, board.generation, board.population
        return cls(*facts, packed, world.plan, world.keyframes)

    def unpacked(self) -> World:
        """Decompress a saved board. Raise ValueError or zlib.error if it is damaged."""
        parse_rule(self.rule)
        unzipper = zlib.decompressobj()
        layers = np.frombuffer(
            unzipper.decompress(self.layers, _LAYERS * MOST_BOARD_CELLS + 1), "B"
        )
        cells, ages, shades, hues = layers.reshape(_LAYERS, *self.shape)
        if not unzipper.eof or min(self.shape) < 1 or ages.max() > OLDEST_TICKS:
            raise ValueError("damaged")
        board = Board(cells > 0, ages, shades, hues, self.generation)
        return World(board, self.rule, self.edges, self.plan, self.keyframes)


class KeptBoard(Struct, frozen=True):
    id: str
    world: PackedWorld
    beginnings: tuple[str, ...]  # the pattern or seeding flags of each run that showed it
    hung_seconds: float
    until: float  # Unix time
    cause: Cause  # why it was taken down


class Undoable(Struct, frozen=True):
    cause: Cause
    date: float
    led_to: str  # the ID of the board on which it is offered
    back_to: str | PackedWorld  # another board's ID, or this board as it was before some stamps

    @property
    def id(self) -> str:
        return f"{self.led_to}-{round(1000 * self.date)}"

    def is_offered(self, board_id: str, date: float) -> bool:
        seconds = STAMP_UNDO_SECONDS if self.cause is Cause.STAMP else UNDO_SECONDS
        return board_id == self.led_to and abs(date - self.date) < seconds


class Hanging(NamedTuple):
    """The ID of the board now on the wall, how it began, and how long it has been shown."""

    id: str
    beginnings: tuple[str, ...]
    hung_from: float  # on the wall's clock, as if it had never been taken down

    def kept(self, world: World, cause: Cause, now: float, date: float) -> KeptBoard:
        hung_seconds = now - self.hung_from
        return KeptBoard(self.id, PackedWorld.of(world), self.beginnings, hung_seconds, date, cause)


@dataclass(frozen=True)
class History:
    hanging: Hanging
    earlier: tuple[KeptBoard, ...]  # the last shown first
    undos: tuple[Undoable, ...]  # the latest first

    def undo_at(self, date: float) -> Undoable | None:
        for undo in self.undos:
            if undo.is_offered(self.hanging.id, date) and (
                isinstance(undo.back_to, PackedWorld)
                or any(board.id == undo.back_to for board in self.earlier)
            ):
                return undo
        return None

    def with_undo(self, undo: Undoable) -> Self:
        """Record a change that can be undone. Stamps and board swaps have separate limits."""
        undos = (undo, *self.undos)
        of_stamps = [one for one in undos if one.cause is Cause.STAMP][MOST_UNDOS:]
        of_boards = [one for one in undos if one.cause is not Cause.STAMP][MOST_UNDOS:]
        return replace(self, undos=tuple(one for one in undos if one not in of_stamps + of_boards))


def new_board_id() -> str:
    return os.urandom(4).hex()


def find_board(boards: Iterable[KeptBoard], board_id: str) -> KeptBoard:
    for board in boards:
        if board.id == board_id.strip().lower():
            return board
    raise InputError(f"There is no earlier board '{printable(board_id)}'.")


def with_one_more(earlier: Sequence[KeptBoard], latest: KeptBoard) -> tuple[KeptBoard, ...]:
    """Add a board to the history. To make room, drop those that spent least time on the wall."""
    # The newest few are always kept. A history loaded with too many boards may stay that large.
    most_boards = max(MOST_BOARDS - 1, len(earlier))  # one more is on the wall
    most_bytes = max(MOST_BYTES, _bytes_of(earlier))
    boards = [latest, *earlier]
    while boards[LATEST_KEPT:] and (len(boards) > most_boards or _bytes_of(boards) > most_bytes):
        boards.remove(min(reversed(boards[LATEST_KEPT:]), key=lambda board: board.hung_seconds))
    return tuple(boards)


def _bytes_of(boards: Iterable[KeptBoard]) -> int:
    return sum(len(board.world.layers) for board in boards)
