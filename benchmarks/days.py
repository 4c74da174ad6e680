"""Counts what a day held from its recorded cells, with none of the gardener's code."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from pi_life import census, evolve

DAY, HOUR, MOST_STAMP_CELLS = 36_000, 1500, 48
LASTS_TICKS, ARISES_AFTER_TICKS, LEAST_BLOOM_TICKS = 25, 12, 750


class Day(NamedTuple):
    sightings: Counter  # by apgcode
    cut_by_an_edge: int
    blooms: list  # the ticks of each
    openings: list  # the board as it is 60 ticks into each
    longest_without_a_bloom: int
    lively: float
    longest_still: int
    stamps: int
    wipes: int


def runs(flags):
    """The start and the end of each stretch that is true."""
    return np.flatnonzero(np.diff([0, *flags, 0])).reshape(-1, 2).tolist()


def activity(day):
    """For each tick from the 30th on."""
    return np.minimum(*((day[30:] ^ day[30 - back : -back]).sum(axis=(1, 2)) for back in (2, 30)))


def flips(boards, edges):
    for shift in (0, 1) if edges == "wrap" else (0,):
        yield np.roll(boards[..., ::-1], shift, -1)


def images(cells, edges):
    for way in [cells, cells.T] if cells.shape[0] == cells.shape[1] else [cells]:
        for across in (way, *flips(way, edges)):
            yield across
            yield from (down.T for down in flips(across.T, edges))


def counted(day, edges):
    changed = np.zeros(len(day), int)
    for at in range(1, len(day), 1000):
        shown = day[at : at + 1000]
        by_the_rules = evolve(day[at - 1 : at - 1 + len(shown)], edges=edges)
        changed[at : at + 1000] = (shown ^ by_the_rules).sum(axis=(1, 2))
    population, moving = day.sum(axis=(1, 2)), activity(day)
    lively = np.concatenate([np.ones(30, bool), moving >= max(24, day[0].size / 100)])
    mirrored = np.any([(day == image).all(axis=(1, 2)) for image in flips(day, edges)], axis=0)
    blooms = [  # the day's start or end may cut one short
        (start, end)
        for start, end in runs(mirrored & (population > 0))
        if end - start >= (61 if start == 0 or end == len(day) else LEAST_BLOOM_TICKS)
    ]
    is_wild = np.ones(len(day), bool)
    for start, end in blooms:
        is_wild[start:end] = False
    seen = sightings(day, edges, np.flatnonzero(changed))
    return Day(
        sightings=Counter(apgcode for apgcode, _ in seen),
        cut_by_an_edge=sum(is_cut for _, is_cut in seen),
        blooms=[end - start for start, end in blooms],
        openings=[day[start + 60].tobytes() for start, _ in blooms if start],
        longest_without_a_bloom=max((end - start for start, end in runs(is_wild)), default=0),
        lively=lively.mean(),
        longest_still=max((end - start for start, end in runs(moving == 0)), default=0),
        stamps=int(((changed > 0) & (changed <= MOST_STAMP_CELLS)).sum()),
        wipes=int((changed > MOST_STAMP_CELLS).sum()),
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
