"""The gardener: a day of `pi-life record day.npy --ticks 36000`, over fresh seeds"""

import numpy as np

from benchmarks.days import DAY, HOUR, counted
from benchmarks.tools import command, table

SEEDS_OF_BOARD = {"64x32 wrap": 3, "64x64 wrap": 3, "64x32 dead": 1, "32x16 wrap": 1}
SEEDS_OF_BOARD |= {"96x54 wrap": 1, "128x64 wrap": 1, "128x128 wrap": 1}
HEAD = ["Blooms", "In bloom", "Longest without, h", "Sightings", "Kinds", "Lively"]
HEAD += ["Longest still", "Stamps", "Wipes"]


def recorded(board, seed, options=""):
    size, edges = board.split()
    line = f"record day.npy --ticks {DAY} --size {size} --edges {edges} --seed {seed} {options}"
    seconds = command(line)
    return np.load("day.npy"), seconds


def span(values, form="{}"):
    values = list(values)
    return " to ".join(dict.fromkeys(map(form.format, (min(values), max(values)))))


def figures(days):
    return (
        span(len(day.blooms) for day in days),
        span((sum(day.blooms) / DAY for day in days), "{:.0%}"),
        f"{max(day.longest_without_a_bloom for day in days) / HOUR:.1f}",
        span(day.sightings.total() for day in days),
        span(len(day.sightings) for day in days),
        f"{min(day.lively for day in days):.1%}",
        max(day.longest_still for day in days),
        span(day.stamps for day in days),
        max(day.wipes for day in days),
    )


def row(name, board, seeds, options=""):
    days, times = [], []
    for seed in np.random.default_rng().integers(10**9, size=seeds):
        cells, seconds = recorded(board, seed, options)
        days.append(counted(cells, board.split()[1]))
        times.append(seconds)
    cut = f"{sum(d.cut_by_an_edge for d in days)} of {sum(d.sightings.total() for d in days)}"
    return name, seeds, *figures(days), cut, span(times, "{:.0f}")


def main():
    rows = [(board, board, seeds) for board, seeds in SEEDS_OF_BOARD.items()]
    rows.append(("64x32, no gardener", "64x32 wrap", 1, "--no-gardener"))
    table(["Board", "Seeds", *HEAD, "Cut by an edge", "Seconds"], (row(*one) for one in rows))
