"""Tries thousands of plantings on a stack of boards, to find the few that are worth a close look.

Each board of the stack is a *lane*. Most futures fizzle soon, so after each round the lanes that
have gone quiet start again, with new plantings. All that is judged here is judged roughly.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pi_life.engine.rule import parse_rule
from pi_life.engine.stack import Stack, boards_at_once
from pi_life.garden.future import WAKING_TICKS
from pi_life.garden.stamps import SIDE_CELLS, STAMPS, Planting, Plantings
from pi_life.garden.suspects import ROUND_TICKS, suspects
from pi_life.grid import Bytes, Cells
from pi_life.life.world import World

# A lane's measure of change comes out lower than the one that defines "lively", by about this.
_QUIET_SHARE = 0.55
_FOLDS = 8
_LEAST_RUN_TICKS = 96  # before a lane may end for being ahead
_OWN_DOING_AFTER_TICKS = 48  # anything rare before then was coming, with or without the planting
_STAMP_ROWS, _STAMP_COLUMNS = np.ogrid[:SIDE_CELLS, :SIDE_CELLS]


class Outcome(NamedTuple):
    planting: Planting
    ticks: int  # that it has stayed lively
    changing_cells: int  # at the last round
    suspect_after_ticks: int  # when a possible sighting was first noticed, or 0 for never


class Trials:
    def __init__(
        self, world: World, start: Cells, lively_cells: float, plantings: Plantings
    ) -> None:
        self.finished = 0
        self._promising: list[Outcome] = []
        self._ticks_to_beat = self._cells_to_beat = 0
        laws = parse_rule(world.rule), world.edges
        self._stack = Stack(boards_at_once(world.shape), world.shape, *laws)
        self._plantings, self._quiet_below = plantings, _QUIET_SHARE * lively_cells
        self._watches = world.is_life
        self._start = np.zeros_like(self._stack.cells)
        self._start[start] = 0xFF
        lanes = self._stack.boards
        self._planted = np.zeros((lanes, len(Planting._fields)), np.intp)
        self._ages = np.zeros(lanes, np.intp)
        self._busy, self._suspect_at = np.zeros(lanes, bool), np.zeros(lanes, np.intp)
        self._had_suspects = np.zeros((2, lanes), bool)  # of ships, and of pulsars
        self._pulsars_before = np.zeros_like(self._start)

    def raise_the_bar(self, ticks: int) -> None:
        """A lane is promising if it lasts longer than this, or may hold a sighting."""
        self._ticks_to_beat = max(self._ticks_to_beat, ticks)

    def take_the_most_promising(self) -> Outcome | None:
        self._promising.sort(key=lambda outcome: (outcome.ticks, outcome.changing_cells))
        while self._promising:
            outcome = self._promising.pop()
            if outcome.suspect_after_ticks or outcome.ticks > self._ticks_to_beat + ROUND_TICKS:
                return outcome
            # Where no one stamp can make the board lively, the one that stirs it most is best.
            if (
                outcome.ticks >= self._ticks_to_beat
                and outcome.changing_cells > self._cells_to_beat
            ):
                self._cells_to_beat = outcome.changing_cells
                return outcome
        return None

    def rounds(self) -> Iterator[int]:
        """Yields the cost of each slice of the work, until all the plantings are tried."""
        stack, now = self._stack, self._start.copy()
        ticks_a_slice = 2 if stack.cells.size > 2**16 else ROUND_TICKS - 2
        while self._fill_free_lanes(now):
            stack.cells[:] = a_round_ago = now
            for _ in range(0, ROUND_TICKS - 2, ticks_a_slice):
                stack.advance(ticks_a_slice)
                yield ticks_a_slice * stack.boards
            two_ticks_ago = stack.cells.copy()
            stack.advance(2)
            now = stack.cells.copy()
            self._ages += ROUND_TICKS
            if self._watches:
                self._note_suspects(now, two_ticks_ago, a_round_ago)
            self._end_lanes(_rough_counts((now ^ two_ticks_ago) & (now ^ a_round_ago)))
            yield 2 * stack.boards

    def _fill_free_lanes(self, stack: Bytes) -> bool:
        """Says whether any lane is in use."""
        lanes = np.flatnonzero(~self._busy)
        plantings = self._plantings.take(len(lanes))
        lanes = lanes[: len(plantings)]
        if len(lanes):
            rows = stack.reshape(len(stack), -1)  # numpy is slow on many short rows of lanes
            free = np.tile(np.packbits(~self._busy, bitorder="little"), stack.shape[1])
            rows ^= (rows ^ self._start.reshape(rows.shape)) & free
            stamp, top, left, byte, bit = (
                column.reshape(-1, 1, 1) for column in (*plantings.T, *np.divmod(lanes, 8))
            )
            bits = (STAMPS[stamp.ravel()] << bit).astype(np.uint8)
            np.bitwise_or.at(stack, (top + _STAMP_ROWS, left + _STAMP_COLUMNS, byte), bits)
            self._planted[lanes], self._ages[lanes] = plantings, 0
            self._busy[lanes], self._suspect_at[lanes] = True, 0
        return bool(self._busy.any())

    def _note_suspects(self, now: Bytes, two_ticks_ago: Bytes, a_round_ago: Bytes) -> None:
        ships, pulsars = suspects(now, two_ticks_ago, a_round_ago)
        has_suspects = np.array(
            [_lanes_with_any(ships), _lanes_with_any(pulsars & self._pulsars_before)]
        )
        has_new_ones = (has_suspects & ~self._had_suspects).any(axis=0)
        is_first = has_new_ones & (self._ages > _OWN_DOING_AFTER_TICKS) & (self._suspect_at == 0)
        np.copyto(self._suspect_at, self._ages, where=is_first)
        self._had_suspects, self._pulsars_before = has_suspects, pulsars

    def _end_lanes(self, changing_cells: NDArray[np.intp]) -> None:
        quiet = (changing_cells < self._quiet_below) & (self._ages >= WAKING_TICKS)
        is_ahead = self._ages > max(self._ticks_to_beat, _LEAST_RUN_TICKS) + ROUND_TICKS
        ended = self._busy & (quiet | is_ahead)  # the close look will take it from here
        self._busy &= ~ended
        self.finished += int(np.count_nonzero(ended))
        is_promising = (self._suspect_at > 0) | (self._ages >= self._ticks_to_beat)
        for lane in np.flatnonzero(ended & is_promising):
            planting = Planting(*self._planted[lane].tolist())
            ticks, cells = int(self._ages[lane]), int(changing_cells[lane])
            self._promising.append(Outcome(planting, ticks, cells, int(self._suspect_at[lane])))


def _lanes_with_any(stack: Bytes) -> Cells:
    any_in_column = np.bitwise_or.reduce(stack)
    return np.unpackbits(np.bitwise_or.reduce(any_in_column), bitorder="little").view(bool)


def _rough_counts(stack: Bytes) -> NDArray[np.intp]:
    """Of each lane's cells. Bands of the board are laid over each other first, which is quicker,
    and loses few cells where there are few: the only case that matters."""
    height, _, cell_bytes = stack.shape
    band_rows = -(-height // _FOLDS)
    folded = stack[:band_rows].copy()
    for top in range(band_rows, height, band_rows):
        band = stack[top : top + band_rows]
        folded[: len(band)] |= band
    bits = np.unpackbits(folded, bitorder="little").reshape(band_rows, -1)
    by_column = bits.sum(axis=0, dtype=np.uint16).reshape(-1, 8 * cell_bytes)
    counts: NDArray[np.intp] = by_column.sum(axis=0, dtype=np.intp)
    return counts
