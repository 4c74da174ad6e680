"""Counts rare sightings in recorded cells, by their shapes alone: none of the gardener's code."""

from collections import Counter

import numpy as np
from scipy import ndimage

from pi_life import evolve
from pi_life.patterns.classics import CLASSICS

PERIODS = {"lwss": 4, "mwss": 4, "hwss": 4, "pulsar": 3, "pentadecathlon": 15}
LASTS_TICKS = 25
ROOM = 9


def cycles(name):
    """For each way that it can face: each phase's live and touching cells, and its travel."""
    ways = {}
    for heading in range(8):
        cells = CLASSICS[name].cells
        board, phases = np.pad(np.rot90(cells.T if heading > 3 else cells, heading), ROOM), []
        for _ in range(PERIODS[name] + 1):
            touching = ndimage.binary_dilation(board, np.ones((3, 3))) & ~board
            phases.append((np.argwhere(board) - ROOM, np.argwhere(touching) - ROOM))
            board = evolve(board, edges="dead")
        ways[phases[0][0].tobytes()] = phases[:-1], phases[-1][0].min(axis=0)
    return ways.values()


def sightings(day, edges):
    """How many of each kind."""
    if edges == "dead":
        day = np.pad(day, [(0, 0), (0, 3), (0, 3)])
    shape, counted, covered = np.array(day.shape[1:]), Counter(), set()
    # Four ticks running hold every phase of a ship or a pulsar, and any sighting spans such a run.
    sampled = np.flatnonzero(np.arange(len(day)) % 16 < 4)

    def at(places):
        return tuple((places % shape).T)

    for name in PERIODS:
        hits, ticks = [], np.arange(len(day)) if name == "pentadecathlon" else sampled
        packed = np.packbits(np.ascontiguousarray(day[ticks].transpose(1, 2, 0)), axis=2)
        wanted_states = packed, ~packed
        for phases, travel in cycles(name):
            matches = np.full_like(packed, 255)
            for places, wanted in zip(phases[0], wanted_states, strict=True):
                for place in places:
                    matches &= np.roll(wanted, -place, axis=(0, 1))
            for *corner, byte in np.argwhere(matches):
                bits = np.flatnonzero(np.unpackbits(matches[(*corner, byte)]))
                hits += [(ticks[8 * byte + bit], corner, phases, travel) for bit in bits]
        for tick, corner, phases, travel in sorted(hits, key=lambda hit: hit[0]):

            def key_if_it_holds(when, tick=tick, corner=corner, phases=phases, travel=travel):
                periods, phase = divmod(when - tick, len(phases))
                live, touching = (at(p + corner + periods * travel) for p in phases[phase])
                if 0 <= when < len(day) and day[when][live].all() and not day[when][touching].any():
                    return when, np.sort(np.ravel_multi_index(live, shape)).tobytes()
                return None

            if key_if_it_holds(tick) in covered:
                continue
            keys = []
            for when, step in ((tick, 1), (tick - 1, -1)):
                while key := key_if_it_holds(when):
                    keys.append(key)
                    when += step
            if len(keys) > LASTS_TICKS:
                # One that was touched for a moment, and went on, is still the same object.
                first, _ = min(keys)
                if covered.isdisjoint(map(key_if_it_holds, range(first - 100, first))):
                    counted[name] += 1
                covered.update(keys)
    return counted
