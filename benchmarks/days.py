"""Counts what a day held from its recorded cells, with none of the gardener's code."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from pi_life import census, evolve

DAY = 36_000
THINNING_TICKS = 2000  # before a bloom. The cells alone do not tell when it began.
LASTS_TICKS, ARISES_AFTER_TICKS, LEAST_BLOOM_TICKS = 25, 12, 750


class Day(NamedTuple):
    sightings: Counter  # by apgcode
    cut_by_an_edge: int
    blooms: list  # the ticks of each
    lively: float
    lively_outside_thinning: float
    longest_still: int
    stamps: int
    wipes: int


def runs(flags):
    """The start and the end of each stretch that is true."""
    return np.flatnonzero(np.diff([0, *flags, 0])).reshape(-1, 2).tolist()


def activity(day):
    """For each tick from the 30th on."""
    return np.minimum(*((day[30:] ^ day[30 - back : -back]).sum(axis=(1, 2)) for back in (2, 30)))


def images(boards, edges):
    for shifts in np.ndindex(2, 2) if edges == "wrap" else [(0, 0)]:
        yield np.roll(boards[..., ::-1], shifts[1], -1)
        yield np.roll(boards[..., ::-1, :], shifts[0], -2)
        yield np.roll(boards[..., ::-1, ::-1], shifts, (-2, -1))


def counted(day, edges):
    changed = np.zeros(len(day), int)
    for at in range(1, len(day), 1000):
        shown = day[at : at + 1000]
        by_the_rules = evolve(day[at - 1 : at - 1 + len(shown)], edges=edges)
        changed[at : at + 1000] = (shown ^ by_the_rules).sum(axis=(1, 2))
    population, moving = day.sum(axis=(1, 2)), activity(day)
    lively = np.concatenate([np.ones(30, bool), moving >= max(24, day[0].size / 100)])
    mirrored = np.any([(day == image).all(axis=(1, 2)) for image in images(day, edges)], axis=0)
    blooms = [
        run for run in runs(mirrored & (population > 0)) if run[1] - run[0] >= LEAST_BLOOM_TICKS
    ]
    thinning = np.zeros(len(day), bool)
    for end in [*(start for start, _ in runs(mirrored)), len(day)]:  # the day may end in one
        thinning[max(0, end - THINNING_TICKS) : end] = True
    seen = sightings(day, edges, np.flatnonzero(changed))
    return Day(
        sightings=Counter(apgcode for apgcode, _ in seen),
        cut_by_an_edge=sum(is_cut for _, is_cut in seen),
        blooms=[end - start for start, end in blooms],
        lively=lively.mean(),
        lively_outside_thinning=lively[~thinning].mean(),
        longest_still=max((end - start for start, end in runs(moving == 0)), default=0),
        stamps=int(((changed > 0) & (changed <= 25)).sum()),
        wipes=int((changed > 25).sum()),
    )


def sightings(day, edges, stamp_ticks):
    """The apgcode of each, and whether it is an oscillator that an edge cuts."""
    seen, covered = [], {}
    for tick in range(0, len(day), LASTS_TICKS):
        for found in census(day[tick], edges=edges):
            if found.period < 3 or found.apgcode == "xq4_153":
                continue
            alone = _alone(found, day.shape[1:], edges)
            if any(
                np.array_equal(alone(0), other(tick - at))
                for at, other in covered.get(found.apgcode, [])[-8:]
            ):
                continue
            first, last = (_end(day, tick, alone, step, edges) for step in (-1, 1))
            if last - first < LASTS_TICKS:
                continue
            covered.setdefault(found.apgcode, []).append((tick, _until(alone, last + 100 - tick)))
            was_stamped = any(0 <= first - at < ARISES_AFTER_TICKS for at in [0, *stamp_ticks])
            cells = alone(first - tick)
            twins = [one for when, one, *_ in seen if when == first]
            if not was_stamped and not any(
                np.array_equal(image, twin) for image in images(cells, edges) for twin in twins
            ):
                ends = found.top + found.height, found.left + found.width
                is_cut = found.kind == "oscillator" and (np.array(ends) > cells.shape).any()
                seen.append((first, cells, found.apgcode, is_cut))
    return [one[2:] for one in seen]


def _alone(found, shape, edges):
    """The board with only this on it, so many ticks later."""
    board = np.zeros(shape, bool)
    board[: found.height, : found.width] = found.cells
    board = np.roll(board, (found.top, found.left), (0, 1))
    phases = [evolve(board, ticks, edges=edges) for ticks in range(found.period)]

    def after(ticks):
        periods, phase = divmod(ticks, found.period)
        return np.roll(phases[phase], np.multiply(found.travel, periods), (0, 1))

    return after


def _until(alone, last):
    """One that is touched for a moment, and goes on, is still the same object."""
    return lambda ticks: alone(ticks) if ticks <= last else None


def _end(day, tick, alone, step, edges):
    """How far it is whole and untouched."""
    end = tick
    while 0 <= end + step < len(day):
        cells = alone(end + step - tick)
        around = evolve(cells, rule="B12345678/S012345678", edges=edges)
        if not np.array_equal(day[end + step] & around, cells):
            break
        end += step
    return end
