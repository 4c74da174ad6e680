"""This module tries thousands of stamps at once, to find the few that deserve an exact test.

Each stamp runs on its own copy of the board, called a *lane*, and gets an estimated score. Most
stamps fizzle soon, so every 30 ticks the copies that have gone quiet restart with new stamps. In a
bloom, each copy holds only a half or a quarter of the board, since the rest is a mirror image.
"""

import heapq
import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from pi_life.engine.rule import parse_rule
from pi_life.engine.stack import Stack, boards_at_once, unfolded
from pi_life.garden.future import CELLS_A_SLICE, Future, rare_objects_on
from pi_life.garden.stamps import Plantings
from pi_life.garden.suspects import LOOKS_BACK_TICKS, PATCH_REACH_CELLS, ROUND_TICKS, suspects
from pi_life.grid import Bytes, Cells, Numbers, block_sums
from pi_life.objects.sightings import Track

_COST_OF_A_LANE = 0.17  # the share of a lane's cost that stays when the lane is made smaller
_BANDS = 8
_MOST_PROMISING = 12
_LARGE_BLOCK_BYTES = 2**20

Scores = NDArray[np.float64]


class Lanes(NamedTuple):
    """Estimates of how lively and how full each board is, in a batch that is testing stamps."""

    ticks: Numbers
    quiet_ticks: Numbers
    liveliness: Scores  # changing cells now, where 1 is just enough to be lively
    populations: Callable[[], Numbers]


class Aim(Protocol):
    longest_ticks: int  # how long a lane may run
    least_liveliness: float  # a lane ends below this
    seeks_rare_things: bool

    def rough_scores(self, lanes: Lanes) -> Scores: ...

    def worth_of_kind(self, apgcode: str) -> float: ...


class Outcome(NamedTuple):
    score: float
    planting: list[int]
    ticks: int


