"""Reading patterns: seconds"""

import contextlib
import tracemalloc
from pathlib import Path

import numpy as np

from benchmarks.tools import best, soup, table
from pi_life import PatternError, read_pattern
from pi_life.patterns.reader import MOST_BYTES
from pi_life.patterns.rle import rle_of


def read(text):
    def attempt():
        with contextlib.suppress(PatternError):
            return read_pattern("pattern")

    Path("pattern").write_text(text)
    tracemalloc.start()
    pattern, (_, peak) = attempt(), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return pattern, best(attempt, 3), peak / 1e6


def main():
    cells = soup("4000x3000")
    rows = ["".join(row) for row in np.where(cells[:2100], "*", ".")]
    pairs = "".join(f"\n{x} {y}" for y, x in np.argwhere(cells[:700]).tolist())
    formats = {
        "RLE": (rle_of(cells, "life", "wrap", 0), "\n99999999$o"),
        "plaintext": ("\n".join(rows), "\n" * 4000 + "*"),
        "Life 1.05": ("#Life 1.05" + "".join(f"\n#P 0 {y}\n{r}" for y, r in enumerate(rows)),
                      "\n#P 99999 99999\n*"),
        "Life 1.06": ("#Life 1.06" + pairs, "\n99999 99999"),
    }  # fmt: skip

    def row(name):
        text, too_far = formats[name]
        small, large = (text[:n].rpartition("\n")[0] for n in (2**20, MOST_BYTES - 5000))
        end = "!" if name == "RLE" else ""
        (one, one_mb, _), (eight, eight_mb, _) = read(small + end), read(large + end)
        nothing, refusal, memory = read(large + too_far + end)
        assert (bool(one), bool(eight), nothing) == (True, True, None)
        return name, one_mb, eight_mb, refusal, memory

    head = ["Format", "1 MB", "8 MB", "8 MB, refused at its last line", "MB used in refusing"]
    table(head, map(row, formats))
