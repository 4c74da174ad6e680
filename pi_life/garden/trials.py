"""Tries thousands of plantings on a stack of boards, to find the few that are worth a close look.

Each board of the stack is a *lane*. Most futures fizzle soon, so after each round the lanes that
have gone quiet start again, with new plantings. All that is judged here is judged roughly.
"""

import heapq
import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from pi_life.engine.rule import parse_rule
from pi_life.engine.stack import Stack, boards_at_once
from pi_life.garden.future import Future, rare_objects_on
from pi_life.garden.stamps import Plantings
from pi_life.garden.suspects import LOOKS_BACK_TICKS, PATCH_REACH_CELLS, ROUND_TICKS, suspects
from pi_life.grid import Bytes, Cells, Numbers, block_sums

_SHARE_OF_CHANGE = 0.7  # a lane's measure comes out lower than the one that defines "lively"
_FOLDS = 8
_MOST_PROMISING = 12
_CELL_BYTES_A_SLICE = 400_000
_PATCH = np.arange(-PATCH_REACH_CELLS, PATCH_REACH_CELLS + 1)

Scores = NDArray[np.float64]


class Lanes(NamedTuple):
    """What is known of each."""

    ticks: Numbers
    quiet_ticks: Numbers
    liveliness: Scores  # now: 1 is just lively
    populations: Callable[[], Numbers]


class Aim(Protocol):
    longest_ticks: int  # that a lane may run
    least_liveliness: float  # below which it ends
    worth_of_kind: Callable[[str], float] | None  # None where nothing rare is sought

    def scores(self, lanes: Lanes) -> Scores: ...


class Outcome(NamedTuple):
    score: float
    planting: list[int]
    ticks: int
    has_rare_things: bool