class Trials:
    def __init__(self, start: Future, plantings: Plantings, aim: Aim) -> None:
        world, mirror = start.world, plantings.mirror
        self.finished = 0
        self.promising: list[Outcome] = []  # the best first
        self._world, self._cells, self._plantings, self._aim = world, start.cells(), plantings, aim
        self._rows, self._columns = mirror.folds(world.shape) if mirror else unfolded(world.shape)
        height, width = part = self._rows.size, self._columns.size
        share = height * width / self._cells.size
        self._lively_cells = share * start.lively_cells
        # For each cell of the board, the flat index of the cell that stands for it in a lane.
        self._folded = width * self._rows.sources[:, np.newaxis] + self._columns.sources
        laws = parse_rule(world.rule), world.edges
        self._stack = Stack(boards_at_once(part), self._rows, self._columns, *laws)
        self._start = np.zeros_like(self._stack.cells)
        self._start[self._cells[:height, :width]] = 0xFF
        self._sought = np.full_like(self._start, 0xFF)
        lanes = self._stack.boards
        self._cost_a_tick = round(lanes * (share + _COST_OF_A_LANE * (1 - share)))
        self._planted = plantings.take(lanes)
        self._ages, self._ended = np.zeros(lanes, np.intp), np.ones(lanes, bool)
        self._quiet_ticks = np.zeros(lanes, np.intp)
        self._bonuses, self._had_suspects = np.zeros(lanes), np.zeros((3, lanes), bool)
        self._apgcode_of_patch: dict[bytes, str] = {}

    def take_the_best(self, count: int) -> list[Outcome]:
        best, self.promising = self.promising[:count], self.promising[count:]
        return best

    def rounds(self) -> Iterator[int]:
        """Try stamps without end, pausing often to yield an estimate of the computing done."""
        watches, world = self._aim.seeks_rare_things, self._world
        if watches:  # a rare thing that is there already earns nothing
            for found in (yield from rare_objects_on(self._cells, world)):
                near = block_sums(Track(found, 0, world).cells_of_a_period(), world.wraps)
                self._sought[near[: self._rows.size, : self._columns.size]] = 0
        # Once a large block has been freed, glibc keeps small ones instead of remapping them.
        np.empty(_LARGE_BLOCK_BYTES, np.uint8)
        stack, now = self._stack, self._start.copy()
        slice_ticks = max(1, CELLS_A_SLICE // stack.cells.size)
        looks = LOOKS_BACK_TICKS if watches else (ROUND_TICKS, 2, 0)
        while True:
            self._refill(now)
            stack.cells[:] = now
            by_ticks_ago = {ROUND_TICKS: now}
            for before, ago in itertools.pairwise(looks):
                for left in range(before - ago, 0, -slice_ticks):
                    stack.advance(min(left, slice_ticks))
                    yield min(left, slice_ticks) * self._cost_a_tick
                by_ticks_ago[ago] = stack.cells.copy()
            now = by_ticks_ago[0]
            self._ages += ROUND_TICKS
            if watches:
                yield from self._note_suspects(by_ticks_ago)
            self._end_lanes(by_ticks_ago)

    def _refill(self, stack: Bytes) -> None:
        lanes = np.flatnonzero(self._ended)
        if not len(lanes):
            return
        rows = stack.reshape(len(stack), -1)  # numpy is slow on many short rows of lanes
        free = np.tile(np.packbits(self._ended, bitorder="little"), stack.shape[1])
        rows ^= (rows ^ self._start.reshape(rows.shape)) & free
        self._planted[lanes] = self._plantings.take(len(lanes))
        plantings = self._folded.take(self._planted[lanes])
        places = plantings * stack.shape[2] + lanes[:, np.newaxis] // 8
        bits = np.repeat(1 << lanes % 8, plantings.shape[1]).astype(np.uint8)
        np.bitwise_or.at(stack.reshape(-1), places.ravel(), bits)
        self._ages[lanes] = self._quiet_ticks[lanes] = self._bonuses[lanes] = 0
        # A ship that is seen in the first round was in flight already.
        self._had_suspects[:, lanes] = True

    def _note_suspects(self, by_ticks_ago: dict[int, Bytes]) -> Iterator[int]:
        # A thing that lies across a mirror needs its other half in order to be seen.
        reach = PATCH_REACH_CELLS
        rows, columns = (
            fold.sources.take(np.arange(-reach, fold.size + reach), mode="wrap")
            for fold in (self._rows, self._columns)
        )
        widened = {ago: one.take(rows, 0).take(columns, 1) for ago, one in by_ticks_ago.items()}
        for had, marked in zip(self._had_suspects, suspects(widened), strict=True):
            stack = marked[reach:-reach, reach:-reach] & self._sought
            has = _lanes_with_any(stack)
            for lane in np.flatnonzero(has & ~had).tolist():
                marks = _lane_of(stack, lane)
                row, column = divmod(int(marks.argmax()), marks.shape[1])
                around = widened[0][row : row + 2 * reach + 1, column : column + 2 * reach + 1]
                patch = _lane_of(around, lane).tobytes()
                if patch not in self._apgcode_of_patch:
                    board = _lane_of(by_ticks_ago[0], lane).take(self._folded)
                    yield from self._identify(board, (row, column), patch)
                if apgcode := self._apgcode_of_patch.get(patch):
                    self._bonuses[lane] = max(self._bonuses[lane], self._aim.worth_of_kind(apgcode))
            had[:] = has

    def _identify(self, board: Cells, place: tuple[int, int], patch: bytes) -> Iterator[int]:
        among = np.zeros_like(board)
        among[place] = True
        for found in (yield from rare_objects_on(board, self._world, among)):
            self._apgcode_of_patch[patch] = found.apgcode

    def _end_lanes(self, by_ticks_ago: dict[int, Bytes]) -> None:
        """Stop the trial boards that are quiet, repeating or too old, and note the best stamps."""
        aim, now = self._aim, by_ticks_ago[0]
        changing = (now ^ by_ticks_ago[2]) & (now ^ by_ticks_ago[ROUND_TICKS])
        liveliness = _counts(_overlaid(changing)) / self._lively_cells
        is_spent = liveliness < aim.least_liveliness
        if aim.seeks_rare_things:  # these often form last, so wait one more round for them
            is_spent &= (self._ages == ROUND_TICKS) | (self._quiet_ticks > 0)
        for ago in by_ticks_ago.keys() - {0}:
            is_spent |= ~_lanes_with_any(now ^ by_ticks_ago[ago])
        self._quiet_ticks[liveliness < 1] += ROUND_TICKS
        self._ended = is_spent | (self._ages >= aim.longest_ticks)
        self.finished += int(np.count_nonzero(self._ended))
        lanes = Lanes(self._ages, self._quiet_ticks, liveliness, lambda: _counts(now))
        scores = aim.rough_scores(lanes) + self._bonuses
        to_beat = self.promising[-1].score if len(self.promising) == _MOST_PROMISING else -np.inf
        if best := np.flatnonzero(self._ended & (scores > to_beat)).tolist():
            outcomes = self.promising + [self._outcome(lane, scores[lane]) for lane in best]
            self.promising = heapq.nlargest(_MOST_PROMISING, outcomes, key=lambda one: one.score)

    def _outcome(self, lane: int, score: float) -> Outcome:
        planting, ticks = self._planted[lane].tolist(), int(self._ages[lane])
        return Outcome(float(score), planting, ticks)


def _lane_of(stack: Bytes, lane: int) -> Cells:
    cells: Cells = stack[:, :, lane // 8] & (1 << lane % 8) != 0
    return cells


def _lanes_with_any(stack: Bytes) -> Cells:
    any_in_column = np.bitwise_or.reduce(stack)
    return np.unpackbits(np.bitwise_or.reduce(any_in_column), bitorder="little").view(bool)


def _overlaid(stack: Bytes) -> Bytes:
    """Cut each board into horizontal strips and overlay them, so its cells are quicker to count.

    Overlapping cells count once. That is rare on a sparse board, the only kind whose count matters.
    """
    band_rows = -(-len(stack) // _BANDS)
    overlaid = stack[:band_rows].copy()
    for top in range(band_rows, len(stack), band_rows):
        band = stack[top : top + band_rows]
        overlaid[: len(band)] |= band
    return overlaid


def _counts(stack: Bytes) -> Numbers:
    """Return the number of live cells on each board of a batch."""
    bits = np.unpackbits(stack, bitorder="little").reshape(len(stack), -1)
    by_column = bits.sum(axis=0, dtype=np.uint16).reshape(-1, 8 * stack.shape[2])
    counts: Numbers = by_column.sum(axis=0, dtype=np.intp)
    return counts
