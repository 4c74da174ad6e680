"""The census: milliseconds, on boards that it has not seen before"""

import time
from itertools import pairwise

import numpy as np

from benchmarks.tools import best, soup, table
from pi_life import census, evolve
from pi_life.objects.census import search
from pi_life.patterns.classics import CLASSICS

BOARDS = [  # size, rule, generations after a soup, how many
    ("64x32", "life", 200, 100),
    ("64x64", "life", 200, 100),
    ("64x32", "life", 5000, 100),
    ("64x64", "life", 5000, 100),
    ("256x256", "life", 200, 5),
    ("1024x1024", "life", 200, 1),
    ("1024x1024", "life", 0, 1),
    ("1024x1024", "maze", 200, 1),
    ("64x64", "daynight", 200, 20),
    ("64x64", "seeds", 200, 20),
]


def whole(size, rule, generations, count):
    totals, slices, objects = [], [], 0
    for _ in range(count):
        cells = evolve(soup(size), generations, rule=rule)
        times = [time.perf_counter()]
        for found in search(cells, rule, "wrap"):
            times.append(time.perf_counter())
            objects += found is not None
        totals.append(times[-1] - times[0])
        slices += [later - earlier for earlier, later in pairwise(times)]
    spans = np.median(totals), max(totals), np.percentile(slices, 99.9), max(slices)
    return size, rule, generations, round(objects / count), *(1e3 * span for span in spans)


def confirming(name):
    """One object, set into a half-chaotic board with one empty cell round its box."""
    times = []
    for phase in range(100):
        alone = evolve(np.pad(CLASSICS[name].cells, 8), phase % 15)
        rows, columns = np.nonzero(alone)
        cells, among = evolve(soup("64x32"), 200), np.zeros((32, 64), bool)
        cells[rows.min() - 1 : rows.max() + 2, columns.min() - 1 : columns.max() + 2] = False
        cells[rows, columns] = among[rows, columns] = True
        started = time.perf_counter()
        objects = [found for found in search(cells, "life", "wrap", among) if found]
        times.append(time.perf_counter() - started)
        assert len(objects) == 1
    return name, 1e3 * np.median(times), 1e3 * np.percentile(times, 90)


def main():
    print(f"The first call in a process: {1e3 * best(lambda: census([[0]]), 1):.0f}\n")
    head = ["Board", "Rule", "Generation", "Objects", "Median", "Worst"]
    table([*head, "99.9% of slices", "Longest slice"], (whole(*board) for board in BOARDS))
    names = ["lwss", "hwss", "pulsar", "pentadecathlon"]
    table(["Confirming on 64x32", "Median", "90%"], map(confirming, names))