class Trials:
    def __init__(self, start: Future, plantings: Plantings, aim: Aim) -> None:
        world, self._lively_cells = start.world, _SHARE_OF_CHANGE * start.lively_cells
        self.finished = 0
        self.promising: list[Outcome] = []  # the best first
        self._world, self._plantings, self._aim = world, plantings, aim
        laws = parse_rule(world.rule), world.edges
        self._stack = Stack(boards_at_once(world.shape), world.shape, *laws)
        self._start = np.zeros_like(self._stack.cells)
        self._start[start.cells()] = 0xFF
        self._sought = np.full_like(self._start, 0xFF)
        lanes = self._stack.boards
        self._planted = plantings.take(lanes)
        self._ages, self._ended = np.zeros(lanes, np.intp), np.ones(lanes, bool)
        self._quiet_ticks = np.zeros(lanes, np.intp)
        self._bonuses, self._had_suspects = np.zeros(lanes), np.zeros((3, lanes), bool)
        self._apgcode_of_patch: dict[bytes, str] = {}

    def pass_over(self, cells: Cells) -> None:
        """Those of a rare thing that is there already."""
        self._sought[block_sums(cells, self._world.wraps)] = 0

    def rounds(self) -> Iterator[int]:
        """Yields the cost of each slice of the work, without end."""
        stack, now = self._stack, self._start.copy()
        slice_ticks = max(1, _CELL_BYTES_A_SLICE // stack.cells.size)
        watches = self._aim.worth_of_kind is not None
        looks = LOOKS_BACK_TICKS if watches else (ROUND_TICKS, 2, 0)
        while True:
            self._refill(now)
            stack.cells[:] = now
            by_ticks_ago = {ROUND_TICKS: now}
            for before, ago in itertools.pairwise(looks):
                for left in range(before - ago, 0, -slice_ticks):
                    stack.advance(min(left, slice_ticks))
                    yield min(left, slice_ticks) * stack.boards
                by_ticks_ago[ago] = stack.cells.copy()
            now = by_ticks_ago[0]
            self._ages += ROUND_TICKS
            if watches:
                yield from self._note_suspects(by_ticks_ago)
            self._end_lanes(now, now ^ by_ticks_ago[2], now ^ by_ticks_ago[ROUND_TICKS])

    def _refill(self, stack: Bytes) -> None:
        lanes = np.flatnonzero(self._ended)
        if not len(lanes):
            return
        rows = stack.reshape(len(stack), -1)  # numpy is slow on many short rows of lanes
        free = np.tile(np.packbits(self._ended, bitorder="little"), stack.shape[1])
        rows ^= (rows ^ self._start.reshape(rows.shape)) & free
        plantings = self._planted[lanes] = self._plantings.take(len(lanes))
        places = plantings * stack.shape[2] + lanes[:, np.newaxis] // 8
        bits = np.repeat(1 << lanes % 8, plantings.shape[1]).astype(np.uint8)
        np.bitwise_or.at(stack.reshape(-1), places.ravel(), bits)
        self._ages[lanes] = self._quiet_ticks[lanes] = self._bonuses[lanes] = 0
        # A ship that is seen in the first round was in flight already.
        self._had_suspects[:, lanes] = True

    def _note_suspects(self, by_ticks_ago: dict[int, Bytes]) -> Iterator[int]:
        assert self._aim.worth_of_kind
        for had, stack in zip(self._had_suspects, suspects(by_ticks_ago), strict=True):
            stack &= self._sought
            has = _lanes_with_any(stack)
            for lane in np.flatnonzero(has & ~had).tolist():
                board, marks = _lane_of(by_ticks_ago[0], lane), _lane_of(stack, lane)
                row, column = divmod(int(marks.argmax()), marks.shape[1])
                rows = board.take(row + _PATCH, axis=0, mode="wrap")
                patch = rows.take(column + _PATCH, axis=1, mode="wrap").tobytes()
                if patch not in self._apgcode_of_patch:
                    yield from self._identify(board, (row, column), patch)
                if apgcode := self._apgcode_of_patch.get(patch):
                    self._bonuses[lane] += self._aim.worth_of_kind(apgcode)
            had[:] = has

    def _identify(self, board: Cells, place: tuple[int, int], patch: bytes) -> Iterator[int]:
        among = np.zeros_like(board)
        among[place] = True
        for found in (yield from rare_objects_on(board, self._world, among)):
            self._apgcode_of_patch[patch] = found.apgcode

    def _end_lanes(self, now: Bytes, beating: Bytes, new: Bytes) -> None:
        aim, liveliness = self._aim, _counts(_folded(beating & new)) / self._lively_cells
        is_spent = liveliness < aim.least_liveliness
        if aim.worth_of_kind:  # a rare thing is often the last to form, and takes a round to show
            was_lively = (self._ages > ROUND_TICKS) & (self._quiet_ticks == 0)
            is_spent &= ~(was_lively & _lanes_with_any(beating & new))
        self._quiet_ticks[liveliness < 1] += ROUND_TICKS
        self._ended = is_spent | (self._ages >= aim.longest_ticks)
        self.finished += int(np.count_nonzero(self._ended))
        lanes = Lanes(self._ages, self._quiet_ticks, liveliness, lambda: _counts(now))
        scores = aim.scores(lanes) + self._bonuses
        to_beat = self.promising[-1].score if len(self.promising) == _MOST_PROMISING else -np.inf
        if best := np.flatnonzero(self._ended & (scores > to_beat)).tolist():
            self.promising = heapq.nlargest(
                _MOST_PROMISING, self.promising + [self._outcome(n, scores[n]) for n in best]
            )

    def _outcome(self, lane: int, score: float) -> Outcome:
        planting, ticks = self._planted[lane].tolist(), int(self._ages[lane])
        return Outcome(float(score), planting, ticks, bool(self._bonuses[lane]))


def _lane_of(stack: Bytes, lane: int) -> Cells:
    cells: Cells = stack[:, :, lane // 8] & (1 << lane % 8) != 0
    return cells


def _lanes_with_any(stack: Bytes) -> Cells:
    any_in_column = np.bitwise_or.reduce(stack)
    return np.unpackbits(np.bitwise_or.reduce(any_in_column), bitorder="little").view(bool)


def _folded(stack: Bytes) -> Bytes:
    """Bands of the board, laid over each other. That is quicker to count, and loses few cells where
    there are few: the only case that matters."""
    band_rows = -(-len(stack) // _FOLDS)
    folded = stack[:band_rows].copy()
    for top in range(band_rows, len(stack), band_rows):
        band = stack[top : top + band_rows]
        folded[: len(band)] |= band
    return folded


def _counts(stack: Bytes) -> Numbers:
    """Of each lane's live cells."""
    bits = np.unpackbits(stack, bitorder="little").reshape(len(stack), -1)
    by_column = bits.sum(axis=0, dtype=np.uint16).reshape(-1, 8 * stack.shape[2])
    counts: Numbers = by_column.sum(axis=0, dtype=np.intp)
    return counts
