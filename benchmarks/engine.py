"""The engine: microseconds a generation, on a torus"""

import shutil
import subprocess
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from scipy import ndimage

from benchmarks.tools import best, soup, table
from pi_life import evolve
from pi_life.engine.formula import formula_of
from pi_life.engine.rule import NAMED_RULES, Rule
from pi_life.patterns.rle import rle_of

SIZES = ["64x32", "64x64", "128x64", "256x128", "960x540"]


def with_opencv(cells, generations):
    cells = cells.view(np.uint8)
    for _ in range(generations):
        wrapped = cv2.copyMakeBorder(cells, 1, 1, 1, 1, cv2.BORDER_WRAP)
        nine = cv2.boxFilter(wrapped, -1, (3, 3), normalize=False)[1:-1, 1:-1]
        cells = (((nine - cells) | cells) == 3).view(np.uint8)
    return cells.view(bool)


def with_scipy(cells, generations):
    cells, ring = cells.view(np.uint8), np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], np.uint8)
    for _ in range(generations):
        cells = ((ndimage.convolve(cells, ring, mode="wrap") | cells) == 3).view(np.uint8)
    return cells.view(bool)


def golly_seconds(cells, generations):
    """Less the time to start and to read the board."""
    Path("soup.rle").write_text(rle_of(cells, "life", "wrap", 0))
    runs = (["bgolly", "-q", "-q", "-m", str(n), "soup.rle"] for n in (generations, 0))
    whole, start = (best(partial(subprocess.check_output, run), 3) for run in runs)
    return whole - start


def in_turns(*functions):
    """The best time of each. They take turns, so that a busy moment hits them alike."""
    return np.min([[best(function, 2) for function in functions] for _ in range(10)], axis=0)


def against_peers(size, generations):
    cells = soup(size)
    assert (evolve(cells, 9) == with_opencv(cells, 9)).all()
    assert (evolve(cells, 9) == with_scipy(cells, 9)).all()
    ours, opencv = in_turns(*(partial(f, cells, generations) for f in (evolve, with_opencv)))
    scipy = best(partial(with_scipy, cells, generations), 1)
    golly = golly_seconds(cells, generations) if shutil.which("bgolly") else float("nan")
    each = [seconds / generations * 1e6 for seconds in (ours, opencv, scipy, golly)]
    return size, generations, *each, f"{np.nanmin(each[1:]) / each[0]:.2f}x"


def side_by_side_in_opencv(boards, generations, down, across):
    """Each board in a border of its own, so many to an image, with no allocation in the loop."""
    _, height, width = boards.shape
    evolved = []
    for some in boards.reshape(-1, down, across, height, width):
        framed = np.zeros((down, height + 2, across, width + 2), np.uint8)
        framed[:, 1:-1, :, 1:-1] = some.swapaxes(1, 2)
        image = framed.reshape(down * (height + 2), -1)
        nine = np.empty_like(image)
        for _ in range(generations):
            framed[:, 0], framed[:, -1] = framed[:, -2], framed[:, 1]
            framed[..., 0], framed[..., -1] = framed[..., -2], framed[..., 1]
            cv2.boxFilter(image, -1, (3, 3), nine, normalize=False)
            nine -= image
            nine |= image
            np.equal(nine, 3, out=image.view(bool))
        evolved.append(framed[:, 1:-1, :, 1:-1].swapaxes(1, 2).view(bool))
    return np.reshape(evolved, boards.shape)


def stack_against_opencv(count, size, generations=300):
    boards = np.array([soup(size) for _ in range(count)])
    assert (evolve(boards, 9) == side_by_side_in_opencv(boards, 9, 2, 32)).all()
    layouts = [(1, 32), (2, 32), (4, 32), (8, 16), (count // 32, 32)]
    peers = [partial(side_by_side_in_opencv, boards, generations, *layout) for layout in layouts]
    ours, *opencv = in_turns(partial(evolve, boards, generations), *peers)
    each = [seconds / generations / count * 1e6 for seconds in (ours, min(opencv))]
    return f"{count} of {size}", generations, *each, f"{each[1] / each[0]:.2f}x"


def main():
    cv2.setNumThreads(1)
    if not shutil.which("bgolly"):
        print("bgolly is not installed (Debian package golly), so its column is empty.\n")
    head = ["Board", "Generations", "pi-life", "OpenCV", "SciPy", "bgolly", "Lead"]
    table(head, (against_peers(size, n) for size in SIZES for n in (100, 1000)))

    stacks = (stack_against_opencv(*stack) for stack in [(512, "64x32"), (256, "64x64")])
    table(["Stack", "Generations", "pi-life", "OpenCV", "Lead"], stacks)

    lots = np.random.default_rng().random((500, 2, 9)) < 0.5
    counts = ([frozenset(np.flatnonzero(half).tolist()) for half in lot] for lot in lots)
    rules = (Rule(born - {0}, survives) for born, survives in counts)
    longest = str(max(rules, key=lambda rule: sum(map(formula_of(rule).count, "&|^"))))
    rules = [*NAMED_RULES, longest]

    def against_conway(size):
        cells = soup(size)
        seconds = in_turns(*(partial(evolve, cells, 200, rule=rule) for rule in rules))
        return size, *(f"{ratio:.2f}x" for ratio in seconds[1:] / seconds[0])

    head = ["Time against Conway's", *rules[1:-1], f"longest of 500 random ({longest})"]
    table(head, map(against_conway, SIZES))
