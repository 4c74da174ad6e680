"""Every interface at four sizes: milliseconds"""

import asyncio
from pathlib import Path

from benchmarks.remote import Served
from benchmarks.tools import Probed, best, command, soup, table, virtual_screen
from benchmarks.window import frame_rate
from pi_life import evolve, read_pattern
from pi_life.patterns.writer import rle_of

PANELS = {
    "32x16": "--led-cols 32 --led-rows 16",
    "64x32": "",
    "256x128": "--led-rows 64 --led-chain 4 --led-parallel 2",
    "1728x192": "--led-rows 64 --led-chain 27 --led-parallel 3",  # ten times the cells
}


def seconds(size, panel):
    cells = soup(size)
    Path("soup.rle").write_text(rle_of(cells, "life", "wrap", 0))
    yield "Python: `evolve`, 1 generation", best(lambda: evolve(cells))
    yield "Python: `evolve`, 1,000", best(lambda: evolve(cells, 1000))
    yield "Python: `read_pattern` of a full board", best(lambda: read_pattern("soup.rle"))
    yield "`patterns FILE`", command("patterns soup.rle")
    for out, ticks in [("npy", 1000), ("rle", 1000), ("png", 1), ("gif", 10)]:
        line = f"record out.{out} --ticks {ticks}"
        yield f"`{line}`", command(f"{line} --size {size}")
    line = f"--display terminal --size {size} --seed 1 --tick 0.001 --ticks 100"
    yield "`run` in the terminal, 100 ticks", command(line)
    with Probed(f"--display window --seed 1 --size {size}") as wall:
        yield "Window: first frame", wall.first_frame
    yield "Window: a frame, flat out", 1 / frame_rate(f"--size {size}", 0.001)
    with Served(panel) as wall:
        yield "Panel: first frame", wall.first_frame
        yield "Page: tap to panel", max(asyncio.run(wall.tap()) for _ in range(10))
        for name, *call in [
            ("first picture", "GET /api/stream", "", b"event: frame"),
            ("change of palette", "PATCH /api/state", '{"palette": "ember"}'),
            ("new seeding", "POST /api/reseed"),
            ("download", "GET /api/board.rle"),
        ]:
            yield f"Page: {name}", best(lambda call=call: asyncio.run(wall.call(*call)), 1)


def main():
    with virtual_screen():
        columns = [dict(seconds(size, panel)) for size, panel in PANELS.items()]
    table(["", *PANELS], ([name, *(1000 * c[name] for c in columns)] for name in columns[0]))
