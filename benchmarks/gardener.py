"""The gardener: a day of `pi-life record day.npy --ticks 36000`, the worst of fresh seeds"""

import itertools

import numpy as np

from benchmarks.sightings import sightings
from benchmarks.tools import command, table
from pi_life import evolve
from pi_life.life.seeding import seeded

DAY = 36_000
BOARDS = ["64x32 wrap", "64x64 wrap", "64x32 dead", "32x32 wrap", "128x64 wrap", "100x100 dead"]


def recorded(board, seed, options=""):
    size, edges = board.split()
    line = f"record day.npy --ticks {DAY} --size {size} --edges {edges} --seed {seed} {options}"
    seconds = command(line)
    return np.load("day.npy"), seconds


def reseeding(seed):
    """What other Life displays do: a new seeding at the first repeated board."""
    rng, day, seen, cells = np.random.default_rng(seed), [], set(), None
    for _ in range(DAY):
        if cells is None or cells.tobytes() in seen:
            cells, seen = seeded((32, 64), "life", "uniform", None, rng), set()
        day.append(cells)
        seen.add(cells.tobytes())
        cells = evolve(cells)
    return np.array(day), 0


def activity(day):
    return np.array([
        min(np.count_nonzero(day[tick] ^ day[tick - back]) for back in (2, 30))
        for tick in range(30, len(day))
    ])  # fmt: skip


def worst(name, edges, days):
    rows = []
    for day, seconds in days:
        lively = activity(day) >= max(24, day[0].size / 100)
        lull = np.diff(np.flatnonzero([True, *lively, True])).max() - 1
        pairs = itertools.pairwise(day)
        changed = np.array([np.count_nonzero(evolve(a, edges=edges) ^ b) for a, b in pairs])
        wipes = (changed > 25).sum()
        seen = sightings(day, edges)
        stamps = (changed > 0).sum() - wipes
        rows.append((-seen.total(), -len(seen), -lively.mean(), lull, stamps, wipes, seconds))
    seen, kinds, lively, *counts, seconds = np.max(rows, axis=0)
    most_seen = -min(row[0] for row in rows)
    rare = f"{-int(seen)} to {most_seen}", int(-kinds)
    return name, *rare, f"{-lively:.2%}", *map(int, counts), seconds or ""


def main():
    seeds = np.random.default_rng().integers(10**9, size=5).tolist()

    def rows():
        for board in BOARDS:
            some_seeds = seeds if board == BOARDS[0] else seeds[:2]
            yield worst(board, board.split()[1], (recorded(board, seed) for seed in some_seeds))
        alone = (recorded(BOARDS[0], seed, "--no-gardener") for seed in seeds)
        yield worst("64x32, left alone", "wrap", alone)
        yield worst("64x32, reseeded at the first repeat", "wrap", map(reseeding, seeds))

    head = ["Board", "Rare sightings", "Kinds", "Lively", "Longest lull", "Stamps", "Wipes"]
    table([*head, "Seconds"], rows())
    print("Seeds:", *seeds)
